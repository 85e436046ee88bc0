#include "render/user_shaders/user_program.hpp"

#include "base/text.hpp"
#include "base/vectors.hpp"
#include "glsl/vulkan.hpp"
#include "glsl/zeroing.hpp"
#include "render/user_shaders/default_vertex.hpp"
#include "render/user_shaders/safeguards.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace tintype {
namespace {

using glsl::Stage;

// A shader without #version gets one from its host program, so the usual ones are tried. The first accepts nearly all
// desktop GLSL.
std::vector<std::string> versions_to_try(const std::map<Stage, ShaderText>& stages, const ShaderInputs& inputs) {
    std::vector<std::string> stated;
    for (const auto& [stage, text] : stages)
        if (!text.version.empty()) stated.insert(stated.begin(), text.version);
    if (stated.size() == stages.size()) return {stated.back()};
    std::vector<std::string> versions = inputs.glsl_versions;
    std::ranges::replace(versions, std::string("300"), std::string("300 es"));
    if (!versions.empty()) return versions;
    stated.insert(stated.end(), {"450 compatibility", "120", "100", "300 es"});
    return stated;
}

// Outputs that state no location get theirs in the order of their declarations.
std::map<std::string, int> default_output_locations(std::string_view fragment) {
    std::map<std::string, int> locations;
    for (const glsl::Declaration& declaration : glsl::find_declarations(fragment)) {
        if (!declaration.has("out") || declaration.is_function || declaration.name.starts_with("gl_")) continue;
        if (glsl::has_word(declaration.layout, "location")) return {};
        locations.try_emplace(declaration.name, int(locations.size()));
    }
    return locations.size() > 1 ? locations : std::map<std::string, int>();
}

std::vector<ColorOutput> color_outputs(const gl::Program& program, std::string_view fragment) {
    std::vector<ColorOutput> outputs;
    for (const gl::Variable& output : program.outputs) {
        if (output.name.starts_with("gl_") || glsl::count_word(fragment, output.name) < 2) continue;
        const gl::TexelKind kind = output.kind == gl::Variable::Kind::ints    ? gl::TexelKind::signed_integer
                                   : output.kind == gl::Variable::Kind::uints ? gl::TexelKind::unsigned_integer
                                                                              : gl::TexelKind::real;
        for (int i = 0; i < output.count; ++i)
            outputs.push_back({output.name + (output.is_array ? fmt::format("[{}]", i) : ""), output.location + i, kind,
                               output.rows});
    }
    std::ranges::stable_sort(outputs, {}, &ColorOutput::location);
    if (!outputs.empty()) return outputs;
    for (const int index : glsl::indices_of(fragment, "gl_FragData"))
        outputs.push_back({fmt::format("gl_FragData[{}]", std::max(index, 0)), index});
    if (outputs.empty() && glsl::has_word(fragment, "gl_FragColor")) outputs.push_back({"gl_FragColor", -1});
    return outputs;
}

std::string key_of(const FragmentEpilogue& epilogue) {
    return fmt::format("{} {} {}", epilogue.moves_frag_coord, epilogue.negates_dfdy, epilogue.statements);
}

int clip_distances_written(std::string_view text) {
    constexpr int all = 8;
    const std::vector<int> indices = glsl::indices_of(text, "gl_ClipDistance");
    return indices.empty() ? 0 : indices.front() < 0 ? all : indices.back() + 1;
}

}  // namespace

UserProgram::UserProgram(const ProgramSettings& settings, const ShaderResources& resources, const Options& options)
    : device_(resources.gpu.device()), state_(resources.state), location_(settings.inputs.location),
      settings_(settings), link_{.captured = options.captured} {
    for (std::size_t i = 0; i < settings.stages.size(); ++i)
        if (!settings.stages.at(i).empty())
            written_[Stage(i)] = read_shader(settings.stages.at(i), settings.inputs.include_paths, resources.files);
    if (const auto failure = bad_input_of([&] { compile(settings, options.prefers_vulkan); }))
        throw with_location(*failure);
    check_vulkan_keys(settings.inputs);
    outputs_ = color_outputs(*as_written_, interface_->text_of(Stage::fragment));
    clip_distances_ = clip_distances_written(interface_->text());
}

void UserProgram::compile(const ProgramSettings& settings, bool prefers_vulkan) {
    const ShaderInputs& inputs = settings.inputs;
    const auto for_vulkan = [&] {
        compile_as_written(settings, inputs.glsl_versions.empty() ? "450" : inputs.glsl_versions[0], true);
    };
    const bool has_spirv =
        std::ranges::any_of(written_, [](const auto& entry) { return entry.second.spirv.has_value(); });
    if (has_spirv && inputs.api == ShaderApi::opengl)
        location_.fail("SPIR-V always follows Vulkan's conventions", R"(remove "api")");
    if (has_spirv || inputs.api == ShaderApi::vulkan) return for_vulkan();
    if (inputs.api == ShaderApi::opengl) return compile_for_opengl(settings);

    const bool may_be_vulkan =
        std::ranges::all_of(written_, [](const auto& entry) { return entry.second.version >= "310"; });
    if (prefers_vulkan && may_be_vulkan && !bad_input_of(for_vulkan)) return;
    const std::optional<Failure> failure = bad_input_of([&] { compile_for_opengl(settings); });
    if (glsl::uses_vulkan(interface_->text())) return for_vulkan();
    // Vulkan also allows what no word gives away, such as one block with other members in each stage.
    if (failure && (!may_be_vulkan || bad_input_of(for_vulkan))) throw Failure(*failure);
}

// If no version compiles, it reports the errors of the version that got furthest.
void UserProgram::compile_for_opengl(const ProgramSettings& settings) {
    std::optional<Failure> furthest;
    const auto progress = [](const Failure& failure) {
        const Diagnostic& first = failure.diagnostics().front();
        return first.message.starts_with("the shaders do not link") ? std::numeric_limits<int>::max()
                                                                    : first.where.line;
    };
    for (const std::string& version : versions_to_try(written_, settings.inputs)) {
        const std::optional<Failure> failure = bad_input_of([&] { compile_as_written(settings, version, false); });
        if (!failure) return;
        if (!furthest || progress(*failure) > progress(*furthest)) furthest = failure;
    }
    throw Failure(*furthest);
}

void UserProgram::compile_as_written(const ProgramSettings& settings, const std::string& version, bool for_vulkan) {
    interface_ = std::make_shared<ShaderInterface>();
    stages_.clear();
    for (const auto& [stage, text] : written_)
        stages_[stage] =
            (for_vulkan ? vulkan_stage : opengl_stage)({text, stage, version, settings.inputs}, device_, *interface_);
    version_ = version;
    is_vulkan_ = for_vulkan;
    const StageText& first = stages_.begin()->second;
    if (!has(Stage::compute) && !has(Stage::fragment)) {
        stages_[Stage::fragment].version = first.version;
        stages_[Stage::fragment].body.append("void main() {}");
    }
    if (!has(Stage::compute) && !has(Stage::vertex)) {
        StageText made{first.version};
        made.body.append(default_vertex_shader(first.version, first.body.text(), settings.attributes));
        stages_[Stage::vertex] = std::move(made);
    }
    link_.output_locations = default_output_locations(interface_->text_of(Stage::fragment));
    gl::ProgramText texts;
    for (const auto& [stage, text] : stages_) texts[stage] = assembled(text);
    as_written_ = device_.program(texts, link_);
}

void UserProgram::check_vulkan_keys(const ShaderInputs& inputs) const {
    const std::set<std::string>& known = interface_->constants();
    for (const Setting& constant : inputs.constants)
        if (!known.contains(constant.key) && inputs.unused == Unused::error)
            constant.location.fail("the shader has no specialisation constant " + in_quotes(constant.key),
                                   suggest(constant.key, {known.begin(), known.end()}));
}

bool UserProgram::chooses_layer() const {
    return glsl::count_word(interface_->text(), "gl_Layer") >
           glsl::count_word(interface_->text_of(Stage::fragment), "gl_Layer");
}

// A link error has no line, so it is reported at the scene's key, with the names of the files.
Failure UserProgram::with_location(const Failure& failure) const {
    Diagnostics errors = failure.diagnostics();
    for (const auto& [stage, text] : written_)
        if (errors[0].where.file.empty() && !text.spirv && !glsl::has_word(text.body.text(), "main"))
            return bad_file(
                text.name, "the shader has no main()",
                "to test a library, #include it from a shader; `tintype check` compiles a .glsl file alone");
    for (Diagnostic& error : errors) {
        if (!error.where.file.empty()) continue;
        const auto files = vector_of(written_, [](const auto& entry) { return entry.second.name; });
        error = location_.error(
            join(files, ", ") + ": " + error.message,
            has(Stage::vertex) || has(Stage::compute)
                ? ""
                : R"(the default vertex shader gives a vec2 the uv, and goes by other inputs' names or by "attributes")");
    }
    return {Status::bad_input, std::move(errors)};
}

const gl::Program& UserProgram::finished(const FragmentEpilogue& epilogue) {
    gl::ProgramPtr& program = finished_[key_of(epilogue)];
    if (!program) program = finish(stages_, epilogue, false);
    return *program;
}

const gl::Program& UserProgram::capturing_positions() {
    gl::ProgramPtr& program = finished_["positions"];
    if (program) return *program;
    std::vector<std::string> captured = std::exchange(link_.captured, {"gl_Position"});
    program = finish(stages_, {}, false);
    link_.captured = std::move(captured);
    return *program;
}

const ProbedProgram& UserProgram::probed(const FragmentEpilogue& epilogue) const {
    const glsl::ProbePlan& plan = state_.inspector->plan;
    std::string key = key_of(epilogue) + std::to_string(int(plan.mode));
    for (const glsl::Site& operation : plan.operations)
        key += fmt::format(" {} {} {}", int(operation.stage), operation.first, operation.last);
    if (const auto known = probed_.find(key); known != probed_.end()) return known->second;
    ProbedProgram probed{.counts_y_down = conventions().is_top_down,
                         .has_side_effects =
                             is_vulkan() && (!as_written_->storage_blocks.empty() || mentions("imageStore")),
                         .is_layered = chooses_layer()};
    for (const auto& [stage, text] : written_)
        if (text.spirv) probed.spirv_files[stage] = text.name;
    const auto failure = bad_input_of([&] {
        Stages stages = stages_;
        ShaderInterface unused;
        for (const auto& [stage, text] : written_)
            stages[stage] = (is_vulkan() ? vulkan_stage : opengl_stage)(
                {text, stage, version_, settings_.inputs, probe_adder(*state_.inspector, probed)}, device_, unused);
        if (!probed.sites.empty()) probed.program = finish(stages, epilogue, true);
    });
    if (failure) throw probing_failure(*failure);
    state_.inspector->add_sites(probed.sites);
    return probed_[key] = std::move(probed);
}

// The program compiles without its probes, so the fault is a watched expression's, or else tintype's.
Failure UserProgram::probing_failure(const Failure& failure) const {
    Diagnostic error = failure.diagnostics().front();
    for (const glsl::Watch& watch : state_.inspector->plan.watches) {
        if (!watch.files.contains(error.where.file)) continue;
        error.message = "cannot show " + in_quotes(watch.expression) + ": " + error.message;
        error.hint = watch.scope;
        error.where.column = 0;
        return bad_input(error);
    }
    if (!error.message.starts_with("tintype"))
        error.message = "tintype cannot look inside this shader: " + error.message;
    return bad_input(error);
}

std::vector<gl::Variable> UserProgram::attributes() const {
    std::vector<gl::Variable> all = as_written_->attributes;
    if (state_.inspector == nullptr || !probed().program) return all;
    for (const gl::Variable& attribute : probed().program->attributes)
        if (std::ranges::count(all, attribute.name, &gl::Variable::name) == 0) all.push_back(attribute);
    return all;
}

// A safeguard may not compile: its storage block may be one too many, for one.
gl::ProgramPtr UserProgram::finish(const Stages& stages, const FragmentEpilogue& epilogue, bool has_probes) const {
    using enum Safeguards;
    std::optional<Failure> first_failure;
    for (const Safeguards safeguards : {positions, loops, zeroing, none}) {
        if (safeguards == positions && !state_.checks_positions) continue;
        gl::ProgramPtr program;
        const auto failure =
            bad_input_of([&] { program = compile_finished(stages, epilogue, safeguards, has_probes); });
        if (!first_failure) first_failure = failure;
        if (failure) continue;
        if (first_failure)
            state_.warn(location_.warning(
                safeguards == loops
                    ? "tintype cannot check that this shader's positions are finite"
                    : fmt::format("tintype cannot {}check that the driver runs this shader's loops to their end",
                                  safeguards == none ? "start the variables at zero, or " : ""),
                "with that code added, the compiler says: " + first_failure->diagnostics()[0].message));
        return program;
    }
    throw with_location(*first_failure);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): It is changed through structured bindings.
gl::ProgramPtr UserProgram::compile_finished(Stages stages, const FragmentEpilogue& epilogue, Safeguards safeguards,
                                             bool has_probes) const {
    const auto checks_loops = [&](const StageText& text) {
        return safeguards >= Safeguards::loops && needs_loop_check(text.body.text(), device_);
    };
    const auto checks_position = [&](Stage stage) {
        return safeguards == Safeguards::positions && stage != Stage::tess_control &&
               glsl::has_word(interface_->text_of(stage), "gl_Position");
    };
    bool needs_storage = has_probes;
    for (auto& [stage, text] : stages) {
        // SPIRV-Cross has zeroed the variables of its own text.
        if (safeguards != Safeguards::none && !is_vulkan())
            text.body.rewrite(glsl::with_zeroed_variables(text.body.text()));
        needs_storage = needs_storage || checks_loops(text) || checks_position(stage);
    }
    gl::LinkOptions link = link_;
    gl::ProgramText texts;
    for (auto& [stage, text] : stages) {
        if (needs_storage) raise_version_for_storage(text);
        add_safeguards(text, stage, checks_loops(text), checks_position(stage));
        if (stage == Stage::fragment) wrap_fragment(text, outputs_, epilogue, link);
        texts[stage] = assembled(text);
    }
    return device_.program(texts, link);
}

void UserProgram::warn_about_dropped_outputs() const {
    for (const ColorOutput& output : outputs_)
        if (output.location > std::max(outputs_[0].location, 0))
            state_.warn(
                location_.warning("nothing receives the output " + in_quotes(output.name) + ", so it is dropped",
                                  R"(only "passes" can have several outputs; see docs/passes.md)"));
}

}  // namespace tintype
