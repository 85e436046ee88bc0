#pragma once

#include "world/model/parts.hpp"

namespace tintype {

// Turns the model so that this axis of it points up.
glm::dmat4 upright(UpAxis axis, const Model& model);

// The box around the vertices of the visible nodes, after `transform`.
Bounds posed_bounds(const Model& model, const ModelPose& posed, const std::vector<PlacedNode>& nodes,
                    const glm::dmat4& transform);

}  // namespace tintype
