#pragma once

#include "gl/glsl_scan.hpp"
#include "render/pipeline/built_in_uniforms.hpp"
#include "render/pipeline/shader_resources.hpp"

namespace tintype {

// Feeds a user's program from the scene's `uniforms` and `textures`. A key that names nothing in the source, and an
// active input that nothing feeds or initialises, are bad input.
class UserInputs {
public:
    // `source` is the text of all the stages.
    UserInputs(const ShaderInputs& inputs, std::string source, ColorSpace color_space,
               const ShaderResources& resources);

    // Returns values for the program's uniforms, except those that `given` has.
    gl::Bindings feed(const gl::Program& program, BuiltInUniforms built_ins,
                      const std::vector<const gl::Bindings*>& given = {}) const;

    // Throws unless the source declares every name in the key.
    void check_key(const std::string& key, const SourceLocation& location) const;

    bool assigns_texture(const std::string& name) const;
    const gl::Variable*
    lone_unassigned_sampler(const gl::Program& program) const;  // The only sampler2D without a texture, or null.
    bool refers_to(const std::string& reference) const;

    // Looks up textures such as "@scene". If it returns nothing, the compute shaders' outputs are tried.
    std::function<std::optional<gl::Texture>(const std::string& reference, const SourceLocation& location)>
        find_reference;

    gl::BoundTexture texture_for(const Texture& texture, const gl::Variable& sampler) const;

private:
    void add_setting(const std::string& key, const Json& value, const SourceLocation& location);
    std::vector<double> numbers_for(const gl::Variable& uniform, const std::string& name,
                                    const BuiltInUniforms& built_ins) const;
    std::vector<double> numbers_of(const Setting& setting, const gl::Variable& uniform,
                                   const BuiltInUniforms& built_ins) const;
    std::vector<gl::BoundTexture> textures_for(const gl::Variable& sampler, const std::string& name) const;
    std::string subroutine_for(const gl::SubroutineUniform& uniform) const;
    bool may_stay_unfed(const std::string& name) const;

    const ShaderInputs& inputs_;
    std::string source_;
    std::vector<gl::Declaration> declarations_;
    ColorSpace color_space_;
    ShaderResources resources_;
    std::vector<Setting> settings_;  // Structs are flattened into OpenGL's names, such as "light.color".
};

// True for a bare shader, which has no scene file that a hint could refer to.
bool is_on_command_line(const SourceLocation& location);

// A hint on how to give the shader at `location` a JSON value, in its "uniforms" or another such section.
std::string how_to_set(const SourceLocation& location, std::string_view section, const std::string& key,
                       std::string_view value);

}  // namespace tintype
