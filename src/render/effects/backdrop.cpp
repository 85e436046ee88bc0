#include "render/effects/backdrop.hpp"

#include "image/color.hpp"
#include "image/convert.hpp"
#include "image/load.hpp"

namespace tintype {

Backdrop::Backdrop(const Background& background, Inputs& files, Encoding encoding) : background_(background) {
    const auto* image = background.as<ImageBackground>();
    if (image == nullptr) return;
    image_.emplace([file = files.read(image->file), named = image->file, encoding] {
        ImageF linear = to_linear(load_image(file, {encoding == Encoding::srgb, true}, named), encoding);
        std::ranges::transform(linear.pixels(), linear.data(), premultiplied);
        return linear;
    });
}

void Backdrop::check() const {
    if (image_) image_->get();
}

void Backdrop::put_behind(Picture& picture) const {
    if (!background_.type) {
        const glm::vec4 color(background_.color, 1);
        picture.for_each_pixel([color](glm::vec4& pixel, glm::ivec2) { pixel += color * (1 - pixel.a); });
    } else if (background_.as<TransparentBackground>() != nullptr) {
        // Additive light has alpha 0, which a PNG's straight alpha cannot represent, so it gets an alpha.
        picture.for_each_pixel([](glm::vec4& pixel, glm::ivec2) {
            if (pixel.a == 0) pixel.a = std::clamp(std::max({pixel.r, pixel.g, pixel.b}), 0.0F, 1.0F);
        });
    } else if (const auto* settings = background_.as<ImageBackground>()) {
        const ImageF& image = image_->get();
        glm::dvec2 scale = glm::dvec2(image.size()) / glm::dvec2(picture.whole_size);
        if (settings->fit == Fit::cover) scale = glm::dvec2(std::min(scale.x, scale.y));
        const glm::ivec2 corner(picture.region.x, picture.region.y);
        const Window window{glm::dvec2(image.size()) / 2.0 +
                                (glm::dvec2(corner) - glm::dvec2(picture.whole_size) / 2.0) * scale,
                            glm::dvec2(picture.pixels.size()) * scale};
        const ImageF behind = resample(image, window, picture.pixels.size());
        picture.for_each_pixel([&](glm::vec4& pixel, glm::ivec2 position) {
            pixel += behind.at(position.x - corner.x, position.y - corner.y) * (1 - pixel.a);
        });
    }
}

}  // namespace tintype
