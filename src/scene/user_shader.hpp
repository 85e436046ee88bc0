#pragma once

#include "scene/texture.hpp"

#include <map>

// Users' own GLSL: whole programs, hooks, effects and compute shaders.
namespace tintype {

// A named JSON value, such as a uniform, that can be checked only against the compiled shader.
struct Setting {
    std::string key{};
    Json value{};
    SourceLocation location{};
};

enum class ColorSpace { display, linear };

inline glm::vec3 color_in(ColorSpace space, const WrittenColor& color) {
    return space == ColorSpace::linear ? color.linear : color.written;
}

// The inputs that every kind of user shader accepts.
struct ShaderInputs {
    std::vector<Setting> uniforms{};
    std::map<std::string, OptionalTexture> textures{};
    std::vector<Setting> defines{};
    std::vector<Path> include_paths{};
    std::string glsl_version{};
    ColorSpace color_space = ColorSpace::display;
    SourceLocation location{};

    void describe(Fields& f);
    void describe_program(Fields& f);  // For shaders that have a main() of their own.
};

enum class UserBlend { none, alpha, premultiplied, additive };
enum class UserPrimitive { mesh, points, lines };

struct GlslMaterial {
    static constexpr auto type_name = "glsl";
    static constexpr auto doc = "A complete GLSL program of your own. See [Shaders](shaders.md).";

    FileRef vertex{};
    FileRef tess_control{};
    FileRef tess_evaluation{};
    FileRef geometry{};
    FileRef fragment{};
    ShaderInputs inputs{};
    std::vector<Setting> attributes{};
    std::vector<Setting> buffers{};
    UserBlend blend = UserBlend::none;
    UserPrimitive primitive = UserPrimitive::mesh;
    int patch_vertices = 3;
    std::optional<int> vertex_count{};
    std::optional<WrittenColor> ambient{};
    WrittenColor specular{glm::vec3(0), glm::vec3(0)};
    WrittenColor emissive{glm::vec3(0), glm::vec3(0)};
    double shininess = 32;

    void describe(Fields& f);
};

struct Hooks {
    FileRef vertex{};
    FileRef surface{};
    ShaderInputs inputs{};
    double reach = 0;

    void describe(Fields& f);
};

struct GlslEffect {
    static constexpr auto type_name = "glsl";
    static constexpr auto doc = "A fragment shader of your own. Its one `in vec2` receives the uv, and its one "
                                "unassigned `sampler2D` receives the image.";

    FileRef fragment{};
    ShaderInputs inputs{};

    void describe(Fields& f);
};

struct ShadertoyPass {
    FileRef file{};
    std::string code{};
    std::vector<OptionalTexture> channels{};
    SourceLocation location{};

    void describe(Fields& f);
};

struct ShadertoyBuffers {
    std::array<std::optional<ShadertoyPass>, 4> passes{};

    void describe(Fields& f);
};

struct Shadertoy {
    static constexpr auto type_name = "shadertoy";
    static constexpr auto doc = "Shaders with `mainImage`, run as Shadertoy runs them. The result is opaque.";

    std::optional<ShadertoyPass> image{};
    ShadertoyBuffers buffers{};
    std::optional<ShadertoyPass> common{};
    ShaderInputs inputs{};

    void describe(Fields& f);
};

struct Compute {
    FileRef shader{};
    glm::ivec2 size{0};
    int count = 0;
    int floats = 4;
    ShaderInputs inputs{};

    void describe(Fields& f);
};

}  // namespace tintype
