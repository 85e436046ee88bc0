#pragma once

#include "base/draw_state.hpp"
#include "glsl/stage.hpp"
#include "scene/shader_source.hpp"
#include "scene/texture.hpp"

#include <map>

// How a scene feeds a user's shader: what materials, passes, hooks and effects have in common.
namespace tintype {

// A named JSON value, such as a uniform, that can be checked only against the compiled shader.
struct Setting {
    std::string key{};
    Json value{};
    SourceLocation location{};
};

Slot settings_slot(std::vector<Setting>& target, std::string_view summary);

// The name of a target or a buffer, without the "@" that it may be written with.
struct ResourceName {
    std::string name{};
    SourceLocation location{};

    std::string reference() const { return '@' + name; }
};

Slot resource_name_slot(ResourceName& target);

enum class ColorSpace { display, linear };

inline glm::vec3 color_in(ColorSpace space, const WrittenColor& color) {
    return space == ColorSpace::linear ? color.linear : color.written;
}

enum class ShaderApi { automatic, opengl, vulkan };
enum class Unfed { error, zero, warn };
enum class Unused { error, ignore };

// The inputs that every kind of user shader accepts.
struct ShaderInputs {
    std::vector<Setting> uniforms{};
    std::map<std::string, OptionalTexture> textures{};  // An empty one is all zeros.
    OptionalTexture default_texture{};                  // For the one sampler2D that `textures` leaves out.
    std::map<std::string, ResourceName> buffers{};
    std::vector<Setting> defines{};
    std::vector<Path> include_paths{};
    std::vector<std::string> glsl_versions{};
    ColorSpace color_space = ColorSpace::display;
    Unfed unfed = Unfed::error;
    Unused unused = Unused::error;
    ShaderApi api = ShaderApi::automatic;
    std::vector<Setting> constants{};
    std::map<std::string, SamplerChoice> samplers{};
    SourceLocation location{};

    void describe(Fields& f);
    void describe_program(Fields& f);  // For shaders that have a main() of their own.
    void describe_buffers(Fields& f);
};

// Where a vertex attribute's values come from.
struct AttributeSource {
    std::string of_mesh{};  // Such as "position".
    ResourceName buffer{};
    std::optional<glm::vec4> constant{};
    gl::Scalar scalar = gl::Scalar::float32;
    int components = 0;  // With 0, the buffer holds the shader's own type.
    bool normalized = false;
    int stride = 0;
    int offset = 0;
    int divisor = 0;
    SourceLocation location{};

    void describe(Fields& f);
};

enum class UserPrimitive { mesh, points, lines };

// A whole program with its vertex input: a `glsl` material or a pass.
struct ProgramSettings {
    std::array<ShaderSource, 6> stages{};
    ShaderInputs inputs{};
    std::map<std::string, AttributeSource> attributes{};
    UserPrimitive primitive = UserPrimitive::mesh;
    int patch_vertices = 3;
    std::optional<int> vertex_count{};
    std::optional<int> instance_count{};

    ShaderSource& stage(glsl::Stage which) { return stages.at(std::size_t(which)); }
    bool has(glsl::Stage which) const { return !stages.at(std::size_t(which)).empty(); }
    bool has_shaders() const;

    // Returns the field of the fragment shader, which is valid until the next one is added.
    Field& describe_program(Fields& f);
};

}  // namespace tintype
