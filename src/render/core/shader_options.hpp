#pragma once

#include "gl/bindings.hpp"
#include "gl/program.hpp"
#include "render/core/shader_contract.hpp"

namespace tintype {

// What one feature, such as a material, a view or the fog, adds to a program: macros, generated text and uniforms.
class ShaderOptions {
public:
    ShaderOptions& define(Macro macro, std::string_view value = {}) { return alias(macro.name(), value); }
    ShaderOptions& define(Macro macro, int value) { return define(macro, std::to_string(value)); }
    ShaderOptions& define_if(bool condition, Macro macro) { return condition ? define(macro) : *this; }

    // Makes a name stand for other text. It is for names that are computed, so only the shaders' uses are checked.
    ShaderOptions& alias(std::string_view name, std::string_view text);

    // Appends to the text that shaders get with #include "generated/NAME".
    ShaderOptions& generate(GeneratedFile generated, std::string_view text);
    ShaderOptions& include(GeneratedFile generated, std::string_view file);

    // A user's functions, which are appended to that stage. If several options have some, the first wins.
    ShaderOptions& hook(gl::Stage stage, std::shared_ptr<const glsl::Text> text);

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
    std::map<gl::Stage, std::shared_ptr<const glsl::Text>> hooks_;
    std::string hook_hashes_;
};

// The options of one draw. If several set a uniform, the first wins.
using ShaderOptionList = std::vector<const ShaderOptions*>;

std::vector<const gl::Bindings*> bindings_of(const ShaderOptionList& all_options);

}  // namespace tintype
