#pragma once

#include "render/pipeline/source.hpp"

namespace tintype {

// What tintype appends to a user's fragment shader. The text must be valid in every GLSL version.
struct FragmentEpilogue {
    std::string declarations{};
    std::string statements{};  // They change `vec4 tintype_color` after the user's main() has run.
    bool is_tiled = false;     // If so, gl_FragCoord is offset by the uniform tintype_corner.
};

// A user's shader stages as a program. It is first compiled as written, so that errors refer to the user's own text.
// Then it is wrapped with an epilogue and compiled again.
class UserProgram {
public:
    // A missing vertex stage gets the default one. `versions` are tried in turn if no stage states one.
    // Throws bad input with the compiler's errors.
    UserProgram(std::map<gl::Stage, UserSource> stages, const ShaderInputs& inputs, gl::Device& device,
                const std::vector<Setting>& attributes = {}, std::vector<std::string> versions = {});

    const gl::Program& as_written() const { return *as_written_; }
    const gl::Program& finished(const FragmentEpilogue& epilogue = {});

    // The text of all stages that the user wrote.
    const std::string& text() const { return text_; }
    bool has(gl::Stage stage) const { return stages_.contains(stage); }

private:
    enum class Safeguards { none, zeroing, zeroing_and_loops };

    gl::ProgramText assemble(const std::string& fallback_version, const FragmentEpilogue* epilogue,
                             Safeguards safeguards) const;
    gl::GlslText wrap(gl::Stage stage, gl::GlslText body, const std::string& version, const FragmentEpilogue& epilogue,
                      bool checks_loops) const;
    void compile_as_written(const std::vector<std::string>& versions);

    std::map<gl::Stage, UserSource> stages_;
    const ShaderInputs& inputs_;
    gl::Device& device_;
    std::vector<Setting> attributes_;
    std::string text_;
    std::string version_;  // The GLSL version of the stages that state none.
    gl::ProgramPtr as_written_;
    std::map<std::string, gl::ProgramPtr> finished_;
};

}  // namespace tintype
