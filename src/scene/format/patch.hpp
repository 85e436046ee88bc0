#pragma once

#include "base/json.hpp"

#include <map>
#include <unordered_map>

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

// For many changes to one document, which nothing else may change meanwhile. It indexes the names in long arrays and
// objects, so that a change does not cost a pass over them.
class Patcher {
public:
    explicit Patcher(Json& document) : document_(document) {}
    std::string apply(const Change& change);  // As apply_change().

private:
    class PointerWalk;
    struct NameIndex {
        std::size_t indexed = 0;  // Items or members.
        std::unordered_multimap<std::string, std::size_t> positions;
    };

    Json& document_;
    std::map<std::string, NameIndex> indices_;  // By the pointer of the array or object.
};

// RFC 7386, except that a shorthand such as "exp2" is patched as the object that it stands for.
void merge_patch(Json& document, const Json& patch);

}  // namespace tintype
