#pragma once

#include "render/pipeline/capture_layout.hpp"
#include "render/pipeline/pass_layout.hpp"
#include "render/user_shaders/user_inputs.hpp"
#include "render/user_shaders/user_program.hpp"

namespace tintype {

// The targets and buffers that a pass touches, by their references.
struct PassAccess {
    // It samples these, or takes vertices from them, and so must see them as they were before it ran.
    std::set<std::string> inputs{};
    std::set<std::string> reads{};  // Those, and all others whose earlier contents affect the result.
    std::set<std::string> writes{};
    std::set<std::string> stores{};  // The images and buffers that it writes at places of its own choice.
};

// Adds all that the scene's materials refer to.
void add_material_references(const Scene& scene, std::set<std::string>& names);

// A step of a plan: a pass with its program compiled, and checked against the pipeline's targets.
class CompiledPass {
public:
    struct Image {
        gl::Variable uniform;
        int element;
        ImageBinding binding;
        bool is_written;
    };

    // `settings` and `pipeline` must outlive it. `effect` names the effect that it is part of, if any. Throws bad
    // input.
    CompiledPass(const UserPass& settings, const Pipeline& pipeline, const ShaderResources& resources,
                 glm::ivec2 image_size, bool prefers_vulkan, const std::string& effect);

    // Adds the pass's keys, which must each be declared by one of the passes that share it.
    void offer_keys(DeclaredKeys& keys, const ShaderResources& resources) const;

    // Whether it samples an image from outside, such as "@render". Probes may sample any that the pass names.
    bool reads_image(const std::string& name, bool has_probes) const;

    // The pass as it is at the time of `scene`, since tracks may change it.
    const UserPass& settings_in(const Scene& scene) const {
        return index_in_scene_ ? scene.pipeline.passes.at(*index_in_scene_) : pass;
    }

    // What `settings`, the pass at some time, leaves to the defaults.
    gl::Depth depth_state(const UserPass& settings) const;
    static bool clears(const UserPass& settings, const std::optional<bool>& part) {
        return part.value_or(settings.draws != DrawKind::screen);
    }

    bool reads_depth() const;  // Whether the earlier depth or stencil affects the result.

    // Whether no earlier colour is left in the slices that it draws.
    bool replaces_color(const UserPass& settings) const;
    bool covers_screen(const UserPass& settings) const;  // It overwrites every pixel, within its colour mask.
    bool uses_materials() const { return !program && (!pass.objects || !pass.objects->empty()); }
    bool replaces_all_slices(const UserPass& settings) const;  // The same, for all slices of a level.

    bool is_top_down() const {
        return program && (program->conventions().is_top_down || pass.as_window) && !layout.draws_a_cube();
    }
    std::int64_t runs_in_a_frame() const { return pass.repeat * std::ssize(layout.levels) * std::ssize(layout.layers); }

    const UserPass& pass;
    std::string label;  // What messages and files call it.
    // It adds objects to an image that is still linear light without a background, as the built-in frame is.
    bool draws_light = false;
    bool is_built_in_frame = false;        // It alone draws the image, and so can do that in tiles, or for a panorama.
    std::unique_ptr<UserProgram> program;  // Null if the objects use their own materials.
    PassLayout layout;
    CaptureLayout capture;
    std::vector<Image> images;
    PassAccess access;
    std::map<std::string, SourceLocation> sampled;  // The references among its textures, and where each is named.

private:
    void bind_images(const Pipeline& pipeline, glm::ivec2 image_size);
    void find_program_access(const ShaderResources& resources);
    void find_output_access();

    std::optional<std::size_t> index_in_scene_;
};

}  // namespace tintype
