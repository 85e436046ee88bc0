#pragma once

#include "scene/shader_inputs.hpp"

// The ways to run users' GLSL other than as a pass: materials, hooks, effects and `compute`.
namespace tintype {

enum class UserBlend { none, alpha, premultiplied, additive };

struct GlslMaterial : ProgramSettings {
    static constexpr auto type_name = "glsl";
    static constexpr auto doc = "A complete GLSL program of your own. See [Shaders](shaders.md).";

    UserBlend blend = UserBlend::none;
    std::optional<WrittenColor> ambient{};
    WrittenColor specular{glm::vec3(0), glm::vec3(0)};
    WrittenColor emissive{glm::vec3(0), glm::vec3(0)};
    double shininess = 32;

    void describe(Fields& f);
};

struct Hooks {
    ShaderSource vertex{};
    ShaderSource surface{};
    ShaderInputs inputs{};
    double reach = 0;

    void describe(Fields& f);
};

struct GlslEffect {
    static constexpr auto type_name = "glsl";
    static constexpr auto doc = "A fragment shader of your own. Its one `in vec2` receives the uv, and its one "
                                "unassigned `sampler2D` receives the image.";

    ShaderSource fragment{};
    ShaderInputs inputs{};

    void describe(Fields& f);
};

struct ShadertoyPass : ShaderPart {
    std::vector<OptionalTexture> channels{};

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
    std::optional<ShadertoyPass> cubemap{};
    std::optional<ShadertoyPass> common{};
    ShaderInputs inputs{};

    void describe(Fields& f);
};

struct Compute {
    ShaderSource shader{};
    glm::ivec2 size{0};
    int count = 0;
    int floats = 4;
    ShaderInputs inputs{};

    void describe(Fields& f);
};

}  // namespace tintype
