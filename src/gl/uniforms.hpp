#pragma once

#include "gl/bindings.hpp"
#include "gl/program.hpp"

namespace tintype::gl {

// Makes a program current, and sets all its uniforms, textures, blocks and subroutines. A missing value throws
// std::logic_error.
class UniformBinder {
public:
    void bind(const Program& program, std::span<const Bindings* const> bindings);

    // Bound textures stay alive in the driver, even when deleted.
    void unbind_textures();

private:
    struct CachedSampler {
        Sampler sampler;
        std::optional<Compare> compare;
        Handle handle;
    };

    void bind_textures(const Variable& uniform, const std::vector<BoundTexture>& textures, int& next_unit);
    unsigned sampler_for(const BoundTexture& bound);

    std::vector<CachedSampler> samplers_;
    std::vector<Buffer> block_buffers_;
    int units_used_ = 0;
};

}  // namespace tintype::gl
