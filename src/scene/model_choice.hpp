#pragma once

#include "base/fields.hpp"

namespace tintype {

// Something in a model file, by its name or its index.
struct ModelChoice {
    std::variant<bool, int, std::string> which = true;  // True for the file's default, false for none.
    SourceLocation location{};

    Slot slot(bool takes_flag);

    // Nothing for `false`, or for `true` when there is no `fallback`. Throws bad input, calling the thing `noun`.
    std::optional<std::size_t> among(const std::vector<std::string>& names, std::optional<std::size_t> fallback,
                                     std::string_view noun) const;
};

}  // namespace tintype
