#pragma once

#include "batch/debug/trace_text.hpp"

namespace tintype {

// A value that a statement gave.
struct TracedValue {
    std::string invocation;  // Such as "pixel (3, 4), pass light".
    std::string pass;
    FilePosition where;
    std::string source;  // Its line.
    std::string expression;
    ProbedValue value;
};

std::vector<TracedValue> traced_values(const Tracer& tracer);

// One side is null if it has nothing that corresponds to the other.
struct ValueDifference {
    const TracedValue* before;
    const TracedValue* now;

    std::string text(const std::string& revision) const;
    Json json() const;
};

// The first value that differs, in the order in which the present shaders run. Lines may have moved, and statements may
// have been edited, added or removed. A new variable is no difference until something else takes its value.
std::optional<ValueDifference> first_difference(const std::vector<TracedValue>& before,
                                                const std::vector<TracedValue>& now);

// It also names lines that only one side runs, since what they write may have no counterpart.
std::string no_difference_text(const std::vector<TracedValue>& before, const std::vector<TracedValue>& now,
                               const std::string& revision);

}  // namespace tintype
