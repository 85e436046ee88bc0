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

Json with_origin(Json value, const Origin& origin);

// Creates missing parents. Throws bad input, at the value's origin, when the pointer cannot be resolved. Returns the
// pointer with names replaced by indices.
std::string apply_change(Json& document, const Change& change);

// Applies many changes to one document, which nothing else may modify meanwhile. It indexes the names in long arrays
// and objects, so that a change needs no linear search.
class Patcher {
public:
    explicit Patcher(Json& document) : document_(document) {}
    std::string apply(const Change& change);  // See apply_change().

private:
    class PointerWalk;
    struct NameIndex {
        std::size_t indexed = 0;  // How many items or members have been indexed.
        std::unordered_multimap<std::string, std::size_t> positions;
    };

    Json& document_;
    std::map<std::string, NameIndex> indices_;  // By the pointer of the array or object.
};

// JSON Merge Patch (RFC 7386), except that a shorthand such as "exp2" is first expanded to its object.
void merge_patch(Json& document, const Json& patch);

}  // namespace tintype
