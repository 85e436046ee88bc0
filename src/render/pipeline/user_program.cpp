#include "render/pipeline/user_program.hpp"

#include "base/text.hpp"
#include "render/pipeline/default_vertex.hpp"
#include "render/pipeline/loop_check.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
namespace {

bool is_es(const std::string& version) {
    return version == "100" || version.ends_with(" es");
}

// The loop check needs a storage buffer, which these versions lack. The versions that replace them accept the same
// text.
std::string version_with_buffers(const std::string& version) {
    return version == "100" ? "130" : version == "300 es" ? "310 es" : version;
}

// ES drivers may compute `mediump` in 16 bits, as Mesa does. The desktop drivers that most shaders are written on do
// not.
std::string full_precision(const std::string& version) {
    std::string text = "#define mediump highp\n#define lowp highp\nprecision highp float;\nprecision highp int;\n";
    for (const char* sampler : {"2D", "Cube"}) text += fmt::format("precision highp sampler{};\n", sampler);
    if (version != "100" && version != "130")
        for (const char* sampler : {"3D", "2DArray", "2DShadow", "CubeShadow"})
            text += fmt::format("precision highp sampler{};\n", sampler);
    return text;
}

std::optional<gl::Variable> color_output(const gl::Program& program, const std::string& text) {
    std::optional<gl::Variable> first;
    for (const gl::Variable& output : program.outputs)
        if (!output.name.starts_with("gl_") && (!first || output.location < first->location)) first = output;
    if (first) return first;
    const bool is_indexed = gl::has_word(text, "gl_FragData") &&
                            std::ranges::count(program.outputs, "gl_FragColor", &gl::Variable::name) == 0;
    if (is_indexed || std::ranges::count(program.outputs, "gl_FragColor", &gl::Variable::name) > 0)
        return gl::Variable{.name = is_indexed ? "gl_FragData" : "gl_FragColor", .rows = 4, .is_array = is_indexed};
    return std::nullopt;
}

// Turns an output that is not a vec4 into a plain variable. Returns the declaration of the vec4 that replaces it.
std::string demote_output(std::string& text, const std::string& name) {
    std::string layout;
    for (const gl::Declaration& declaration : gl::find_declarations(text)) {
        if (declaration.name != name || !declaration.has("out")) continue;
        layout = declaration.layout;
        std::replace_if(
            text.begin() + std::ptrdiff_t(declaration.start), text.begin() + std::ptrdiff_t(declaration.type_start),
            [](char c) { return c != '\n'; }, ' ');
    }
    return layout + " out vec4 tintype_output;\n";
}

}  // namespace

UserProgram::UserProgram(std::map<gl::Stage, UserSource> stages, const ShaderInputs& inputs, gl::Device& device,
                         const std::vector<Setting>& attributes, std::vector<std::string> versions)
    : stages_(std::move(stages)), inputs_(inputs), device_(device), attributes_(attributes) {
    // A shader without #version gets one from its host program, so the usual ones are tried. The first accepts nearly
    // all desktop GLSL.
    for (const char* version : {"450 compatibility", "120", "100", "300 es"})
        if (std::ranges::count(versions, version) == 0) versions.emplace_back(version);
    for (auto& [stage, source] : stages_) {
        text_ += source.body.text();
        if (source.version.starts_with("460") && device.context().info().version < "4.6")
            source.version.replace(0, 3, "450");
        if (!source.version.empty()) versions.insert(versions.begin(), source.version);
    }
    const bool all_state_one =
        std::ranges::none_of(stages_, [](const auto& entry) { return entry.second.version.empty(); });
    if (all_state_one) versions = {stages_.begin()->second.version};
    if (!all_state_one && !inputs.glsl_version.empty())
        versions = {inputs.glsl_version == "300" ? "300 es" : inputs.glsl_version};
    compile_as_written(versions);
}

// If no version compiles, it reports the errors of the version that got furthest.
void UserProgram::compile_as_written(const std::vector<std::string>& versions) {
    std::optional<Failure> furthest;
    const auto progress = [](const Failure& failure) {
        const Diagnostic& first = failure.diagnostics().front();
        return first.message.starts_with("the shaders do not link") ? std::numeric_limits<int>::max()
                                                                    : first.where.line;
    };
    for (const std::string& version : versions) {
        try {
            as_written_ = device_.program(assemble(version, nullptr, Safeguards::none));
            version_ = version;
            return;
        } catch (const Failure& failure) {
            if (failure.status() != Status::bad_input) throw;
            if (!furthest || progress(failure) > progress(*furthest)) furthest = failure;
        }
    }
    // A link error has no line, so it is reported at the scene's key, with the names of the files.
    Diagnostics errors = furthest->diagnostics();
    for (Diagnostic& error : errors) {
        if (!error.where.file.empty()) continue;
        std::vector<std::string> files;
        files.reserve(stages_.size());
        for (const auto& [stage, source] : stages_) files.push_back(source.body.last_file());
        error = inputs_.location.error(
            join(files, ", ") + ": " + error.message,
            has(gl::Stage::vertex) || has(gl::Stage::compute)
                ? ""
                : R"(the default vertex shader gives a vec2 the uv, and goes by other inputs' names or by "attributes")");
    }
    throw Failure(Status::bad_input, std::move(errors));
}

const gl::Program& UserProgram::finished(const FragmentEpilogue& epilogue) {
    gl::ProgramPtr& program = finished_[epilogue.statements + (epilogue.is_tiled ? "tiled" : "")];
    // The scanner can misread a shader, such as one whose braces only macros balance. That is retried with fewer
    // rewrites.
    for (const Safeguards safeguards : {Safeguards::zeroing_and_loops, Safeguards::zeroing, Safeguards::none}) {
        try {
            if (!program) program = device_.program(assemble(version_, &epilogue, safeguards));
        } catch (const Failure& failure) {
            if (safeguards == Safeguards::none || failure.status() != Status::bad_input) throw;
        }
    }
    return *program;
}

gl::ProgramText UserProgram::assemble(const std::string& fallback_version, const FragmentEpilogue* epilogue,
                                      Safeguards safeguards) const {
    const bool checks_loops = safeguards == Safeguards::zeroing_and_loops && needs_loop_check(text_, device_);
    std::map<gl::Stage, UserSource> stages = stages_;
    if (!has(gl::Stage::vertex) && !has(gl::Stage::compute)) {
        const UserSource& next = stages_.begin()->second;
        UserSource& made = stages[gl::Stage::vertex];
        made.version = next.version;
        made.body.append(default_vertex_shader(next.version.empty() ? fallback_version : next.version, next.body.text(),
                                               attributes_));
    }
    gl::ProgramText texts;
    for (auto& [stage, source] : stages) {
        const std::string stated = source.version.empty() ? fallback_version : source.version;
        const std::string version = checks_loops ? version_with_buffers(stated) : stated;
        gl::GlslText& text = texts[stage];
        text.append("#version " + version + '\n' + defines_text(inputs_) +
                    (is_es(stated) ? full_precision(version) : ""));
        if (version != stated) {
            text.append("#define TINTYPE_ES 1");
            source.body.rewrite(gl::replace_word(gl::replace_word(source.body.text(), "GL_ES", "TINTYPE_ES"),
                                                 "__VERSION__", stated.substr(0, 3)));
        }
        if (safeguards != Safeguards::none) source.body.rewrite(gl::with_zeroed_variables(source.body.text()));
        text.append(epilogue == nullptr ? source.body
                                        : wrap(stage, source.body, version, *epilogue,
                                               checks_loops && needs_loop_check(source.body.text(), device_)));
    }
    return texts;
}

gl::GlslText UserProgram::wrap(gl::Stage stage, gl::GlslText body, const std::string& version,
                               const FragmentEpilogue& epilogue, bool checks_loops) const {
    const bool is_fragment = stage == gl::Stage::fragment;
    if (!is_fragment && !checks_loops) return body;
    std::string text = body.text();
    std::string before, after, ending;
    if (checks_loops) {
        before = "bool tintype_loops_cut();\n";
        if (is_fragment) text = gl::replace_word(text, "discard", "if (tintype_loops_cut()) {} else discard");
        after = fmt::format("{}{}\n", is_es(version) ? "" : "#extension GL_ARB_shader_storage_buffer_object : enable\n",
                            loop_check_function);
        ending = "tintype_loops_cut();\n";
    }
    if (is_fragment) {
        if (epilogue.is_tiled) {
            before += "uniform vec4 tintype_corner;\n";
            text = gl::replace_word(text, "gl_FragCoord", "(gl_FragCoord + tintype_corner)");
        }
        const std::optional<gl::Variable> output = color_output(*as_written_, text);
        std::string source = output ? output->name + (output->is_array ? "[0]" : "") : "vec4(0.0)";
        std::string target = output ? source : "gl_FragColor";
        if (output ? output->rows != 4 || output->kind != gl::Variable::Kind::floats : version >= "130") {
            after += demote_output(text, output ? output->name : "");
            target = "tintype_output";
            if (output)
                source = fmt::format("vec4({}{})", source,
                                     std::array{", 0.0, 0.0, 1.0", ", 0.0, 1.0", ", 1.0", ""}.at(output->rows - 1));
        }
        after += epilogue.declarations;
        ending +=
            fmt::format("vec4 tintype_color = {};\n{}\n{} = tintype_color;\n", source, epilogue.statements, target);
    }
    body.rewrite(gl::replace_word(text, "main", "tintype_main"));
    gl::GlslText wrapped;
    wrapped.append(before);
    wrapped.append(body);
    wrapped.append(after + "\nvoid main() {\ntintype_main();\n" + ending + '}');
    return wrapped;
}

}  // namespace tintype
