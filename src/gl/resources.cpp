#include "gl/resources.hpp"

#include "base/diagnostics.hpp"

#include <fmt/core.h>
#include <glad/gl.h>

#include <array>
#include <bit>

namespace tintype::gl {
namespace {

struct FormatInfo {
    GLenum internal;
    GLenum channels;
    GLenum type;
    std::size_t bytes;
};

FormatInfo format_info(Format format) {
    constexpr std::array<FormatInfo, 9> table{{
        {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4},
        {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, 4},
        {GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT, 8},
        {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, 8},
        {GL_RGBA32F, GL_RGBA, GL_FLOAT, 16},
        {GL_R32F, GL_RED, GL_FLOAT, 4},
        {GL_RGB9_E5, GL_RGB, GL_UNSIGNED_INT_5_9_9_9_REV, 4},
        {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT, 4},
        {GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV, 8},
    }};
    return table.at(std::size_t(format));
}

GLenum target_of(TextureType layout) {
    constexpr std::array<GLenum, 5> table{GL_TEXTURE_2D, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_3D,
                                          GL_TEXTURE_1D};
    return table.at(std::size_t(layout));
}

Format format_of(TexelFormat format) {
    constexpr std::array table{Format::rgba8, Format::srgb8_alpha8, Format::rgba16, Format::rgba16f, Format::rgba32f};
    return table.at(std::size_t(format));
}

Handle create_texture(TextureType layout) {
    GLuint name = 0;
    glCreateTextures(target_of(layout), 1, &name);
    return make_handle(name, [](unsigned old) { glDeleteTextures(1, &old); });
}

// Called right after allocating, because using a failed allocation would hide the cause behind other errors.
void check_allocation(std::size_t bytes) {
    if (glGetError() != GL_NO_ERROR)
        throw machine_failure(fmt::format("the graphics driver cannot allocate {} MiB", (bytes >> 20) + 1),
                              "run fewer jobs at once with -j, or allow the process more memory");
}

}  // namespace

Handle make_handle(unsigned name, void (*destroy)(unsigned)) {
    return {new unsigned(name), [destroy](const unsigned* held) {
                destroy(*held);
                delete held;
            }};
}

Buffer::Buffer(std::span<const std::byte> bytes) : Buffer(bytes.data(), bytes.size()) {}

Buffer::Buffer(const std::byte* data, std::size_t bytes) : bytes_(bytes) {
    GLuint name = 0;
    glCreateBuffers(1, &name);
    handle_ = make_handle(name, [](unsigned old) { glDeleteBuffers(1, &old); });
    glNamedBufferStorage(name, GLsizeiptr(bytes), data, 0);
    check_allocation(bytes_);
}

void Buffer::read(std::span<std::byte> start) const {
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetNamedBufferSubData(id(), 0, GLsizeiptr(start.size()), start.data());
}

std::uint32_t Buffer::read_first_uint() const {
    std::uint32_t word = 0;
    read(std::as_writable_bytes(std::span(&word, 1)));
    return word;
}

Texture::Texture(const TextureSpec& spec) : handle_(create_texture(spec.layout)), spec_(spec) {
    const GLenum format = format_info(spec.format).internal;
    if (spec.layout == TextureType::texture_1d)
        glTextureStorage1D(id(), spec.levels, format, spec.size.x);
    else if (spec.layout == TextureType::texture_2d || spec.layout == TextureType::cube)
        glTextureStorage2D(id(), spec.levels, format, spec.size.x, spec.size.y);
    else
        glTextureStorage3D(id(), spec.levels, format, spec.size.x, spec.size.y, spec.layers);
    check_allocation(bytes());
}

Texture::Texture(const TextureSpec& spec, const void* texels) : Texture(spec) {
    upload(texels);
}

Texture::Texture(const Texels& texels)
    : Texture(TextureSpec{
          .size = size_of(texels.levels[0]), .format = format_of(texels.format), .levels = int(texels.levels.size())}) {
    for (int level = 0; level < spec_.levels; ++level)
        std::visit([&](const auto& image) { upload(image.data(), level); }, texels.levels[level]);
}

std::size_t Texture::bytes() const {
    const std::size_t top = format_info(spec_.format).bytes * spec_.size.x * spec_.size.y * spec_.layers;
    return spec_.levels > 1 ? top * 4 / 3 : top;
}

void Texture::upload(const void* texels, int level, int layer) const {
    const FormatInfo info = format_info(spec_.format);
    const glm::ivec2 size(std::max(spec_.size.x >> level, 1), std::max(spec_.size.y >> level, 1));
    if (spec_.layout == TextureType::texture_1d)
        glTextureSubImage1D(id(), level, 0, size.x, info.channels, info.type, texels);
    else if (spec_.layout == TextureType::texture_2d)
        glTextureSubImage2D(id(), level, 0, 0, size.x, size.y, info.channels, info.type, texels);
    else
        glTextureSubImage3D(id(), level, 0, 0, layer, size.x, size.y, 1, info.channels, info.type, texels);
}

void Texture::copy_from(const Texture& source) const {
    glCopyImageSubData(source.id(), GL_TEXTURE_2D, 0, 0, 0, 0, id(), GL_TEXTURE_2D, 0, 0, 0, 0, source.size().x,
                       source.size().y, 1);
}

void Texture::generate_mips() const {
    glGenerateTextureMipmap(id());
}

void Texture::clear() const {
    for (int level = 0; level < spec_.levels; ++level)
        glClearTexImage(id(), level, format_info(spec_.format).channels, format_info(spec_.format).type, nullptr);
}

int full_mip_count(glm::ivec2 size) {
    return int(std::bit_width(unsigned(std::max(size.x, size.y))));
}

}  // namespace tintype::gl
