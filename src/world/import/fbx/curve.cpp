#include "world/import/fbx/curve.hpp"

#include <algorithm>
#include <bit>

namespace tintype::fbx {
namespace {

// The flags of a key, as FbxAnimCurveDef in Autodesk's SDK numbers them.
constexpr std::uint32_t is_constant = 0x2, is_cubic = 0x8, holds_next = 0x100, has_tcb_slopes = 0x200,
                        has_own_slopes = 0x400, is_flat_by_equal = 0x1000, never_overshoots = 0x4000,
                        has_right_weight = 0x1000000, has_next_weight = 0x2000000;

double bezier(double a, double b, double c, double d, double t) {
    const double s = 1 - t;
    return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d);
}

}  // namespace

Curve::Curve(const Document& document, const Object& object) {
    const std::vector<double> times = document.numbers(object["KeyTime"]),
                              values = document.numbers(object["KeyValueFloat"]);
    if (times.size() != values.size())
        document.fail("the file is damaged: a curve's times and values differ in number");
    const double ticks = document.ticks_per_second();
    for (std::size_t i = 0; i < times.size(); ++i) {
        if (!std::isfinite(times[i] + values[i])) document.fail("an animation holds a NaN or an infinity");
        keys_.push_back({times[i] / ticks, values[i]});
    }
    if (!std::ranges::is_sorted(times)) document.fail("an animation's key times must rise");
    read_attributes(document, object);
}

// Runs of keys share their flags and four floats: the right slope, the next key's left slope, and two packed weights.
void Curve::read_attributes(const Document& document, const Object& object) {
    const std::vector<double> flags = document.numbers(object["KeyAttrFlags"]),
                              runs = document.numbers(object["KeyAttrRefCount"]);
    const std::vector<std::uint32_t> data = document.float_bits(object["KeyAttrDataFloat"]);
    std::size_t index = 0;
    for (std::size_t run = 0; run < std::min({flags.size(), runs.size(), data.size() / 4}); ++run) {
        const auto number = [&](int k) {
            const auto value = std::bit_cast<float>(data[4 * run + k]);
            return std::isfinite(value) ? value : 0;
        };
        const auto weight = [&](int shift) {
            return std::min(float(data[4 * run + 2] >> shift & 0xFFFF) / 9999, 1.0F);
        };
        for (std::size_t done = 0; double(done) < runs[run] && index < keys_.size(); ++done, ++index) {
            Key &key = keys_[index], &next = keys_[std::min(index + 1, keys_.size() - 1)];
            key.flags = std::abs(flags[run]) < 1e10 ? std::uint32_t(std::int64_t(flags[run])) : 0;
            if ((key.flags & has_right_weight) != 0) key.weights[1] = weight(0);
            if ((key.flags & has_own_slopes) != 0)
                key.slopes[1] = number(0);
            else if ((key.flags & is_cubic) != 0)
                choose_slopes(index, {number(0), number(1), number(2)});
            if (&next == &key) continue;
            if ((key.flags & has_next_weight) != 0) next.weights[0] = weight(16);
            if ((key.flags & has_tcb_slopes) == 0) next.slopes[0] = number(1);
        }
    }
}

void Curve::choose_slopes(std::size_t index, glm::dvec3 tension_continuity_bias) {
    Key& key = keys_[index];
    const Key &previous = keys_[index - (index > 0 ? 1 : 0)], &next = keys_[std::min(index + 1, keys_.size() - 1)];
    const double span = next.time - previous.time, before = key.value - previous.value, after = next.value - key.value;
    if (span <= 0) return;
    if ((key.flags & has_tcb_slopes) != 0) {
        // Kochanek and Bartels, "Interpolating Splines with Local Tension, Continuity, and Bias Control", 1984.
        const double tension = tension_continuity_bias.x, bias = tension_continuity_bias.z;
        const glm::dvec2 continuity = glm::dvec2(-1, 1) * tension_continuity_bias.y;
        key.slopes =
            ((1.0 + continuity) * (1 + bias) * before + (1.0 - continuity) * (1 - bias) * after) * (1 - tension) / span;
        return;
    }
    double slope = (before + after) / span;
    if ((key.flags & is_flat_by_equal) != 0 && (before == 0 || after == 0)) slope = 0;
    if ((key.flags & never_overshoots) != 0) {
        const double most = before * after <= 0
                                ? 0
                                : std::min(std::abs(before) / (key.weights[0] * (key.time - previous.time)),
                                           std::abs(after) / (key.weights[1] * (next.time - key.time)));
        slope = std::clamp(slope, -most, most);
    }
    key.slopes = glm::vec2(float(slope));
}

double Curve::at(double time) const {
    constexpr double rounding = 1e-7;  // A frame's time must not fall just short of the key that is on it.
    const auto next = std::ranges::upper_bound(keys_, time + rounding, {}, &Key::time);
    if (next == keys_.begin()) return next->value;
    const Key& key = next[-1];
    if (next == keys_.end() || time <= key.time) return key.value;
    if ((key.flags & is_constant) != 0) return (key.flags & holds_next) != 0 ? next->value : key.value;
    const double span = next->time - key.time, share = (time - key.time) / span;
    if ((key.flags & is_cubic) == 0) return std::lerp(key.value, next->value, share);
    double t = 0.5;
    for (int halving = 2; halving < 40; ++halving)
        t += std::ldexp(bezier(0, key.weights[1], 1 - next->weights[0], 1, t) < share ? 1 : -1, -halving);
    return bezier(key.value, key.value + span * key.weights[1] * key.slopes[1],
                  next->value - span * next->weights[0] * next->slopes[0], next->value, t);
}

}  // namespace tintype::fbx
