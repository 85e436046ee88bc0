#pragma once

#include "render/effects/effect_context.hpp"
#include "render/pipeline/user_inputs.hpp"
#include "render/pipeline/user_program.hpp"

namespace tintype {

void apply_effect(const GlslEffect& effect, Picture& picture, EffectContext& context);
void apply_effect(const Shadertoy& effect, Picture& picture, EffectContext& context);

// Runs a user's fragment shader over a whole target.
class ScreenShader {
public:
    // The scene's uniform and texture keys must be declared in `source_for_keys`, or in this shader if that is empty.
    ScreenShader(UserSource source, const ShaderInputs& settings, const Picture& picture, EffectContext& context,
                 std::vector<std::string> versions = {}, const std::string& source_for_keys = {});

    void run(const gl::Texture& target, double time, const gl::Bindings& own,
             std::vector<glm::dvec3> channel_sizes = {});

    // "@scene", "@depth", "@normal" or "@pass:NAME". Throws bad input in a tile, which holds only part of them.
    std::optional<gl::Texture> find_image(const std::string& reference, const SourceLocation& location);

    UserProgram program;
    UserInputs inputs;
    bool reads_the_picture = false;

private:
    const ShaderInputs& settings_;
    const Picture& picture_;
    EffectContext& context_;
    std::map<std::string, gl::Texture> images_;
};

// Replaces the picture with what a shader wrote.
void take_shader_result(const gl::Texture& result, ColorSpace color_space, bool keeps_alpha, Picture& picture,
                        EffectContext& context);

}  // namespace tintype
