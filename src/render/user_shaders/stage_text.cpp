#include "render/user_shaders/stage_text.hpp"

#include "glsl/defined_results.hpp"
#include "glsl/vulkan.hpp"
#include "glsl/zeroing.hpp"
#include "render/user_shaders/safeguards.hpp"
#include "render/user_shaders/source.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
namespace {

// ES drivers may compute `mediump` in 16 bits, as Mesa does. The desktop drivers that most shaders are written on do
// not.
std::string full_precision(const std::string& version) {
    std::string text = "precision highp float;\nprecision highp int;\n";
    for (const char* sampler : {"2D", "Cube"}) text += fmt::format("precision highp sampler{};\n", sampler);
    if (version != "100")
        for (const char* sampler : {"3D", "2DArray", "2DShadow", "CubeShadow"})
            text += fmt::format("precision highp sampler{};\n", sampler);
    return text;
}

StageText split_extensions(glsl::Text text, std::string version, bool only_from_files) {
    glsl::Text extensions = text.take_directives("extension", only_from_files);
    return {std::move(version), std::move(extensions), std::move(text)};
}

void replace_in(glsl::Text& text, std::string_view word, std::string_view replacement) {
    text.rewrite(glsl::replace_word(text.text(), word, replacement));
}

std::map<std::string, double> constant_values(const ShaderInputs& inputs) {
    std::map<std::string, double> values;
    for (const auto& [key, value, location] : inputs.constants) {
        if (value.number() == nullptr && value.boolean() == nullptr) location.fail("expected a number, true or false");
        values[key] = value.number() != nullptr ? *value.number() : *value.boolean() ? 1 : 0;
    }
    return values;
}

// Turns an output into a plain variable, and returns its layout.
std::string demote_output(glsl::Text& body, const std::vector<glsl::Declaration>& declarations,
                          const std::string& name) {
    std::string layout, text = body.text();
    for (const glsl::Declaration& declaration : declarations) {
        if (declaration.name != name || !declaration.has("out")) continue;
        layout = declaration.layout;
        std::replace_if(
            text.begin() + std::ptrdiff_t(declaration.start), text.begin() + std::ptrdiff_t(declaration.type_start),
            [](char c) { return c != '\n'; }, ' ');
    }
    body.rewrite(std::move(text));
    return layout;
}

}  // namespace

StageText opengl_stage(const StageSource& source, gl::Device& device, ShaderInterface& interface) {
    const auto& [written, stage, version, inputs, edit] = source;
    std::string own = written.version.empty() ? version : written.version;
    if (own.starts_with("460") && device.context().info().version < "4.6") own.replace(0, 3, "450");
    glsl::Text text = preprocessed(written.body.after(defines_text(inputs)), {own, stage, false},
                                   driver_macros(device, own, stage), "main", edit);
    if (stage == glsl::Stage::fragment && !interface.text_of(glsl::Stage::vertex).empty())
        text.rewrite(glsl::without_unwritten_inputs(text.text(), interface.text()));
    interface.add_source(written.body.text());
    interface.add_stage(stage, text.text());
    if (glsl::is_es(own))
        for (const char* precision : {"mediump", "lowp"}) replace_in(text, precision, "highp");
    return split_extensions(std::move(text), own, true);  // Those of probes stay after the user's code.
}

StageText vulkan_stage(const StageSource& source, gl::Device& device, ShaderInterface& interface) {
    const auto& [written, stage, version, inputs, edit] = source;
    const std::string own = written.version.empty() ? version : written.version;
    interface.add_source(written.body.text());
    const glsl::Translation translation = glsl::translate_spirv(
        written.spirv
            ? glsl::read_spirv(written.spirv->bytes, written.name)
            : glsl::compile_to_spirv(preprocessed(written.body.after("#define VULKAN 100\n" + defines_text(inputs)),
                                                  {own, stage, true}, glsl::is_vulkan_compiler_macro, "main", edit),
                                     own, stage),
        stage, constant_values(inputs), written.name);
    glsl::Text text;
    text.append(translation.glsl);
    text = glsl::preprocess(std::move(text), "450", driver_macros(device, "450", stage));
    interface.add_translation(translation);
    interface.add_stage(stage, text.text());
    text.rewrite(glsl::with_defined_results(text.text()));
    return split_extensions(std::move(text), "450", false);
}

void wrap_fragment(StageText& text, const std::vector<ColorOutput>& outputs, const FragmentEpilogue& epilogue,
                   gl::LinkOptions& link) {
    const std::vector<glsl::Declaration> declarations = glsl::find_declarations(text.body.text());
    std::string added, ending;
    const bool has_statements = !epilogue.statements.empty();
    if (outputs.empty()) {  // The driver would leave the colour undefined.
        for (const glsl::Declaration& unused : declarations)
            if (unused.has("out") && !unused.name.starts_with("gl_"))
                demote_output(text.body, declarations, unused.name);
        const bool is_old = text.version < "130";
        added = is_old ? "" : "out vec4 tintype_output;\n";
        ending = fmt::format("vec4 tintype_color = vec4(0.0);\n{}\n{} = tintype_color;\n", epilogue.statements,
                             is_old ? "gl_FragColor" : "tintype_output");
    }
    for (const ColorOutput& output : outputs) {
        const bool is_changed = has_statements && &output == outputs.data();
        const char* type = is_changed || output.kind == gl::TexelKind::real ? "vec4"
                           : output.kind == gl::TexelKind::signed_integer   ? "ivec4"
                                                                            : "uvec4";
        const std::string value = fmt::format("{}({}{})", type, output.name,
                                              std::array{", 0, 0, 1", ", 0, 1", ", 1", ""}.at(output.components - 1));
        std::string target = output.name;
        const bool is_replaced = (output.components < 4 || (is_changed && output.kind != gl::TexelKind::real)) &&
                                 (is_changed || !output.name.ends_with(']'));
        if (is_replaced) {
            target = fmt::format("tintype_output{}", &output - outputs.data());
            added += fmt::format("{} out {} {};\n",
                                 demote_output(text.body, declarations, without_indices(output.name)), type, target);
            link.output_locations[target] = output.location;
        }
        if (is_changed)
            ending +=
                fmt::format("vec4 tintype_color = {};\n{}\n{} = tintype_color;\n", value, epilogue.statements, target);
        else if (is_replaced)
            ending += fmt::format("{} = {};\n", target, value);
    }
    if (epilogue.negates_dfdy)
        for (const std::string name : {"dFdy", "dFdyFine", "dFdyCoarse"}) replace_in(text.body, name, " -" + name);
    if (epilogue.moves_frag_coord) {
        replace_in(text.body, "gl_FragCoord", "(gl_FragCoord * tintype_frag_scale + tintype_corner)");
        text.body = text.body.after("uniform vec4 tintype_frag_scale, tintype_corner;");
    }
    if (ending.empty()) return;
    replace_in(text.body, "main", "tintype_main");
    text.body.append(added + epilogue.declarations + "\nvoid main() {\ntintype_main();\n" + ending + '}');
}

void add_safeguards(StageText& text, glsl::Stage stage, bool checks_loops, bool checks_position) {
    text.body.rewrite(glsl::with_zeroed_outputs(text.body.text(), stage));
    if (!checks_loops && !checks_position) return;
    std::string added, ending;
    if (!glsl::is_es(text.version))
        added =
            "#extension GL_ARB_shader_storage_buffer_object : enable\n#extension GL_ARB_shader_bit_encoding : enable\n";
    added += safeguard_declaration;
    if (checks_loops) {
        if (stage == glsl::Stage::fragment)
            replace_in(text.body, "discard", "if (tintype_loops_cut()) {} else discard");
        text.body = text.body.after("bool tintype_loops_cut();");
        added += loop_check_function;
        ending = "tintype_loops_cut();";
    }
    if (checks_position) added += position_check_function;
    if (checks_position && stage == glsl::Stage::geometry) {
        replace_in(text.body, "EmitVertex", "tintype_emit_vertex");
        text.body = text.body.after("void tintype_emit_vertex();");
        added += "void tintype_emit_vertex() { tintype_check_position(gl_Position); EmitVertex(); }\n";
    } else if (checks_position) {
        ending += "tintype_check_position(gl_Position);";
    }
    if (stage == glsl::Stage::tess_control && glsl::has_word(text.body.text(), "barrier")) {
        // This stage may call barrier() only in main() itself.
        std::string code = text.body.text();
        const glsl::Tokens tokens(text.body.text());
        for (std::size_t i = 0; i < tokens.size(); ++i)
            if (const std::size_t body = tokens.after(i + 1); tokens[i] == "main" && tokens[body] == "{")
                code.insert(tokens.start(tokens.after(body) - 1), ending);
        text.body.rewrite(std::move(code));
    } else {
        replace_in(text.body, "main", "tintype_unguarded_main");
        added += "void main() { tintype_unguarded_main(); " + ending + " }";
    }
    // The extensions make keywords of some names, so they come after the user's code.
    text.body.append(added);
}

// The versions that replace these accept the same text.
void raise_version_for_storage(StageText& text) {
    if (text.version == "300 es") text.version = "310 es";
    if (text.version != "100") return;
    text.version = "130";
    text.extensions = {};  // WebGL's are all part of this version.
    for (const auto& [old_name, name] : {std::pair{"texture2DLodEXT", "textureLod"},
                                         {"textureCubeLodEXT", "textureLod"},
                                         {"texture2DGradEXT", "textureGrad"},
                                         {"textureCubeGradEXT", "textureGrad"},
                                         {"gl_FragDepthEXT", "gl_FragDepth"}})
        replace_in(text.body, old_name, name);
}

glsl::Text assembled(const StageText& text) {
    glsl::Text whole = text.extensions.after("#version " + text.version);
    if (glsl::is_es(text.version)) whole.append(full_precision(text.version));
    whole.append(glsl::defining_functions(text.body.text(), text.version));
    whole.append(text.body);
    return whole;
}

}  // namespace tintype
