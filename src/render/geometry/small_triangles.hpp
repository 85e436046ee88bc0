#pragma once

#include "render/core/view.hpp"

namespace tintype {

// Whether culling a mesh's triangles would take a software driver less time than drawing them all.
bool has_many_small_triangles(const Mesh& mesh, const View& view);

// The indices of those triangles that may cover the centre of a pixel, in their order. Drawing only these gives the
// same image, on a driver with 8 bits of subpixel precision or more.
std::vector<std::uint32_t> cull_small_triangles(const Mesh& mesh, const glm::dmat4& mesh_to_render, const View& view);

}  // namespace tintype
