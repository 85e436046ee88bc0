#include "regress/models/element_set.hpp"

#include "base/limits.hpp"

#include <fmt/core.h>

namespace tintype {

ElementSet::ElementSet(std::vector<const Piece*> pieces, glm::dvec3 centre, const Leniency& leniency)
    : pieces_(std::move(pieces)), centre_(centre), leniency_(leniency) {
    std::int64_t corners = 0;
    for (const Piece* piece : pieces_) {
        corners += std::int64_t(piece->mesh->index_count());
        if (corners > 3 * limits::model_vertices)
            throw bad_usage(
                fmt::format("the models differ in more triangles than the limit of {}", limits::model_vertices));
        starts_.push_back(starts_.back() + std::uint32_t(element_count(*piece->mesh)));
        counts_.at(std::size_t(piece->mesh->topology)) += element_count(*piece->mesh);
    }
    is_matched.resize(size());
}

BoxTree ElementSet::build(bool of_centres) const {
    std::vector<BoxTree::Item> items(size());
    for (std::uint32_t number = 0; number < size(); ++number) {
        const Element element = (*this)[number];
        Bounds box;
        for (const glm::dvec3& corner : element.corners) box.add((of_centres ? element.centre() : corner) - centre_);
        box = box.padded(leniency_.limit({element.piece->noise, element.rounding}) +
                         0x1p-23 * (glm::length(box.low) + box.diagonal()));
        items[number] = {{box.low, box.high}, number};
    }
    return BoxTree(std::move(items));
}

}  // namespace tintype
