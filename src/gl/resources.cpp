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
    GLenum type;
    GLenum channels = 0;
};

FormatInfo format_info(Format format) {
    constexpr std::array<FormatInfo, format_traits.size()> table{{
        {GL_R8, GL_UNSIGNED_BYTE},
        {GL_RG8, GL_UNSIGNED_BYTE},
        {GL_RGB8, GL_UNSIGNED_BYTE},
        {GL_RGBA8, GL_UNSIGNED_BYTE},
        {GL_SRGB8_ALPHA8, GL_UNSIGNED_BYTE},
        {GL_R16, GL_UNSIGNED_SHORT},
        {GL_RG16, GL_UNSIGNED_SHORT},
        {GL_RGBA16, GL_UNSIGNED_SHORT},
        {GL_RGB10_A2, GL_UNSIGNED_INT_2_10_10_10_REV},
        {GL_R8_SNORM, GL_BYTE},
        {GL_RG8_SNORM, GL_BYTE},
        {GL_RGBA8_SNORM, GL_BYTE},
        {GL_R16_SNORM, GL_SHORT},
        {GL_RG16_SNORM, GL_SHORT},
        {GL_RGBA16_SNORM, GL_SHORT},
        {GL_R16F, GL_HALF_FLOAT},
        {GL_RG16F, GL_HALF_FLOAT},
        {GL_RGB16F, GL_HALF_FLOAT},
        {GL_RGBA16F, GL_HALF_FLOAT},
        {GL_R32F, GL_FLOAT},
        {GL_RG32F, GL_FLOAT},
        {GL_RGB32F, GL_FLOAT},
        {GL_RGBA32F, GL_FLOAT},
        {GL_R11F_G11F_B10F, GL_UNSIGNED_INT_10F_11F_11F_REV},
        {GL_R8I, GL_BYTE},
        {GL_RG8I, GL_BYTE},
        {GL_RGBA8I, GL_BYTE},
        {GL_R16I, GL_SHORT},
        {GL_RG16I, GL_SHORT},
        {GL_RGBA16I, GL_SHORT},
        {GL_R32I, GL_INT},
        {GL_RG32I, GL_INT},
        {GL_RGBA32I, GL_INT},
        {GL_R8UI, GL_UNSIGNED_BYTE},
        {GL_RG8UI, GL_UNSIGNED_BYTE},
        {GL_RGBA8UI, GL_UNSIGNED_BYTE},
        {GL_R16UI, GL_UNSIGNED_SHORT},
        {GL_RG16UI, GL_UNSIGNED_SHORT},
        {GL_RGBA16UI, GL_UNSIGNED_SHORT},
        {GL_R32UI, GL_UNSIGNED_INT},
        {GL_RG32UI, GL_UNSIGNED_INT},
        {GL_RGBA32UI, GL_UNSIGNED_INT},
        {GL_DEPTH_COMPONENT16, GL_UNSIGNED_SHORT},
        {GL_DEPTH_COMPONENT24, GL_UNSIGNED_INT},
        {GL_DEPTH_COMPONENT32F, GL_FLOAT},
        {GL_DEPTH24_STENCIL8, GL_UNSIGNED_INT_24_8},
        {GL_DEPTH32F_STENCIL8, GL_FLOAT_32_UNSIGNED_INT_24_8_REV},
        {GL_RGB9_E5, GL_UNSIGNED_INT_5_9_9_9_REV},
    }};
    constexpr std::array<GLenum, 4> reals{GL_RED, GL_RG, GL_RGB, GL_RGBA};
    constexpr std::array<GLenum, 4> integers{GL_RED_INTEGER, GL_RG_INTEGER, GL_RGB_INTEGER, GL_RGBA_INTEGER};
    constexpr std::array<GLenum, 4> depths{GL_DEPTH_COMPONENT, GL_DEPTH_STENCIL};
    const FormatTraits& traits = traits_of(format);
    FormatInfo info = table.at(std::size_t(format));
    info.channels = (traits.is_depth() ? depths : traits.is_integer() ? integers : reals).at(traits.channels - 1);
    return info;
}

GLenum target_of(TextureType layout) {
    constexpr std::array<GLenum, 8> table{GL_TEXTURE_2D, GL_TEXTURE_2D_ARRAY,       GL_TEXTURE_CUBE_MAP,
                                          GL_TEXTURE_3D, GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_2D_MULTISAMPLE,
                                          GL_TEXTURE_1D, GL_TEXTURE_RECTANGLE};
    return table.at(std::size_t(layout));
}

bool is_flat(TextureType layout) {
    return layout == TextureType::texture_2d || layout == TextureType::rectangle;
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
    glNamedBufferStorage(name, GLsizeiptr(bytes), data, data == nullptr ? GL_DYNAMIC_STORAGE_BIT : 0);
    check_allocation(bytes_);
}

Buffer Buffer::zeros(std::size_t bytes) {
    Buffer buffer(nullptr, bytes);
    glClearNamedBufferData(buffer.id(), GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE, nullptr);
    return buffer;
}

void Buffer::write(std::span<const std::byte> start) const {
    if (!start.empty()) glNamedBufferSubData(id(), 0, GLsizeiptr(start.size()), start.data());
}

Buffer Buffer::clone() const {
    Buffer copy(nullptr, bytes_);
    glCopyNamedBufferSubData(id(), copy.id(), 0, 0, GLsizeiptr(bytes_));
    return copy;
}

void Buffer::read(std::span<std::byte> part, std::size_t offset) const {
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetNamedBufferSubData(id(), GLintptr(offset), GLsizeiptr(part.size()), part.data());
}

Texture::Texture(const TextureSpec& spec) : handle_(create_texture(spec.layout)), spec_(spec) {
    const GLenum format = format_info(spec.format).internal;
    if (spec.layout == TextureType::texture_1d)
        glTextureStorage1D(id(), spec.levels, format, spec.size.x);
    else if (spec.layout == TextureType::multisample)
        glTextureStorage2DMultisample(id(), multisample_count, format, spec.size.x, spec.size.y, GL_TRUE);
    else if (is_flat(spec.layout) || spec.layout == TextureType::cube)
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
    const std::size_t top = std::size_t(traits_of(spec_.format).bytes) * spec_.size.x * spec_.size.y * spec_.layers *
                            (spec_.layout == TextureType::multisample ? multisample_count : 1);
    return spec_.levels > 1 ? top * 4 / 3 : top;
}

void Texture::upload(const void* texels, int level, int layer) const {
    const FormatInfo info = format_info(spec_.format);
    const glm::ivec3 size = spec_.size_at(level);
    if (spec_.layout == TextureType::texture_1d)
        glTextureSubImage1D(id(), level, 0, size.x, info.channels, info.type, texels);
    else if (is_flat(spec_.layout))
        glTextureSubImage2D(id(), level, 0, 0, size.x, size.y, info.channels, info.type, texels);
    else
        glTextureSubImage3D(id(), level, 0, 0, layer, size.x, size.y, 1, info.channels, info.type, texels);
}

void Texture::download(void* texels, int level) const {
    const FormatInfo info = format_info(spec_.format);
    const glm::ivec3 size = spec_.size_at(level);
    glGetTextureImage(id(), level, info.channels, info.type, traits_of(spec_.format).bytes * size.x * size.y, texels);
}

void Texture::copy_from(const Texture& source) const {
    const GLenum target = target_of(spec_.layout);
    for (int level = 0; level < std::min(spec_.levels, source.spec_.levels); ++level) {
        const glm::ivec3 size = source.spec_.size_at(level);
        glCopyImageSubData(source.id(), target, level, 0, 0, 0, id(), target, level, 0, 0, 0, size.x, size.y, size.z);
    }
}

Texture Texture::clone() const {
    Texture copy(spec_);
    copy.copy_from(*this);
    return copy;
}

Texture Texture::flipped() const {
    Texture copy(spec_);
    const GLenum target = target_of(spec_.layout);
    for (int level = 0; level < spec_.levels; ++level) {
        const glm::ivec3 size = spec_.size_at(level);
        for (int y = 0; y < size.y; ++y)
            glCopyImageSubData(id(), target, level, 0, y, 0, copy.id(), target, level, 0, size.y - 1 - y, 0, size.x, 1,
                               size.z);
    }
    return copy;
}

Texture Texture::resolved() const {
    Texture result({spec_.size, spec_.format});
    const bool is_depth = traits_of(spec_.format).is_depth();
    std::array<GLuint, 2> framebuffers{};
    glCreateFramebuffers(2, framebuffers.data());
    glNamedFramebufferTexture(framebuffers[0], is_depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, id(), 0);
    glNamedFramebufferTexture(framebuffers[1], is_depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, result.id(), 0);
    glBlitNamedFramebuffer(framebuffers[0], framebuffers[1], 0, 0, size().x, size().y, 0, 0, size().x, size().y,
                           is_depth ? GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glDeleteFramebuffers(2, framebuffers.data());
    return result;
}

float Texture::depth_at(glm::ivec2 texel, int level, int layer) const {
    float depth = 0;
    glGetTextureSubImage(id(), level, texel.x, texel.y, layer, 1, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, sizeof depth,
                         &depth);
    return depth;
}

Raster<glm::dvec4> Texture::read(int level, int layer) const {
    const glm::ivec3 size = spec_.size_at(level);
    const FormatTraits& traits = traits_of(spec_.format);
    Raster<glm::dvec4> texels(size.x, size.y);
    const auto read_as = [&]<class Pixel>(Pixel, GLenum channels, GLenum type) {
        std::vector<Pixel> stored(texels.count());
        glGetTextureSubImage(id(), level, 0, 0, layer, size.x, size.y, 1, channels, type,
                             GLsizei(std::span(stored).size_bytes()), stored.data());
        std::ranges::transform(stored, texels.data(), [](Pixel texel) { return glm::dvec4(texel); });
    };
    glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
    switch (traits.kind) {
    case TexelKind::real: read_as(glm::vec4(), GL_RGBA, GL_FLOAT); break;
    case TexelKind::signed_integer: read_as(glm::ivec4(), GL_RGBA_INTEGER, GL_INT); break;
    case TexelKind::unsigned_integer: read_as(glm::uvec4(), GL_RGBA_INTEGER, GL_UNSIGNED_INT); break;
    case TexelKind::depth: read_as(0.0F, GL_DEPTH_COMPONENT, GL_FLOAT); break;
    }
    if (!traits.has_stencil()) return texels;
    std::vector<std::uint32_t> packed(texels.count());
    glGetTextureSubImage(id(), level, 0, 0, layer, size.x, size.y, 1, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8,
                         GLsizei(std::span(packed).size_bytes()), packed.data());
    for (std::size_t i = 0; i < packed.size(); ++i) texels.data()[i].y = packed[i] & 0xFF;
    return texels;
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
