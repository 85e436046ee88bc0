#include "trace/bright_edges.hpp"

#include "base/parallel.hpp"
#include "trace/math.hpp"

namespace tintype::trace {
namespace {

// A tone curve that is straight up to here, as Khronos's neutral one is, and then approaches 1.
constexpr float knee = 0.76F;

float compressed(float x) {
    return x <= knee ? x : 1 - square(1 - knee) / (x + 1 - 2 * knee);
}

float expanded(float x) {
    return x <= knee ? x : square(1 - knee) / std::max(1 - x, 1e-9F) + 2 * knee - 1;
}

}  // namespace

// A pixel is taken for a mixture of its darkest and its brightest neighbour.
ImageF smooth_bright_edges(const ImageF& image, float white) {
    ImageF result = image.clone();
    const auto is_opaque = [](const glm::vec4& pixel) { return pixel.a > 0.999F; };
    const auto level = [white](glm::vec3 color) { return max_component(color) / white; };
    parallel_for(image.height(), 1, [&](int y, int) {
        for (int x = 0; x < image.width(); ++x) {
            const glm::vec4& own = image.at(x, y);
            glm::vec3 dark = own, bright = own;
            for (int v = std::max(y - 1, 0); v <= std::min(y + 1, image.height() - 1); ++v) {
                for (int u = std::max(x - 1, 0); u <= std::min(x + 1, image.width() - 1); ++u) {
                    const glm::vec4& other = image.at(u, v);
                    if (is_opaque(other) && max_component(other) < max_component(dark)) dark = other;
                    if (is_opaque(other) && max_component(other) > max_component(bright)) bright = other;
                }
            }
            const float low = level(dark), high = level(bright), middle = level(own);
            if (!is_opaque(own) || high <= knee || middle <= low || middle >= high) continue;
            const float wanted = expanded(glm::mix(compressed(low), compressed(high), (middle - low) / (high - low)));
            result.at(x, y) = {glm::mix(dark, glm::vec3(own), saturate((wanted - low) / (middle - low))), own.a};
        }
    });
    return result;
}

}  // namespace tintype::trace
