#include "render/textures/texture_loader.hpp"

#include "base/limits.hpp"
#include "image/decode.hpp"
#include "image/orientation.hpp"

#include <fmt/core.h>

namespace tintype {

std::string TextureLoader::start(const ImageTexture& image, TexelOptions options) {
    const FileData& file = image.file.empty() ? image.from_model : files_.read(image.file);
    std::string key = fmt::format("{} {} {} {} {} {}", file.hash, image.file.empty(), options.flip,
                                  int(options.encoding), options.alpha_is_opacity, options.mips);
    if (images_.has_started(key)) return key;

    image.file.with_error_location([&] {
        const glm::ivec2 size = decode_image_size(file.bytes, file.name);
        if (std::max(size.x, size.y) > limits::texture_side)
            throw bad_file(file.name, fmt::format("the image is {}x{}, and a texture's sides have a limit of {}",
                                                  size.x, size.y, limits::texture_side));
        pixels_in_job_ += std::int64_t{size.x} * size.y;
        if (pixels_in_job_ > limits::scene_texture_pixels)
            throw bad_file(file.name, fmt::format("with this image, the scene's textures pass the limit of {} pixels",
                                                  limits::scene_texture_pixels));
    });
    images_.start(key, [file, options, named = image.file] {
        const auto decode = options.alpha_is_opacity ? decode_image : decode_stored_image;
        AnyImage stored = named.with_error_location([&] { return decode(file.bytes, file.name); });
        // A model's images ignore EXIF orientation, because its texture coordinates refer to them as they are stored.
        return make_texels(named.empty() ? std::move(stored) : apply_exif_orientation(std::move(stored), file.bytes),
                           options);
    });
    return key;
}

const LoadedImage& TextureLoader::get(const ImageTexture& image, TexelOptions options) {
    gpu_.device();  // The driver starts while the image is still being decoded.
    return images_.get(start(image, options), [](const Texels& texels) {
        return LoadedImage{gl::Texture(texels), texels.translucent};
    });
}

}  // namespace tintype
