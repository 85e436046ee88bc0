#pragma once

#include "regress/models/box_tree.hpp"
#include "regress/models/element.hpp"

namespace tintype {

// The elements of one model's pieces, numbered, with the trees that find them.
class ElementSet {
public:
    // Throws bad input past the limit on triangles.
    ElementSet(std::vector<const Piece*> pieces, glm::dvec3 centre, const Leniency& leniency);

    const std::vector<const Piece*>& pieces() const { return pieces_; }
    std::uint32_t size() const { return starts_.back(); }
    std::size_t count(int corner_count) const { return counts_.at(corner_count); }

    Element operator[](std::uint32_t number) const {
        const std::size_t piece = std::ranges::upper_bound(starts_, number) - starts_.begin() - 1;
        return {*pieces_[piece], number - starts_[piece]};
    }

    // These visit the elements whose centre, or whose box, may lie within `radius` of the point.
    void near_centres(glm::dvec3 point, const double& radius, const auto& visit) {
        search(centres_, true, point, radius, visit);
    }
    void near_boxes(glm::dvec3 point, const double& radius, const auto& visit) {
        search(boxes_, false, point, radius, visit);
    }

    std::vector<bool> is_matched;

private:
    // Where more elements than this crowd one place, the search gives up, and the element counts as changed.
    static constexpr int most_candidates = 1 << 14;

    void search(std::optional<BoxTree>& tree, bool of_centres, glm::dvec3 point, const double& radius,
                const auto& visit) {
        if (!tree) tree = build(of_centres);
        int visited = 0;
        tree->search(point - centre_, radius, [&](std::uint32_t number) {
            return visit((*this)[number], number) || ++visited > most_candidates;
        });
    }

    BoxTree build(bool of_centres) const;

    std::vector<const Piece*> pieces_;
    glm::dvec3 centre_;
    const Leniency& leniency_;
    std::vector<std::uint32_t> starts_{0};
    std::array<std::size_t, 4> counts_{};
    std::optional<BoxTree> centres_, boxes_;
};

}  // namespace tintype
