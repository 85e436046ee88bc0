#pragma once

#include "gl/draw.hpp"

// The parts of Device::draw() that set OpenGL's state. Each sets all that it covers.
namespace tintype::gl {

// Depth, stencil, blending, culling, the viewport and the like.
void apply_draw_state(const Draw& draw);

// Clears the bound framebuffer, whatever masks the last draw left.
void clear_framebuffer(const Target& target, const Clear& clear);

// What one draw leaves for the next.
struct VertexInputState {
    std::vector<int> enabled{};  // Attribute locations.
    Buffer constant{};
};

void bind_vertex_input(const Program& program, const Geometry& geometry, VertexInputState& state);

}  // namespace tintype::gl
