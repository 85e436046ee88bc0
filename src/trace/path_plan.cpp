#include "trace/path_plan.hpp"

#include "base/parallel.hpp"

namespace tintype::trace {
namespace {

// The total noise is least when each kind of light gets paths in proportion to its standard deviation, over the root of
// their cost: Neyman's allocation.
glm::vec3 paths_for(const PathPlan::Pilot& pilot, float effort) {
    constexpr float darkest = 0.01F;     // Noise in less light than this is judged as if against this much.
    constexpr float most_deviation = 4;  // More comes from a rare path, which the denoiser spreads.
    // A pilot may miss light that few paths find. The image's colour rests most on the diffuse ones.
    const glm::vec3 fewest = glm::max(glm::vec3(0.25F, 0.0625F, 0.125F) * effort, 2.0F);
    const float brightness = pilot.brightness / std::max(pilot.coverage, 1e-30F) + darkest;
    glm::vec3 paths(0);
    for (int kind = 0; kind < path_kinds; ++kind) {
        const PathPlan::Pilot::Kind& sums = pilot.kinds.at(kind);
        const float count = std::max(sums.count, 1.0F);
        const float variance = std::max(sums.squares - glm::dot(sums.light, sums.light) / count, 0.0F) / (3 * count);
        const float deviation = std::sqrt(variance) * (kind == shadow_paths ? 1 : sums.albedo / count / brightness);
        paths[kind] = std::fmin(deviation, most_deviation) * effort / std::sqrt(std::max(sums.rays / count, 1.0F));
    }
    paths[specular_paths] *= 1.5F;  // It has finer detail, so the denoiser averages fewer pixels of it.
    return glm::max(paths, fewest);
}

}  // namespace

void PathPlan::Pilot::add(const Pilot& other) {
    for (int i = 0; i < path_kinds; ++i) {
        const Kind &a = kinds.at(i), &b = other.kinds.at(i);
        kinds.at(i) = {a.count + b.count, a.albedo + b.albedo, a.light + b.light, a.squares + b.squares,
                       a.rays + b.rays};
    }
    brightness += other.brightness;
    coverage += other.coverage;
}

PathPlan::PathPlan(const FilmSettings& settings) : offset_(settings.corner % block_size) {
    const glm::ivec2 blocks = block_of(settings.size - 1) + 1;
    pilots_ = {blocks.x, blocks.y, {}};
    paths_ = {blocks.x, blocks.y};
}

void PathPlan::finish(const FilmSettings& settings) {
    const auto paths_around = [&](glm::ivec2 block, glm::ivec2 radius) {
        Pilot sum;
        const glm::ivec2 low = glm::max(block - radius, 0), high = glm::min(block + radius, pilots_.size() - 1);
        for (int y = low.y; y <= high.y; ++y)
            for (int x = low.x; x <= high.x; ++x) sum.add(pilots_.at(x, y));
        return paths_for(sum, settings.effort);
    };
    // The near neighbours show edges, and the far ones show light that paths find rarely.
    constexpr float far_share = 0.7F;
    parallel_for(paths_.height(), 1, [&](int y, int) {
        for (int x = 0; x < paths_.width(); ++x) {
            const glm::vec3 paths = glm::max(paths_around({x, y}, {0, 1}), paths_around({x, y}, {2, 4}) * far_share);
            paths_.at(x, y) = glm::exp2(glm::round(glm::log2(paths)));
        }
    });
    pilots_ = {};
}

Lesson plan_lesson(glm::ivec2 shape, double pixels, const FilmSettings& settings) {
    // A twentieth of the image's paths makes cells for most of the rest. A large image needs no more cells.
    constexpr double share = 0.05, most_pixels = 1 << 15, enough_paths = 400'000;
    const double each = std::max(settings.paths ? float(*settings.paths) : settings.effort, 8.0F) * share;
    const double paths = std::min(pixels * each, enough_paths * std::clamp(each, 1.0, 16.0));
    const double scale = std::sqrt(std::min(paths / 4, most_pixels) / (1.0 * shape.x * shape.y));
    const glm::ivec2 size = glm::clamp(glm::ivec2(glm::dvec2(shape) * scale), glm::ivec2(1), shape);
    return {size, std::max(int(std::lround(paths / (size.x * size.y))), 1)};
}

}  // namespace tintype::trace
