#pragma once

#include "gl/bindings.hpp"
#include "gl/device.hpp"

#include <unordered_map>

namespace tintype {

// One concern's share of a program, such as a material's or the fog's: what it adds to the text, and its uniforms.
class ShaderOptions {
public:
    ShaderOptions& define(std::string_view name, std::string_view value = {});
    ShaderOptions& define(std::string_view name, int value) { return define(name, std::to_string(value)); }
    ShaderOptions& define_if(bool condition, std::string_view name) { return condition ? define(name) : *this; }

    // Adds to the text that shaders get with #include "generated/SLOT".
    ShaderOptions& generate(const std::string& slot, std::string_view text);
    ShaderOptions& include(const std::string& slot, std::string_view file);

    // A user's functions, which come last in that stage's text.
    ShaderOptions& hook(gl::Stage stage, std::shared_ptr<const gl::GlslText> text);

    template <class... Value>
    ShaderOptions& set(std::string name, const Value&... value) {
        bindings.set(std::move(name), value...);
        return *this;
    }

    gl::Bindings bindings;

private:
    friend class ProgramCache;

    std::string defines_;
    std::map<std::string, std::string> generated_;
    std::map<gl::Stage, std::shared_ptr<const gl::GlslText>> hooks_;
};

using ShaderOptionList = std::vector<const ShaderOptions*>;
using StageFiles = std::map<gl::Stage, std::string>;  // Paths below shaders/.

std::vector<const gl::Bindings*> bindings_of(const ShaderOptionList& all_options);

// What a user's name becomes in a hook when a built-in shader has it too.
constexpr std::string_view renamed_prefix = "users_";

// Assembles programs from built-in shaders and recipes, and keeps those of one job.
class ProgramCache {
public:
    const gl::Program& get(gl::Device& device, const StageFiles& files, const ShaderOptionList& all_options);

private:
    static gl::GlslText assemble(gl::Stage stage, const std::string& file, const ShaderOptionList& all_options);

    std::unordered_map<std::string, gl::ProgramPtr> programs_;
};

}  // namespace tintype
