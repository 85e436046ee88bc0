#include "regress/models/box_tree.hpp"

#include <algorithm>
#include <bit>

namespace tintype {

BoxTree::BoxTree(std::vector<Item> items)
    : items_(std::move(items)), nodes_(2 * std::bit_ceil(items_.size() / leaf_size + 1)) {
    if (!items_.empty()) build(1, items_);
}

void BoxTree::build(std::size_t node, std::span<Item> items) {
    Box box = items[0].box, centres{box.low + box.high, box.low + box.high};
    for (const Item& item : items) {
        const glm::vec3 centre = item.box.low + item.box.high;
        box = {glm::min(box.low, item.box.low), glm::max(box.high, item.box.high)};
        centres = {glm::min(centres.low, centre), glm::max(centres.high, centre)};
    }
    nodes_[node] = box;
    if (items.size() <= leaf_size) return;
    const glm::vec3 size = centres.high - centres.low;
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    const std::size_t half = items.size() / 2;
    std::nth_element(items.begin(), items.begin() + std::ptrdiff_t(half), items.end(),
                     [axis](const Item& a, const Item& b) {
                         return a.box.low[axis] + a.box.high[axis] < b.box.low[axis] + b.box.high[axis];
                     });
    build(2 * node, items.first(half));
    build(2 * node + 1, items.subspan(half));
}

}  // namespace tintype
