#pragma once

#include "base/fields.hpp"
#include "gl/draw.hpp"

#include <array>

namespace tintype {

// A texture that a pass has written. Vulkan's shaders store a picture's top row first and OpenGL's its bottom row, so
// it keeps the order of its last writer, and is flipped for a reader of the other kind.
class StoredTexture {
public:
    StoredTexture() = default;
    explicit StoredTexture(gl::Texture texture, const Sampler& own_sampler = bilinear_clamp)
        : sampler(own_sampler), texture_(std::move(texture)) {}

    Sampler sampler = bilinear_clamp;
    bool holds_picture_upside_down = false;  // See UserTarget::is_top_down.

    explicit operator bool() const { return bool(texture_); }
    const gl::TextureSpec& spec() const { return texture_.spec(); }
    bool is_top_down() const { return is_top_down_; }

    // Cubes and volumes are laid out alike in both, so they have no order.
    bool has_row_order() const;

    // Mip levels are made from level 0 when they are first wanted.
    const gl::Texture& get(bool top_down = false, bool with_mips = false) const;
    const gl::Texture& resolved(bool top_down) const;  // For a multisample texture, its mean.

    // The texels as they are stored, with the picture's top row first. Samples are averaged.
    Raster<glm::dvec4> read_upright(int level = 0, int layer = 0) const;

    // Call it after each write. With `has_mips`, the other levels are kept as they are.
    void set(gl::Texture written, bool top_down, bool has_mips);
    StoredTexture clone() const;

private:
    gl::Texture texture_;
    bool is_top_down_ = false;
    mutable bool has_mips_ = false;
    mutable gl::Texture flipped_;
    mutable std::array<gl::Texture, 2> resolved_;
};

struct StoredBuffer {
    gl::Buffer buffer{};
    int floats_per_vertex = 0;  // See UserBuffer.
};

// The scene's targets and buffers, by the names that refer to them: "@NAME", and "@compute:NAME".
struct PassOutputs {
    std::map<std::string, StoredTexture> textures{};
    std::map<std::string, StoredBuffer> buffers{};

    // Both throw bad input if there is none. `others` are more names for the hint.
    const StoredTexture& texture(const std::string& name, const SourceLocation& location,
                                 std::vector<std::string> others = {}) const;
    const StoredBuffer& buffer(const std::string& name, const SourceLocation& location) const;
};

}  // namespace tintype
