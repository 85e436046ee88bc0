#include "regress/testing/save.hpp"

#include "base/hash.hpp"
#include "compare/preview.hpp"
#include "image/color.hpp"
#include "image/jpeg.hpp"
#include "image/mark.hpp"
#include "image/png.hpp"
#include "regress/reports/results_folder.hpp"

namespace tintype {

void ImageSaver::save_thumbnail(const AnyImage& picture, Content content) {
    if (!std::holds_alternative<Image8>(picture)) return save_thumbnail(preview(picture, content), content);
    const auto& image = std::get<Image8>(picture);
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
    result.thumbnail = save("thumbnails", "jpg", encode_jpeg(thumbnail, blank_mark()));
}

void ImageSaver::offer(std::string file, const std::string& extension) {
    result.actual_hash = content_hash(file);
    result.actual = save("images", "actual" + extension, std::move(file));
}

std::string ImageSaver::save_view(const char* role, const Image8& image) {
    return image.count() == 0 ? "" : save("images", role + std::string(".png"), encode_png(image, blank_mark()));
}

std::string ImageSaver::save(const char* subfolder, const std::string& ending, std::string bytes) {
    std::string name = saved_file_name((subfolder / stem).string() + '.' + ending);
    files.push_back({folder / name, std::move(bytes)});
    return name;
}

}  // namespace tintype
