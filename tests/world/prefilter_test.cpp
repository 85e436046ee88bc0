#include "world/environment/equirect.hpp"
#include "world/environment/prefilter.hpp"

#include <doctest/doctest.h>

namespace tintype {

TEST_CASE("each level around a sun is the GGX lobe itself") {
    for (const int sun_row : {50, 3}) {
        ImageF sky(256, 128, {0, 0, 0, 1});
        sky.at(2, sun_row) = {1000, 0, 0, 1};
        const auto direction = [](const ImageF& image, int x, int y) {
            return glm::dvec3(equirect_direction((glm::vec2(x, y) + 0.5F) / glm::vec2(image.size())));
        };
        const std::vector<ImageF> levels = prefilter_environment(sky.clone());
        for (std::size_t i = 2; i < levels.size(); ++i) {
            const double alpha = std::exp2(double(i + 1) - double(levels.size()));
            const auto lobe = [&](double cosine) {
                return std::max(cosine, 0.0) / std::pow((1 + cosine) / 2 * (alpha * alpha - 1) + 1, 2);
            };
            double total = 0;
            for (int k = 0; k < 100000; ++k) total += lobe((k + 0.5) / 100000) * glm::two_pi<double>() / 100000;
            const double scale = 1000 * equirect_solid_angle(sky.size(), sun_row) / total;
            double worst = 0;
            for (int y = 0; y < levels[i].height(); ++y) {
                for (int x = 0; x < levels[i].width(); ++x) {
                    const double exact = scale * lobe(glm::dot(direction(levels[i], x, y), direction(sky, 2, sun_row)));
                    worst = std::max(worst, std::abs(levels[i].at(x, y).r - exact));
                }
            }
            CAPTURE(alpha);
            CHECK(worst < 0.2 * scale * lobe(1));
        }
    }
}

}  // namespace tintype
