#pragma once

#include "gl/bindings.hpp"
#include "gl/fixed_function.hpp"
#include "gl/program.hpp"

// A Draw holds the whole pipeline state. A field that is not set takes its default here, never the last draw's value.
namespace tintype::gl {

struct Target {
    std::vector<Texture> colors{};  // By location. The output at a location without a texture is dropped.
    Texture depth{};
    std::optional<int> layer = 0;  // Of layered textures. Without it, all are attached, and gl_Layer chooses.
    int level = 0;
    glm::ivec2 size_if_empty{1};

    glm::ivec2 size() const {
        for (const Texture& color : colors)
            if (color) return color.spec().size_at(level);
        return depth ? glm::ivec2(depth.spec().size_at(level)) : size_if_empty;
    }
};

struct Attribute {
    Buffer buffer{};
    int components = 4;  // Of each column, for a matrix.
    int stride = 0;      // In bytes, like `offset`. With 0, the elements are packed.
    std::int64_t offset = 0;
    int divisor = 0;  // It advances once in this many instances, or with 0 at each vertex.
    Scalar scalar = Scalar::float32;
    bool normalized = false;         // Integers are scaled to the range 0 to 1, or -1 to 1.
    glm::vec4 constant{0, 0, 0, 1};  // Used without a buffer. A matrix is then the identity.
};

struct Geometry {
    Primitive primitive = Primitive::triangles;
    int count = 3;     // The number of indices, or of vertices if there is no index buffer.
    Buffer indices{};  // Of 32 bits. The largest value restarts a strip.
    // By attribute name, including legacy ones such as gl_Vertex.
    std::map<std::string, Attribute> attributes{};
    int instances = 1;
    int patch_size = 3;
    float line_width = 1;  // The width of lines and the size of points, in pixels.
    bool program_sets_point_size = false;
};

struct Depth {
    std::optional<Compare> test{};
    bool write = false;
    bool clamp = false;
    bool zero_to_one = true;  // The clip-space range of z; OpenGL's own is from -1.
    glm::vec2 offset{0};      // Polygon offset: the slope factor, and the constant term.
};

// Where transform feedback writes, in the order of the program's capture buffers.
struct Capture {
    struct Destination {
        Buffer buffer;
        std::size_t stride;
    };

    std::vector<Destination> destinations{};
    std::size_t vertices = 0;  // Written so far. Each draw continues after them.
    std::size_t wanted = 0;    // How many there would be if the buffers were long enough.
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
    std::optional<double> line_width{};      // In place of the geometry's.
    const FixedFunction* fixed_function = nullptr;

    std::vector<Blend> blend_of_outputs{};  // Replaces `blend`, by location.
    glm::vec4 blend_color{0};
    std::optional<Rect> viewport{};  // From the bottom left. By default it is the whole target.
    int clip_distances = 0;
    bool flips_y = false;             // Clip space has +y down, as in Vulkan, and the target's rows still run upward.
    bool is_target_top_down = false;  // Its first row is the top of the picture, which matters to gl_PointCoord.
    bool alpha_to_coverage = false;
    bool rasterizes = true;
    Capture* capture = nullptr;
};

struct Clear {
    std::optional<glm::dvec4> color{};
    std::optional<float> depth{};
    std::optional<int> stencil{};
    std::vector<glm::dvec4> color_of_outputs{};  // Replaces `color`, by location.
};

}  // namespace tintype::gl
