#pragma once

#include "base/json.hpp"

namespace tintype {

// Sets one value, or removes it when `value` is null. In the pointer, an item's name or an effect's type may stand for
// an array index, and "-" for the end.
struct Change {
    std::string pointer;
    Json value;
};

// Makes missing parents. Throws bad input, at the value's origin, when the pointer leads nowhere.
// Returns the pointer with indices in place of names.
std::string apply_change(Json& document, const Change& change);

// RFC 7386, except that a shorthand such as "exp2" is patched as the object that it stands for.
void merge_patch(Json& document, const Json& patch);

}  // namespace tintype
