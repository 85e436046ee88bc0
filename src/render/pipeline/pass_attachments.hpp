#pragma once

#include "render/pipeline/pass_writes.hpp"
#include "render/pipeline/pipeline_state.hpp"

namespace tintype {

// Finds the textures that a pass draws to, and clears them. The image and its depth are made when first needed.
class PassAttachments {
public:
    // All must outlive it. `settings` is the pass as it is in this frame.
    PassAttachments(PipelineState& state, const CompiledPass& compiled, const UserPass& settings)
        : state_(state), compiled_(compiled), layout_(compiled.layout), pass_(settings) {}

    // Whether it will read the state's `background`.
    bool needs_background() const { return starts_from_background() || clears_to_background(); }

    gl::Target attach(int level, PassWrites& writes);
    void clear(const gl::Target& target);

private:
    RenderContext& gpu() const { return state_.gpu(); }
    bool starts_from_background() const;
    bool clears_to_background() const;
    void start_image();
    void start_image_depth();
    void fill_with_background(const gl::Texture& image, bool is_top_down);

    PipelineState& state_;
    const CompiledPass& compiled_;
    const PassLayout& layout_;
    const UserPass& pass_;
};

}  // namespace tintype
