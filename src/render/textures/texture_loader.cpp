#include "render/textures/texture_loader.hpp"

#include "base/limits.hpp"
#include "image/decode.hpp"
#include "image/load.hpp"
#include "image/test_card.hpp"

#include <fmt/core.h>

namespace tintype {
namespace {

std::string key_of(const TexelOptions& options) {
    return fmt::format("{} {} {} {} {} {}", options.heeds_color_space, options.flip, int(options.encoding),
                       options.alpha_is_opacity, options.mips, options.swizzle);
}

std::string too_many_pixels() {
    return fmt::format("with this image, the scene's textures pass the limit of {} pixels",
                       limits::scene_texture_pixels);
}

}  // namespace

void TextureLoader::count_image(glm::ivec2 size, const std::string& name) {
    if (std::max(size.x, size.y) > limits::texture_side)
        throw bad_file(name, fmt::format("the image is {}x{}, and a texture's sides have a limit of {}", size.x, size.y,
                                         limits::texture_side));
    pixels_in_job_ += std::int64_t{size.x} * size.y;
    if (pixels_in_job_ > limits::scene_texture_pixels) throw bad_file(name, too_many_pixels());
}

void TextureLoader::expect_pixels(std::int64_t pixels, const SourceLocation& location) const {
    if (pixels_in_job_ + pixels > limits::scene_texture_pixels) location.fail(too_many_pixels());
}

void TextureLoader::count_once(const std::string& key, std::int64_t pixels, const SourceLocation& location) {
    if (!counted_.insert(key).second) return;
    expect_pixels(pixels, location);
    pixels_in_job_ += pixels;
}

const FileData& TextureLoader::file_of(const ImageTexture& image) {
    return image.file.empty() ? image.from_model : files_.read(image.file);
}

std::string TextureLoader::count(const ImageTexture& image, const TexelOptions& options) {
    const FileData& file = file_of(image);
    std::string key = fmt::format("{} {} {}", file.hash, image.file.empty(), key_of(options));
    if (counted_.contains(key)) return key;
    image.file.with_error_location([&] { count_image(decode_image_size(file.bytes, file.name), file.name); });
    counted_.insert(key);
    return key;
}

std::string TextureLoader::start(const ImageTexture& image, const TexelOptions& options) {
    std::string key = count(image, options);
    if (images_.has_started(key)) return key;
    images_.start(key, [file = file_of(image), options, named = image.file] {
        // A model's images ignore EXIF orientation, because its texture coordinates refer to them as they are stored.
        return make_texels(
            load_image(file, {options.heeds_color_space, !named.empty(), options.alpha_is_opacity}, named), options);
    });
    return key;
}

const LoadedImage& TextureLoader::get(const ImageTexture& image, const TexelOptions& options) {
    return uploaded(start(image, options));
}

const LoadedImage& TextureLoader::get(const TestCard& card, const TexelOptions& options) {
    const std::string key = fmt::format("card {} {} {} {}", card.number, card.size.x, card.size.y, key_of(options));
    if (!images_.has_started(key)) count_image(card.size, "a test card");
    images_.start(key, [card, options] { return make_texels(test_card(card.number, card.size), options); });
    return uploaded(key);
}

const LoadedImage& TextureLoader::uploaded(const std::string& key) {
    gpu_.device();  // The driver starts while the image is still being decoded.
    return images_.get(key, [](const Texels& texels) { return LoadedImage{gl::Texture(texels), texels.translucent}; });
}

}  // namespace tintype
