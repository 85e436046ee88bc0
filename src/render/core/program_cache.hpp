#pragma once

#include "gl/device.hpp"
#include "render/core/shader_options.hpp"

#include <unordered_map>

namespace tintype {

using StageFiles = std::map<gl::Stage, std::string>;  // Paths below shaders/.

// Put before a name that a user's hook declares, if a built-in shader declares it too.
constexpr std::string_view renamed_prefix = "users_";

// Assembles programs from the built-in shaders and their options, and keeps them for one job.
class ProgramCache {
public:
    const gl::Program& get(gl::Device& device, const StageFiles& files, const ShaderOptionList& all_options,
                           const gl::LinkOptions& link);

private:
    static glsl::Text assemble(gl::Stage stage, const std::string& file, const ShaderOptionList& all_options);

    std::unordered_map<std::string, gl::ProgramPtr> programs_;
};

}  // namespace tintype
