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

// A pass with its program compiled, and checked against the pipeline's targets.
class CompiledPass {
public:
    struct Image {
        gl::Variable uniform;
        int element;
        ImageBinding binding;
        bool is_written;
    };

    // `settings` and `pipeline` must outlive it. Throws bad input.
    CompiledPass(const UserPass& settings, const Pipeline& pipeline, const ShaderResources& resources,
                 glm::ivec2 image_size, bool prefers_vulkan, bool is_effect);

    // Adds the pass's keys, which must each be declared by one of the passes that share it.
    void offer_keys(DeclaredKeys& keys, const ShaderResources& resources) const;

    // What `settings`, the pass at some time, leaves to the defaults.
    gl::Depth depth_state(const UserPass& settings) const;
    static bool clears(const UserPass& settings, const std::optional<bool>& part) {
        return part.value_or(settings.draws != DrawKind::screen);
    }

    bool reads_depth() const;  // Whether the earlier depth or stencil affects the result.

    // Whether no earlier colour is left in the slices that it draws.
    bool replaces_color(const UserPass& settings) const;
    bool replaces_all_slices(const UserPass& settings) const;  // The same, for all slices of a level.

    // Its rows run as in Vulkan.
    bool is_top_down() const { return program && (program->is_vulkan() || pass.as_window) && !layout.draws_a_cube(); }
    std::int64_t runs_in_a_frame() const { return pass.repeat * std::ssize(layout.levels) * std::ssize(layout.layers); }

    const UserPass& pass;
    std::unique_ptr<UserProgram> program;  // Null if the objects use their own materials.
    PassLayout layout;
    CaptureLayout capture;
    std::vector<Image> images;
    PassAccess access;

private:
    void bind_images(const Pipeline& pipeline, glm::ivec2 image_size);
    void find_program_access(const ShaderResources& resources);
    void find_output_access();
};

}  // namespace tintype
