#pragma once

#include "render/core/pass_outputs.hpp"
#include "render/core/render_context.hpp"
#include "scene/shader_inputs.hpp"

#include <set>

namespace tintype {

// The textures and buffers that one run of a pass writes. Where the pass also reads one, it writes a copy, which takes
// the original's place at commit(). So the pass sees the contents from before it ran.
class PassWrites {
public:
    // `inputs` are the names that the pass reads in such a way. All must outlive it.
    PassWrites(RenderContext& gpu, PassOutputs& state, const std::set<std::string>& inputs, bool is_top_down)
        : gpu_(gpu), state_(state), inputs_(inputs), is_top_down_(is_top_down) {}

    // With `has_level`, the pass chooses a mip level, and the others are kept. With `is_replaced`, it overwrites
    // every texel of level 0.
    gl::Texture texture(const std::string& name, bool has_level, bool is_replaced);
    gl::Buffer buffer(const ResourceName& name);

    void commit();

private:
    struct WrittenTexture {
        gl::Texture texture;
        bool has_level;
    };

    RenderContext& gpu_;
    PassOutputs& state_;
    const std::set<std::string>& inputs_;
    bool is_top_down_;
    std::map<std::string, WrittenTexture> textures_;
    std::map<std::string, gl::Buffer> buffers_;
};

}  // namespace tintype
