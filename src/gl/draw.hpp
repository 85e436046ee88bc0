#pragma once

#include "gl/bindings.hpp"
#include "gl/fixed_function.hpp"
#include "gl/program.hpp"

// A draw is stated in full. What it does not name takes the default here, never the last draw's value.
namespace tintype::gl {

struct Target {
    std::vector<Texture> colors{};
    Texture depth{};
    int layer = 0;  // Of array textures.

    glm::ivec2 size() const { return colors.empty() ? depth.size() : colors[0].size(); }
};

// Floats.
struct Attribute {
    Buffer buffer{};
    int components = 4;
    int stride = 0;
    int offset = 0;
    bool per_instance = false;
    glm::vec4 constant{0, 0, 0, 1};  // Used without a buffer.
};

enum class Primitive { points, lines, triangles, lines_adjacency, triangles_adjacency, patches };

struct Geometry {
    Primitive primitive = Primitive::triangles;
    int count = 3;  // Of indices, or else of vertices.
    Buffer indices{};
    std::map<std::string, Attribute>
        attributes{};  // By the program's names, the classic gl_Vertex and its like included.
    int instances = 1;
    int patch_size = 3;
    float line_width = 1;  // Of lines and points, in pixels.
    bool program_sets_point_size = false;
};

enum class Cull { none, back, front };

// All take premultiplied colour. `over_by_second` hides what is behind by the alpha of a second output.
enum class Blend { none, over, over_dual_source, under, add, multiply };

struct Depth {
    std::optional<Compare> test{};
    bool write = false;
    bool clamp = false;
    bool zero_to_one = true;  // The clip-space range of z; OpenGL's own is from -1.
    glm::vec2 offset{0};      // Polygon offset: by slope, and constant.
};

enum class StencilOp { keep, increment_wrap, decrement_wrap };

struct Stencil {
    Compare test = Compare::always;  // Of 0 against the stored value.
    StencilOp front_depth_fail = StencilOp::keep;
    StencilOp back_depth_fail = StencilOp::keep;
};

struct Draw {
    const Program& program;
    const Target& target;
    const Geometry* geometry = nullptr;       // Without it, one triangle that covers the target.
    std::vector<const Bindings*> bindings{};  // The first that has a name gives its value.
    Depth depth{};
    std::optional<Stencil> stencil{};
    Cull cull = Cull::none;
    bool clockwise = false;  // Front faces.
    Blend blend = Blend::none;
    std::optional<Rect> scissor{};  // From the bottom left.
    glm::bvec4 color_mask{true};
    std::optional<float> edge_width{};  // Draws the triangles' edges, this many pixels wide, in place of their faces.
    const FixedFunction* fixed_function = nullptr;
};

struct Clear {
    std::optional<glm::vec4> color{};
    std::optional<float> depth{};
    bool stencil = false;
};

}  // namespace tintype::gl
