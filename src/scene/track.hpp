#pragma once

#include "base/fields.hpp"
#include "base/srgb.hpp"

namespace tintype {

enum class Easing { step, linear, smooth };

struct Track {
    std::string target{};
    std::vector<Json> keys{};  // Each is [time, value].
    Easing interpolation = Easing::linear;
    SourceLocation location{};

    double time_of(std::size_t key) const { return *keys[key].array()->front().number(); }
    void describe(Fields& f);
};

// The components of a keyframe's value. Empty unless it is a number, an array of numbers or a colour.
std::vector<double> components_of(const Json& value, Encoding encoding);

}  // namespace tintype
