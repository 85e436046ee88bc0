#include "regress/testing/thumbnail.hpp"

#include "image/color.hpp"
#include "image/jpeg.hpp"
#include "image/mark.hpp"

namespace tintype {

std::string encode_thumbnail(const Image8& image) {
    constexpr int longest_side = 128;
    const double scale = std::max(1.0, double(std::max(image.width(), image.height())) / longest_side);
    const glm::ivec2 size = glm::max(glm::ivec2(glm::dvec2(image.size()) / scale + 0.5), 1);
    // At most 4x4 samples for each pixel, so that a large image costs no more than a small one.
    const int samples = std::min(4, int(std::ceil(scale)));
    const glm::dvec2 step = glm::dvec2(image.size()) / glm::dvec2(size * samples);

    const SrgbTables& srgb = SrgbTables::get();
    Image8 thumbnail(size.x, size.y);
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) {
            const glm::vec3 checker(srgb.decode((x / 4 + y / 4) % 2 == 0 ? 0x99 : 0x77));
            glm::vec3 sum(0);
            for (int i = 0; i < samples * samples; ++i) {
                const glm::ivec2 sample(x * samples + i % samples, y * samples + i / samples);
                const glm::ivec2 at((glm::dvec2(sample) + 0.5) * step);
                const glm::u8vec4 pixel = image.at(at.x, at.y);
                const glm::vec3 color(srgb.decode(pixel.r), srgb.decode(pixel.g), srgb.decode(pixel.b));
                sum += glm::mix(checker, color, float(pixel.a) / 255);
            }
            sum /= float(samples * samples);
            thumbnail.at(x, y) = {srgb.encode(sum.r), srgb.encode(sum.g), srgb.encode(sum.b), 255};
        }
    }
    return encode_jpeg(thumbnail, blank_mark());
}

}  // namespace tintype
