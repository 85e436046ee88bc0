#pragma once

#include "gl/bindings.hpp"
#include "gl/fixed_function.hpp"
#include "gl/program.hpp"

// A Draw holds the whole pipeline state. A field that is not set takes its default here, never the last draw's value.
namespace tintype::gl {

struct Target {
    std::vector<Texture> colors{};
    Texture depth{};
    int layer = 0;  // The layer to attach, for layered textures.

    glm::ivec2 size() const { return colors.empty() ? depth.size() : colors[0].size(); }
};

// A vertex attribute whose components are floats.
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
    int count = 3;  // The number of indices, or of vertices if there is no index buffer.
    Buffer indices{};
    // By attribute name, including legacy ones such as gl_Vertex.
    std::map<std::string, Attribute> attributes{};
    int instances = 1;
    int patch_size = 3;
    float line_width = 1;  // The width of lines and the size of points, in pixels.
    bool program_sets_point_size = false;
};

enum class Cull { none, back, front };

// All take premultiplied colour. `over_dual_source` attenuates the destination by the alpha of a second shader output.
enum class Blend { none, over, over_dual_source, under, add, multiply };

struct Depth {
    std::optional<Compare> test{};
    bool write = false;
    bool clamp = false;
    bool zero_to_one = true;  // The clip-space range of z; OpenGL's own is from -1.
    glm::vec2 offset{0};      // Polygon offset: the slope factor, and the constant term.
};

enum class StencilOp { keep, increment_wrap, decrement_wrap };

struct Stencil {
    Compare test = Compare::always;  // Compares the reference value 0 with the stored value.
    StencilOp front_depth_fail = StencilOp::keep;
    StencilOp back_depth_fail = StencilOp::keep;
};

struct Draw {
    const Program& program;
    const Target& target;
    const Geometry* geometry = nullptr;       // If null, a full-screen triangle is drawn.
    std::vector<const Bindings*> bindings{};  // Searched in order: the first match for a name wins.
    Depth depth{};
    std::optional<Stencil> stencil{};
    Cull cull = Cull::none;
    bool clockwise = false;  // The winding of front faces.
    Blend blend = Blend::none;
    std::optional<Rect> scissor{};  // From the bottom left.
    glm::bvec4 color_mask{true};
    std::optional<float> wireframe_width{};  // If set, draws a wireframe with lines this many pixels wide.
    const FixedFunction* fixed_function = nullptr;
};

struct Clear {
    std::optional<glm::vec4> color{};
    std::optional<float> depth{};
    bool stencil = false;
};

}  // namespace tintype::gl
