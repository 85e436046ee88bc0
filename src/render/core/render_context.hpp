#pragma once

#include "render/core/program_cache.hpp"

namespace tintype {

// Starts OpenGL at its first use, so that images are decoded meanwhile and `check` often needs no driver.
class LazyDevice {
public:
    explicit LazyDevice(std::string choice) : choice_(std::move(choice)) {}

    gl::Device& get() { return device_ ? *device_ : device_.emplace(choice_); }
    bool is_started() const { return device_.has_value(); }

private:
    std::string choice_;
    std::optional<gl::Device> device_;
};

// What every pass draws with: the device, the job's programs, and temporary textures. It knows nothing of the scene.
class RenderContext {
public:
    explicit RenderContext(LazyDevice& device) : device_(device) {}
    RenderContext(const RenderContext&) = delete;
    RenderContext& operator=(const RenderContext&) = delete;
    ~RenderContext();

    gl::Device& device() { return device_.get(); }
    const gl::Program& program(const StageFiles& files, const ShaderOptionList& options,
                               const gl::LinkOptions& link = {}) {
        return programs_.get(device(), files, options, link);
    }

    // A texture that nothing else holds, with undefined contents. They are pooled, because fresh memory is slow to
    // touch.
    gl::Texture scratch(const gl::TextureSpec& spec);

    // The one scratch buffer, grown to at least this size, with undefined contents.
    const gl::Buffer& scratch_buffer(std::size_t bytes);

    // Runs a fragment shader of shaders/ over the whole target.
    void draw_fullscreen(const std::string& fragment, const ShaderOptionList& options, const gl::Target& target,
                         gl::Blend blend = gl::Blend::none, const gl::Depth& depth = {});

    // Users' shaders set these flags: see safeguards.hpp. check_loops() throws a machine failure if a loop was cut
    // short.
    const gl::Buffer& safeguard_flags();
    void check_loops() const;
    bool has_non_finite_position() const { return is_flag_set(1); }

    std::function<void()> keep_alive = [] {};  // Call it during long work, or the job is taken for hung.

private:
    bool is_flag_set(int flag) const { return flags_ && flags_.values(2).at(flag) != 0; }

    LazyDevice& device_;
    ProgramCache programs_;
    std::vector<gl::Texture> scratch_;
    gl::Buffer scratch_buffer_;
    gl::Buffer flags_;
};

}  // namespace tintype
