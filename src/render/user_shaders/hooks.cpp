#include "render/user_shaders/hooks.hpp"

#include "glsl/zeroing.hpp"
#include "render/user_shaders/loop_check.hpp"
#include "render/user_shaders/source.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
namespace {

struct HookKind {
    glsl::Stage stage;
    const char* function;
    std::string_view parameter;
};

glsl::Text hook_text(const ShaderSource& source, const HookKind& kind, const ShaderInputs& inputs,
                     const ShaderResources& resources, ShaderInterface& interface) {
    gl::Device& device = resources.gpu.device();
    const ShaderText written = read_shader(source, inputs.include_paths, resources.files);
    glsl::Text text = preprocess_for(device, with_defines(written.body, inputs), "450 core", kind.stage);
    if (std::ranges::count(glsl::find_declarations(text.text()), kind.function, &glsl::Declaration::name) == 0)
        throw bad_file(written.name,
                       fmt::format("a {0} hook must define void {0}({1})", kind.function, kind.parameter));
    interface.add_source(written.body.text());
    interface.add_stage(kind.stage, text.text());

    text.rewrite(glsl::with_zeroed_variables(text.text(), kind.function));
    if (!needs_loop_check(text.text(), device)) return text;
    text.rewrite(glsl::replace_word(text.text(), kind.function, "tintype_hook"));
    text.append(fmt::format("{}\nvoid {}({}) {{ tintype_hook({}); tintype_loops_cut(); }}", loop_check_function,
                            kind.function, kind.parameter, kind.parameter.back()));
    return text;
}

}  // namespace

UserInputs add_hooks(ShaderOptions& options, const Hooks& hooks, const ShaderResources& resources) {
    const auto interface = std::make_shared<ShaderInterface>();
    const auto add = [&](const ShaderSource& source, Macro macro, const HookKind& kind) {
        if (source.empty()) return;
        options.define(macro).hook(
            kind.stage, std::make_shared<glsl::Text>(hook_text(source, kind, hooks.inputs, resources, *interface)));
    };
    add(hooks.vertex, "VERTEX_HOOK", {glsl::Stage::vertex, "vertex", "inout Vertex v"});
    add(hooks.surface, "SURFACE_HOOK", {glsl::Stage::fragment, "surface", "inout Surface s"});
    UserInputs inputs(hooks.inputs, interface, ColorSpace::linear, resources);
    inputs.check_keys();
    return inputs;
}

}  // namespace tintype
