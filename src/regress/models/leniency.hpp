#pragma once

#include <algorithm>
#include <limits>

namespace tintype {

// How far apart two values may be, in their own unit.
struct Allowance {
    double noise = 0;     // From arithmetic.
    double rounding = 0;  // From the quantization or the codecs that the files show.
    double unit = 0;      // What each unit of --tolerance above 1 adds.
    double coarse = std::numeric_limits<double>::infinity();  // Rounding past this is too much to excuse unseen.
};

// Applies --tolerance, and remembers what it has let through.
class Leniency {
public:
    explicit Leniency(double tolerance) : tolerance_(tolerance) {}

    double limit(const Allowance& allowance) const {
        return tolerance_ * (allowance.noise + allowance.rounding) + std::max(tolerance_ - 1, 0.0) * allowance.unit;
    }

    bool allows(double difference, const Allowance& allowance) {
        if (!(difference <= limit(allowance))) return false;
        has_excused_ = has_excused_ || difference > allowance.noise;
        is_exact_ = is_exact_ && difference == 0;
        if (difference > tolerance_ * (allowance.noise + allowance.coarse)) demand_pictures();
        return true;
    }

    void excuse() { has_excused_ = true; }
    void leave_to_pictures() { is_exact_ = false; }
    // Even if they show rounding too.
    void demand_pictures() {
        is_exact_ = false;
        demands_pictures_ = true;
    }

    bool is_exact() const { return is_exact_; }
    // Something more than noise, which pictures would show too.
    bool has_excused() const { return has_excused_ && !demands_pictures_; }

private:
    double tolerance_;
    bool is_exact_ = true;
    bool has_excused_ = false;
    bool demands_pictures_ = false;
};

// The units of --tolerance: about the least that a picture of the whole model shows.
namespace tolerance_unit {
constexpr double share = 0.001;      // Of the model's size, or of a map's.
constexpr double angle = 0.0174533;  // 1 degree.
constexpr double level = 1.0 / 255;  // Of colours, weights and the values of materials.
}  // namespace tolerance_unit

// Where compression becomes coarser than any tool's default, which is 10 bits for a place and 8 for a direction.
namespace coarse {
constexpr double share = 1.0 / 512;
constexpr double angle = 5 * tolerance_unit::angle;  // Blender adds up to 3.2 degrees.
constexpr double block_levels = 5;  // In the mean of a codec's block: a JPEG of quality 10, or a WebP of about 40.
}  // namespace coarse

}  // namespace tintype
