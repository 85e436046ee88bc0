#pragma once

#include "base/pixel_format.hpp"
#include "image/texels.hpp"

#include <glm/common.hpp>

#include <memory>

// Reference-counted handles to GL objects. They need a current context, and must not outlive it.
namespace tintype::gl {

// A GL object's name. The object is deleted with the last copy.
using Handle = std::shared_ptr<const unsigned>;
Handle make_handle(unsigned name, void (*destroy)(unsigned));

class Buffer {
public:
    Buffer() = default;
    explicit Buffer(std::span<const std::byte> bytes);
    static Buffer uninitialized(std::size_t bytes) { return {nullptr, bytes}; }

    static Buffer zeros(std::size_t bytes);
    Buffer clone() const;

    template <class Value>
    static Buffer of(const std::vector<Value>& values) {
        return values.empty() ? Buffer() : Buffer(std::as_bytes(std::span(values)));
    }

    explicit operator bool() const { return handle_ != nullptr; }
    unsigned id() const { return *handle_; }
    std::size_t bytes() const { return bytes_; }
    void write(std::span<const std::byte> start) const;  // Only to one that was made without contents.
    // Both wait for the shaders that write the buffer. `offset` is in bytes.
    void read(std::span<std::byte> part, std::size_t offset = 0) const;
    template <class Value = std::int32_t>
    std::vector<Value> values(std::size_t count, std::size_t offset = 0) const {
        std::vector<Value> found(count);
        if (count > 0) read(std::as_writable_bytes(std::span(found)), offset);
        return found;
    }

private:
    Buffer(const std::byte* data, std::size_t bytes);

    Handle handle_;
    std::size_t bytes_ = 0;
};

constexpr int multisample_count = 4;

struct TextureSpec {
    glm::ivec2 size{1};
    Format format = Format::rgba32f;
    TextureType layout = TextureType::texture_2d;
    int layers = 1;  // Slices of an array or a volume, or 6 for a cube.
    int levels = 1;

    bool operator==(const TextureSpec&) const = default;

    // The width, height and layers of a mip level.
    glm::ivec3 size_at(int level) const {
        return glm::max(glm::ivec3(size >> level, layout == TextureType::texture_3d ? layers >> level : layers), 1);
    }
};

int full_mip_count(glm::ivec2 size);

// Rows run from the bottom, as in OpenGL.
class Texture {
public:
    Texture() = default;
    explicit Texture(const TextureSpec& spec);  // The texels start undefined.
    Texture(const TextureSpec& spec, const void* texels);
    explicit Texture(const Texels& texels);

    explicit operator bool() const { return handle_ != nullptr; }
    unsigned id() const { return *handle_; }
    const TextureSpec& spec() const { return spec_; }
    bool is_shared() const { return handle_.use_count() > 1; }
    glm::ivec2 size() const { return spec_.size; }
    std::size_t bytes() const;

    void upload(const void* texels, int level = 0, int layer = 0) const;
    void download(void* texels, int level = 0) const;  // A flat texture, in the layout that upload() takes.
    void copy_from(const Texture& source) const;
    Texture clone() const;
    Texture flipped() const;   // A copy with its rows in the opposite order.
    Texture resolved() const;  // A multisample texture's mean, as a plain one.
    // Texels as they are stored, in the order of their rows. Depth is in x, and stencil in y.
    Raster<glm::dvec4> read(int level = 0, int layer = 0) const;
    float depth_at(glm::ivec2 texel, int level, int layer) const;
    void generate_mips() const;
    void clear() const;

private:
    Handle handle_;
    TextureSpec spec_;
};

}  // namespace tintype::gl
