#pragma once

#include "base/fields.hpp"

namespace tintype {

// Selects an item of a model file, such as a clip or a camera, by name or by index.
struct ModelChoice {
    std::variant<bool, int, std::string> which = true;  // True for the file's default, false for none.
    SourceLocation location{};

    Slot slot(bool takes_flag);

    // The index in `names` of the selected item. Empty for `false`, or for `true` when there is no `fallback`. Throws
    // bad input if there is no such item, and `noun` names its kind in the message.
    std::optional<std::size_t> resolve_index(const std::vector<std::string>& names, std::optional<std::size_t> fallback,
                                             std::string_view noun) const;
};

}  // namespace tintype
