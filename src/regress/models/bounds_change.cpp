#include "regress/models/bounds_change.hpp"

#include "world/model/facts.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
namespace {

double largest_of(glm::dvec3 values) {
    return std::max({std::abs(values.x), std::abs(values.y), std::abs(values.z)});
}

std::string scale_text(double ratio) {
    const char* direction = ratio > 1 ? "larger" : "smaller";
    const double times = std::max(ratio, 1 / ratio);
    if (times < 1.5) return fmt::format("is {:.2g}% {}", 100 * std::abs(ratio - 1), direction);
    return fmt::format("is {:.{}f} times {}", times, times >= 50 || std::abs(times - std::round(times)) < 0.005 ? 0 : 2,
                       direction);
}

}  // namespace

std::string bounds_change(const Bounds& before, const Bounds& after) {
    // Draco's default is 11 bits for a position, which is a quarter of this.
    constexpr double allowed_share = 0.002;
    const double allowed = allowed_share * std::max(largest_of(before.size()), largest_of(after.size()));
    const auto is_near = [allowed](glm::dvec3 a, glm::dvec3 b) { return largest_of(a - b) <= allowed; };
    if (is_near(before.low, after.low) && is_near(before.high, after.high)) return {};

    const glm::dvec3 shift = after.centre() - before.centre();
    const glm::dvec3 shown = glm::mix(shift, glm::dvec3(0), glm::lessThan(glm::abs(shift), glm::dvec3(allowed / 2)));
    if (is_near(before.size(), after.size()))
        return fmt::format("the model has moved {:.3g} m from its origin, by ({:.3g}, {:.3g}, {:.3g})",
                           glm::length(shift), shown.x, shown.y, shown.z);
    const double ratio = after.diagonal() / before.diagonal();
    const bool is_scaled = ratio > 0 && std::isfinite(ratio) &&
                           is_near(before.size() * std::max(ratio, 1.0), after.size() * std::max(1 / ratio, 1.0));
    return fmt::format("the model {}: {}, was {}", is_scaled ? scale_text(ratio) : "has another size", size_text(after),
                       size_text(before));
}

}  // namespace tintype
