#pragma once

#include "regress/models/pieces.hpp"

namespace tintype {

// A few vertices that two pieces share: enough to show any motion of a node, a joint or a morph target.
class Probes {
public:
    Probes(const Piece& before, const Piece& after) : before_(&before), after_(&after) {}

    void offer(std::uint32_t old_vertex, std::uint32_t new_vertex);

    struct Side {
        PieceId id;
        MeshPtr points;
    };
    std::array<Side, 2> finish() const;

private:
    struct Best {
        double score = std::numeric_limits<double>::lowest();
        std::array<std::uint32_t, 2> vertices{};
    };

    const Piece* before_;
    const Piece* after_;
    std::map<std::size_t, std::array<Best, 7>> by_joint_;  // The outermost along each axis, and the most weighted.
    std::vector<Best> by_target_;
};

}  // namespace tintype
