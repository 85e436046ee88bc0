#pragma once

#include <functional>
#include <optional>
#include <string>

namespace tintype {

using NumberLookup = std::function<std::optional<double>(const std::string& name)>;

// Evaluates numbers, names, + - * / %, brackets, and the functions floor, ceil, round, abs, sqrt, log2, pow, min and
// max. A name may start with $. Returns nothing for any other text, or for a name that `value_of` does not know.
std::optional<double> evaluate_arithmetic(const std::string& text, const NumberLookup& value_of);

}  // namespace tintype
