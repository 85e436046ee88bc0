#pragma once

#include "render/user_shaders/shader_resources.hpp"
#include "render/user_shaders/stage_text.hpp"

namespace tintype {

// A user's shader stages as a program. It is first compiled as written, so that errors refer to the user's own text.
// Then it gets its safeguards and an epilogue, and is compiled again.
class UserProgram {
public:
    struct Options {
        bool prefers_vulkan = false;          // For shaders that are valid for both APIs.
        std::vector<std::string> captured{};  // The outputs for transform feedback.
    };

    // `settings` must outlive it. A missing vertex or fragment stage gets a default one. Throws bad input with the
    // compiler's errors.
    UserProgram(const ProgramSettings& settings, const ShaderResources& resources, const Options& options);

    const gl::Program& as_written() const { return *as_written_; }
    const gl::Program& finished(const FragmentEpilogue& epilogue = {});

    // finished() with transform feedback of gl_Position alone.
    const gl::Program& capturing_positions();

    // finished() with the probes of the job's inspector.
    const ProbedProgram& probed(const FragmentEpilogue& epilogue = {}) const;
    // Probes may keep attributes alive that the compiler would drop. Those come last.
    std::vector<gl::Variable> attributes() const;

    // Changes where finished() puts the captured outputs: see gl::LinkOptions.
    void lay_out_capture(std::vector<std::string> names) { link_.captured = std::move(names); }

    const std::shared_ptr<ShaderInterface>& interface() const { return interface_; }
    const Conventions& conventions() const { return interface_->conventions(); }
    bool is_vulkan() const { return is_vulkan_; }
    bool has(glsl::Stage stage) const { return written_.contains(stage); }
    bool mentions(const std::string& word) const { return interface_->mentions(word); }
    bool chooses_layer() const;  // A stage before the fragment shader writes gl_Layer.

    // Those that the fragment shader writes, by location.
    const std::vector<ColorOutput>& outputs() const { return outputs_; }
    int clip_distances() const { return clip_distances_; }

    // For a material or an effect, which has one target.
    void warn_about_dropped_outputs() const;

private:
    enum class Safeguards { none, zeroing, loops, positions };  // Each includes those before it.
    using Stages = std::map<glsl::Stage, StageText>;

    void compile(const ProgramSettings& settings, bool prefers_vulkan);
    void compile_for_opengl(const ProgramSettings& settings);
    void compile_as_written(const ProgramSettings& settings, const std::string& version, bool for_vulkan);
    void check_vulkan_keys(const ShaderInputs& inputs) const;
    Failure with_location(const Failure& failure) const;
    gl::ProgramPtr finish(const Stages& stages, const FragmentEpilogue& epilogue, bool has_probes) const;
    gl::ProgramPtr compile_finished(Stages stages, const FragmentEpilogue& epilogue, Safeguards safeguards,
                                    bool has_probes) const;
    Failure probing_failure(const Failure& failure) const;

    gl::Device& device_;
    UserShaderState& state_;
    SourceLocation location_;
    std::map<glsl::Stage, ShaderText> written_;
    const ProgramSettings& settings_;
    std::string version_;  // For the stages that state none.
    bool is_vulkan_ = false;
    Stages stages_;  // With the default ones.
    std::shared_ptr<ShaderInterface> interface_;
    gl::LinkOptions link_;
    gl::ProgramPtr as_written_;
    std::vector<ColorOutput> outputs_;
    int clip_distances_ = 0;
    std::map<std::string, gl::ProgramPtr> finished_;
    mutable std::map<std::string, ProbedProgram> probed_;
};

}  // namespace tintype
