#pragma once

#include "render/pipeline/pipeline_state.hpp"
#include "render/user_shaders/user_draw.hpp"

namespace tintype {

// Feeds the draws or the dispatch of a pass that has its own program, and makes none of them. Running a pass submits
// them, and planning only looks at them. Each function throws bad input for an input that cannot be fed.
class PassCalls {
public:
    // All must outlive it. `given` binds the images and buffers that the pass writes.
    PassCalls(const PipelineState& state, const CompiledPass& compiled, const PipelineFrame& frame,
              const gl::Bindings& given);

    const UserInputs& inputs() const { return inputs_; }

    using Visit = std::function<void(const UserDraw&, const gl::Draw&, const UserInputs&, const BuiltInUniforms&)>;
    void for_each_draw(const gl::Target& target, int repeat, gl::Capture* capture, const Visit& visit) const;

    struct Dispatch {
        glm::ivec3 groups;
        BuiltInUniforms built_ins;
        gl::Bindings fed;
    };
    Dispatch dispatch(int repeat) const;

    // Throws unless the buffers of `capture` have room for so many vertices.
    void check_capture(std::size_t vertices) const;

private:
    const PipelineState& state_;
    const CompiledPass& compiled_;
    const UserPass& pass_;
    const PipelineFrame& frame_;
    const gl::Bindings& given_;
    ShaderResources resources_;
    UserInputs inputs_;
};

}  // namespace tintype
