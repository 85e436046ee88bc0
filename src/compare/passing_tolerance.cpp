#include "compare/passing_tolerance.hpp"

#include "compare/evidence.hpp"

#include <cmath>
#include <cstring>
#include <numeric>

namespace tintype {
namespace {

using namespace comparing;

constexpr int steps_in_decade = 90, last_step = 5 * steps_in_decade;

// 0.01, 0.011 and so on to 0.099, then 0.1, 0.11 and so on to the highest.
double tolerance_at(int step) {
    const int decade = step / steps_in_decade;
    return (10 + step % steps_in_decade) * std::pow(10, decade) / 1000;
}

// A square around the failing pixels that changed most.
Rect worst_part(const ComparedPair& pair, const Raster<std::uint8_t>& failing) {
    constexpr int side = 32;
    const auto *expected = std::get_if<Image8>(pair.expected.get()), *actual = std::get_if<Image8>(pair.actual.get());
    Raster<float> sums(failing.width() / side + 1, failing.height() / side + 1, 0);
    for (int y = 0; y < failing.height(); y += 2) {
        const std::uint8_t *row = failing.row(y), *end = row + failing.width();
        for (const auto* at = row; (at = static_cast<const std::uint8_t*>(std::memchr(at, 1, end - at))) != nullptr;
             ++at) {
            const int x = int(at - row);
            const glm::vec4 error = expected != nullptr && actual != nullptr
                                        ? glm::vec4(actual->at(x, y)) - glm::vec4(expected->at(x, y))
                                        : glm::vec4(1);
            const float square = glm::dot(error, error);
            sums.at(x / side, y / side) += square * square;
        }
    }
    const auto worst = int(std::ranges::max_element(sums.pixels()) - sums.pixels().begin());
    const Rect square{worst % sums.width() * side, worst / sums.width() * side, side, side};
    return intersect(with_margin(square, side), bounds_of(failing));
}

// Searches between a step that fails and one that passes, since what passes at one tolerance passes at every higher
// one. Each comparison of the whole takes long, so the next step to try is guessed from the part that has failed worst.
// The result may be past the last step.
int first_passing_step(const ComparedPair& pair, const Comparison& failure, int low) {
    CompareOptions options = pair.options;
    while (!options.strict && low <= last_step && tolerance_at(low) <= options.tolerance) ++low;
    options.strict = false;
    const auto at = [&](int step) -> const CompareOptions& {
        options.tolerance = tolerance_at(step);
        return options;
    };
    int high = last_step + 1;
    const auto guess = [&](const Raster<std::uint8_t>& failing) {
        if (failing.count() == 0) return low;
        const Rect part = worst_part(pair, failing);
        const auto fails = [&](int step) { return !part_passes(*pair.expected, *pair.actual, at(step), part); };
        std::vector<int> steps(high - low);
        std::iota(steps.begin(), steps.end(), low);
        return low + int(std::ranges::partition_point(steps, fails) - steps.begin());
    };
    // Where guesses miss, the steps away from them grow, but never go past the middle.
    for (int step = guess(failure.changed), up = 0, down = 0; low < high;) {
        step = std::clamp(step, low, high - 1);
        const Comparison comparison = compare(*pair.expected, *pair.actual, at(step));
        if (comparison.same()) {
            high = step;
            step = std::max(high - 1 - down, (low + high) / 2);
            down = 4 * down + 3;
        } else {
            low = step + 1;
            step = std::max(low < high ? guess(comparison.changed) : low, std::min(low + up, (low + high) / 2));
            up = 4 * up + 1;
        }
    }
    return low;
}

std::optional<double> search_from(int low, const FileComparison& failure,
                                  const std::function<FileComparison(double)>& compare_at) {
    if (failure.comparison().tripped.front() <= Rule::non_finite) return std::nullopt;
    const int step = first_passing_step(failure.pair, failure.comparison(), low);
    if (step > last_step) return std::nullopt;
    if (!failure.frame && failure.layers.size() == 1) return tolerance_at(step);
    const FileComparison next = compare_at(tolerance_at(step));
    return next.comparison().same() ? tolerance_at(step) : search_from(step + 1, next, compare_at);
}

}  // namespace

std::optional<double> passing_tolerance(const FileComparison& failure,
                                        const std::function<FileComparison(double)>& compare_at) {
    return search_from(0, failure, compare_at);
}

}  // namespace tintype
