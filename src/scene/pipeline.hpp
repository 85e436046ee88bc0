#pragma once

#include "base/pixel_format.hpp"
#include "scene/camera.hpp"
#include "scene/pass_state.hpp"

// A user's whole pipeline: its targets, buffers and passes.
namespace tintype {

struct UserTarget {
    gl::TextureType type = gl::TextureType::texture_2d;
    std::optional<glm::ivec2> size{};
    glm::dvec2 scale{1};
    std::optional<int> layers{};
    gl::Format format = gl::Format::rgba32f;
    SamplerChoice sampler{};
    int levels = 1;  // With 0, it has all that its size allows.
    int samples = 1;
    bool is_top_down = false;  // OpenGL shaders draw the top of the picture into its first row.
    SourceLocation location{};

    glm::ivec2 size_for(glm::ivec2 image) const;
    int layer_count() const;  // A cube has six.
    void describe(Fields& f);
};

struct UserBuffer {
    std::optional<int> bytes{};
    std::vector<std::uint32_t> words{};  // Its first contents, followed by zeros.
    FileRef file{};
    int floats_per_vertex = 0;  // For `compute`: the stride of an attribute that gives none.
    SourceLocation location{};

    void describe(Fields& f);
};

// Which faces, layers or levels of its outputs a pass draws.
struct SliceChoice {
    std::optional<int> index{};
    bool is_all = false;

    bool is_given() const { return index || is_all; }
};

struct VertexDraw {
    int vertices = 0;
    std::optional<gl::Primitive> primitive{};
    int instances = 1;
    ResourceName indices{};
    SourceLocation location{};

    void describe(Fields& f);
};

enum class DrawKind { screen, objects, vertices };

// A target as an image of a shader.
struct ImageBinding {
    ResourceName target{};
    std::optional<int> level{};
    std::optional<int> layer{};

    void describe(Fields& f);
};

// Where transform feedback writes one output.
struct CaptureBinding {
    ResourceName buffer{};
    int offset = 0;
    int stride = 0;

    void describe(Fields& f);
};

struct UserPass : ProgramSettings {
    std::string name{};
    DrawKind draws = DrawKind::screen;
    std::optional<std::vector<ResourceName>> objects{};  // Without a list, all are drawn.
    VertexDraw vertices{};
    std::optional<std::vector<ResourceName>> outputs{};  // One without a name drops its output.
    ResourceName depth{};
    std::optional<Camera> camera{};
    ResourceName camera_light{};
    SliceChoice face{};
    SliceChoice layer{};
    SliceChoice level{};
    std::optional<glm::ivec4> viewport{};
    PassClear clear{};
    PassState state{};
    std::map<std::string, ImageBinding> images{};
    std::map<std::string, CaptureBinding> capture{};
    std::optional<glm::ivec3> dispatch{};
    std::optional<glm::ivec3> invocations{};
    int repeat = 1;
    bool once = false;
    bool as_window = false;

    // For `compute` and Shadertoy's buffers. The pass sees the scene as it is at `time` in every frame, and only its
    // clock advances, in whole frames.
    bool is_frozen = false;

    std::string label() const;  // Its name, or else its number.
    bool has_camera() const { return camera || !camera_light.name.empty(); }
    bool is_compute() const { return has(glsl::Stage::compute); }
    const SourceLocation& location() const { return inputs.location; }
    void describe(Fields& f);
};

struct Pipeline {
    std::map<std::string, UserTarget> targets{};
    std::map<std::string, UserBuffer> buffers{};
    std::vector<UserPass> passes{};

    // The memory of the targets and buffers, without what files add. It is a double, because it may overflow.
    double bytes(glm::ivec2 image) const;
    void describe(Fields& f);
};

}  // namespace tintype
