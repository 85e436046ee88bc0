#pragma once

#include "render/core/view.hpp"
#include "render/passes/frame.hpp"
#include "render/user_shaders/shader_resources.hpp"

namespace tintype {

// The scene as the passes of one frame see it.
struct PipelineFrame {
    std::shared_ptr<const SceneSnapshot> snapshot{};
    Viewpoint camera{};
    double time = 0;
    glm::dvec2 jitter{0};  // Shifts the cameras, as a share of the image's size.
};

// What a pipeline runs in: the scene, whose `passes` it is, or an effect.
class PipelineHost {
public:
    PipelineHost(const ShaderResources& shader_resources, glm::ivec2 size)
        : resources(shader_resources), image_size(size) {}
    PipelineHost(const PipelineHost&) = delete;
    PipelineHost& operator=(const PipelineHost&) = delete;
    virtual ~PipelineHost() = default;

    const ShaderResources resources;  // Its `outputs` are what exists outside the pipeline.
    const glm::ivec2 image_size;

    // An effect's view, which may be a tile of the image. Null for the scene's passes.
    virtual const View* effect_view() const { return nullptr; }

    // What messages and files call a pass.
    virtual std::string label_of(const UserPass& pass) const { return pass.label(); }

    // The scene at an earlier time than that of `last`.
    virtual PipelineFrame frame_at(double time, const PipelineFrame& last) = 0;

    // An image that the host provides, such as "@render", or nothing for another name. `outputs` are the targets so
    // far.
    virtual std::vector<std::string> image_names() const = 0;
    virtual std::optional<gl::Texture> find_image(const std::string& name, const SourceLocation& location,
                                                  ColorSpace color_space, const PipelineFrame& frame,
                                                  const PassOutputs& outputs) = 0;

    // What the image holds before any pass draws it: one colour, or a texture.
    virtual std::variant<glm::vec4, gl::Texture> background(ColorSpace color_space, const PipelineFrame& frame) = 0;

    // Draws a snapshot with its built-in materials, as linear premultiplied colour and depth.
    virtual gl::Target draw_materials(const SceneSnapshot& snapshot, const ViewSettings& view,
                                      const FrameOptions& options, const PassOutputs& outputs) = 0;
};

}  // namespace tintype
