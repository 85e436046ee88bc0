#include "image/palette.hpp"

#include <glm/glm.hpp>

#include <array>

namespace tintype {
namespace {

std::size_t cell_of(glm::ivec3 color, int bits) {
    color >>= 8 - bits;
    return std::size_t((color.r << bits | color.g) << bits | color.b);
}

struct WeightedColor {
    glm::dvec3 color;
    double weight;
};

struct ColorCluster {
    explicit ColorCluster(std::span<WeightedColor> own) : members(own) {
        double weight = 0;
        for (const WeightedColor& member : members) {
            mean += member.color * member.weight;
            weight += member.weight;
        }
        mean /= weight;
        for (const WeightedColor& member : members)
            error += (member.color - mean) * (member.color - mean) * member.weight;
    }

    double total_error() const { return members.size() > 1 ? error.r + error.g + error.b : 0; }

    std::span<WeightedColor> members;
    glm::dvec3 mean{0};
    glm::dvec3 error{0};  // Squared, for each channel.
};

}  // namespace

void Palette::count(const Image8& image) {
    if (colors_.empty()) colors_.emplace_back(image.at(0, 0));
    for (const glm::u8vec4 pixel : image.pixels()) {
        if (pixel.a < 255 || glm::u8vec3(pixel) == colors_[0]) continue;
        Bin& bin = bins_[cell_of(pixel, 6)];
        bin.sum += glm::dvec3(pixel);
        ++bin.count;
    }
}

// Splits the cluster with the largest error at its mean, across its widest channel (Wan, Wong and Prusinkiewicz 1988).
void Palette::choose() {
    std::vector<WeightedColor> all;
    for (const Bin& bin : bins_)
        if (bin.count > 0) all.push_back({bin.sum / bin.count, bin.count});
    std::vector<ColorCluster> clusters;
    if (!all.empty()) clusters.emplace_back(all);
    while (!clusters.empty() && clusters.size() < 254) {
        const auto worst = std::ranges::max_element(clusters, {}, &ColorCluster::total_error);
        const ColorCluster whole = *worst;
        const int axis = whole.error.r > std::max(whole.error.g, whole.error.b) ? 0
                         : whole.error.g > whole.error.b                        ? 1
                                                                                : 2;
        const auto upper = std::ranges::partition(
            whole.members, [&](const WeightedColor& member) { return member.color[axis] < whole.mean[axis]; });
        if (upper.empty() || upper.size() == whole.members.size()) break;
        *worst = ColorCluster(whole.members.last(upper.size()));
        clusters.emplace_back(whole.members.first(whole.members.size() - upper.size()));
    }
    for (const ColorCluster& cluster : clusters) colors_.emplace_back(cluster.mean + 0.5);
    nearest_.assign(1 << 21, -1);
}

std::uint8_t Palette::nearest(glm::ivec3 color) {
    std::int16_t& known = nearest_[cell_of(color, 7)];
    const auto distance = [centre = glm::vec3(color & ~1) + 0.5F](glm::u8vec3 other) {
        return glm::dot(glm::vec3(other) - centre, glm::vec3(other) - centre);
    };
    if (known < 0) known = std::int16_t(std::ranges::min_element(colors_, {}, distance) - colors_.begin());
    return std::uint8_t(known);
}

// The pixel takes the nearest colour or one on its other side, as often as makes their mean right.
std::uint8_t Palette::index_of(glm::u8vec3 color, glm::ivec2 position) {
    if (color == colors_[0]) return 0;
    constexpr std::array<int, 16> bayer{0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};
    const std::uint8_t first = nearest(color);
    const glm::ivec3 error = glm::ivec3(color) - glm::ivec3(colors_[first]);
    const std::uint8_t second = nearest(glm::clamp(glm::ivec3(color) + 2 * error, 0, 255));
    const glm::vec3 step = glm::vec3(colors_[second]) - glm::vec3(colors_[first]);
    const float threshold = (float(bayer.at(position.y % 4 * 4 + position.x % 4)) + 0.5F) / 16;
    return glm::dot(glm::vec3(error), step) > threshold * glm::dot(step, step) ? second : first;
}

}  // namespace tintype
