#include "render/user_shaders/hooks.hpp"

#include "glsl/zeroing.hpp"
#include "render/user_shaders/safeguards.hpp"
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
                     const ShaderResources& resources, ShaderInterface& interface, const StageEditor& edit) {
    gl::Device& device = resources.gpu.device();
    const ShaderText written = read_shader(source, inputs.include_paths, resources.files);
    const std::string version = "450 core";
    glsl::Text text = preprocessed(written.body.after(defines_text(inputs)), {version, kind.stage, false},
                                   driver_macros(device, version, kind.stage), kind.function, edit);
    if (std::ranges::count(glsl::find_declarations(text.text()), kind.function, &glsl::Declaration::name) == 0)
        throw bad_file(written.name,
                       fmt::format("a {0} hook must define void {0}({1})", kind.function, kind.parameter));
    interface.add_source(written.body.text());
    interface.add_stage(kind.stage, text.text());

    text.rewrite(glsl::with_zeroed_variables(text.text(), kind.function));
    std::string added(safeguard_declaration), ending;
    if (needs_loop_check(text.text(), device)) {
        added += loop_check_function;
        ending = "tintype_loops_cut();";
    }
    if (resources.state.checks_positions && kind.stage == glsl::Stage::vertex) {
        added += position_check_function;
        ending += "tintype_check_position(vec4(v.position, 1));";
    }
    if (ending.empty()) return text;
    text.rewrite(glsl::replace_word(text.text(), kind.function, "tintype_hook"));
    text.append(fmt::format("{}void {}({}) {{ tintype_hook({}); {} }}", added, kind.function, kind.parameter,
                            kind.parameter.back(), ending));
    return text;
}

}  // namespace

CompiledHooks add_hooks(ShaderOptions& options, const Hooks& hooks, const ShaderResources& resources) {
    const auto interface = std::make_shared<ShaderInterface>();
    Inspector* inspector = resources.state.inspector;
    ShaderOptions probed_options;
    ProbedProgram probed;
    const auto add = [&](const ShaderSource& source, Macro macro, const HookKind& kind) {
        if (source.empty()) return;
        const auto text = [&](ShaderInterface& declared, const StageEditor& edit) {
            return std::make_shared<glsl::Text>(hook_text(source, kind, hooks.inputs, resources, declared, edit));
        };
        options.define(macro).hook(kind.stage, text(*interface, {}));
        if (ShaderInterface unused; inspector != nullptr)
            probed_options.hook(kind.stage, text(unused, probe_adder(*inspector, probed)));
    };
    add(hooks.vertex, "VERTEX_HOOK", {glsl::Stage::vertex, "vertex", "inout Vertex v"});
    add(hooks.surface, "SURFACE_HOOK", {glsl::Stage::fragment, "surface", "inout Surface s"});
    if (inspector != nullptr) inspector->add_sites(probed.sites);
    UserInputs inputs(hooks.inputs, interface, ColorSpace::linear, resources);
    inputs.check_keys();
    return {std::move(inputs), interface->mentions("discard"), std::move(probed_options), std::move(probed)};
}

}  // namespace tintype
