#pragma once

#include "world/mesh/mesh.hpp"

namespace tintype {

void apply_morph_targets(Mesh& mesh, const std::vector<MorphTarget>& targets, const std::vector<double>& weights);

// Moves the vertices by their influences. Triangles that the joints mirror are turned over, to keep their front
// outside.
void apply_skinning(Mesh& mesh, const std::vector<glm::dmat4>& joints);

// For a target that moves only positions: gives it the change that it makes to the normals.
void add_target_normals(const Mesh& mesh, MorphTarget& target);

}  // namespace tintype
