#pragma once

#include "base/json.hpp"
#include "glsl/probe_library.hpp"

#include <span>
#include <vector>

namespace tintype {

// A number, a vector or a matrix that a probe has reported.
struct ProbedValue {
    glsl::ProbeScalar scalar{};
    int rows = 1;
    std::vector<double> numbers{};  // Column after column.

    // `type` is a code of glsl/probe_library.hpp. It takes as many of `words` as it needs.
    static ProbedValue decode(int type, std::span<const std::int32_t> words);

    // With the fewest digits that tell a float from its neighbours.
    std::string text() const;
    Json json() const;  // A NaN or an infinity is the string "nan", "inf" or "-inf".
};

}  // namespace tintype
