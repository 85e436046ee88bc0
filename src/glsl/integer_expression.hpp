#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

namespace tintype::glsl {

using IntegerLookup = std::function<std::optional<std::int64_t>(std::string_view name)>;

// Evaluates the tokens of a constant expression, such as a condition of #if or an array's size. Returns nothing for bad
// syntax, a division by zero, or a name that `value_of` does not know.
std::optional<std::int64_t> evaluate_integer(std::span<const std::string_view> tokens, const IntegerLookup& value_of);

}  // namespace tintype::glsl
