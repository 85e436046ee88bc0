#pragma once

#include "gl/bindings.hpp"
#include "gl/device.hpp"

#include <unordered_map>

namespace tintype {

// One concern's share of a program, such as a material's or the fog's: what it adds to the text, and its uniforms.
class Recipe {
public:
    Recipe& define(std::string_view name, std::string_view value = {});
    Recipe& define(std::string_view name, int value) { return define(name, std::to_string(value)); }
    Recipe& define_if(bool condition, std::string_view name) { return condition ? define(name) : *this; }

    // Adds to the text that shaders get with #include "generated/SLOT".
    Recipe& generate(const std::string& slot, std::string_view text);
    Recipe& include(const std::string& slot, std::string_view file);

    // A user's functions, which come last in that stage's text.
    Recipe& hook(gl::Stage stage, std::shared_ptr<const gl::GlslText> text);

    template <class... Value>
    Recipe& set(std::string name, const Value&... value) {
        bindings.set(std::move(name), value...);
        return *this;
    }

    gl::Bindings bindings;

private:
    friend class ProgramShelf;

    std::string defines_;
    std::map<std::string, std::string> generated_;
    std::map<gl::Stage, std::shared_ptr<const gl::GlslText>> hooks_;
};

using Recipes = std::vector<const Recipe*>;
using StageFiles = std::map<gl::Stage, std::string>;  // Paths below shaders/.

std::vector<const gl::Bindings*> bindings_of(const Recipes& recipes);

// What a user's name becomes in a hook when a built-in shader has it too.
constexpr std::string_view renamed_prefix = "users_";

// Assembles programs from built-in shaders and recipes, and keeps those of one job.
class ProgramShelf {
public:
    const gl::Program& get(gl::Device& device, const StageFiles& files, const Recipes& recipes);

private:
    static gl::GlslText assemble(gl::Stage stage, const std::string& file, const Recipes& recipes);

    std::unordered_map<std::string, gl::ProgramPtr> programs_;
};

}  // namespace tintype
