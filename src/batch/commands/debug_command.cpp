#include "batch/commands/debug_command.hpp"

#include "base/text.hpp"
#include "batch/debug/non_finite_search.hpp"
#include "batch/debug/trace_difference.hpp"
#include "batch/debug/trace_text.hpp"
#include "batch/outputs/output_targets.hpp"
#include "image/exr.hpp"
#include "image/mark.hpp"
#include "image/png.hpp"
#include "render/debug/value_imager.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace tintype {
namespace {

constexpr int traced_runs = 100, printed_runs = 1000;  // Of each statement.

std::string spirv_names(const Inspector& inspector) {
    return join({inspector.spirv_files.begin(), inspector.spirv_files.end()}, ", ");
}

Diagnostic spirv_error(const Inspector& inspector, const char* verb) {
    return {.where = {spirv_names(inspector)},
            .message = fmt::format("SPIR-V cannot be {}, because it has no source", verb),
            .hint = "give the GLSL that it was compiled from"};
}

// Throws unless some stage has taken each watch.
void check_watches(const Inspector& inspector, const char* hint_for_other_stage) {
    for (const glsl::Watch& watch : inspector.plan.watches) {
        if (!watch.stages.empty()) continue;
        if (watch.refusal) throw bad_input(*watch.refusal);
        std::vector<std::string> names;
        for (const auto& [name, file] : inspector.files) {
            if (watch.names(name)) throw bad_file(name, "the file is of another stage", hint_for_other_stage);
            if (!name.starts_with("<tintype>") && !name.ends_with(')')) names.push_back(name);
        }
        const auto is_named = [&](const std::string& name) { return watch.names(name); };
        if (!inspector.spirv_files.empty() && (names.empty() || std::ranges::any_of(inspector.spirv_files, is_named)))
            throw bad_input(spirv_error(inspector, "traced"));
        throw bad_usage("no shader of the scene has GLSL from the file " + in_quotes(watch.file),
                        names.empty() ? "" : "its files are " + join(names, ", "));
    }
}

// Throws unless some call has been of the chosen pass, face, layer and level.
void check_pass(const Inspector& inspector) {
    const Focus& focus = inspector.focus;
    if (!focus.pass.empty() && !inspector.passes.contains(focus.pass))
        throw bad_usage("no pass named " + in_quotes(focus.pass) + " runs a shader of yours",
                        suggest(focus.pass, {inspector.passes.begin(), inspector.passes.end()}));
    if (inspector.passes.empty()) throw bad_usage("no shader of yours runs, because nothing that has one is drawn");
    if (inspector.has_seen_part) return;
    std::vector<std::string> chosen;
    std::string hint;
    for (int i = 0; i < 3; ++i) {
        const char* name = target_part_names.at(i);
        if (focus.part[i] >= 0) chosen.push_back(fmt::format("{} {}", name, focus.part[i]));
        if (focus.part[i] >= inspector.part_counts[i])
            hint = fmt::format("{} {}", focus.pass.empty() ? "no target has more than" : "its target has",
                               counted(inspector.part_counts[i], name));
    }
    throw bad_usage((focus.pass.empty() ? "no pass draws " : "the pass " + in_quotes(focus.pass) + " does not draw ") +
                        join(chosen, ", "),
                    hint);
}

constexpr const char* stage_hint =
    "a fragment shader takes --pixel, a vertex shader --vertex, and the other stages --invocation";

bool has_focused_stage(const Tracer& tracer) {
    return !tracer.spirv_files.empty() ||
           std::ranges::any_of(tracer.stages, [&](glsl::Stage stage) { return tracer.probes_stage(stage); });
}

// For a tracer that has no trace: throws unless it has looked at every shader that could have given one.
void check_reach(const Tracer& tracer, glm::ivec2 image_size) {
    const Focus& focus = tracer.focus;
    const std::string runner = focus.pass.empty() ? "the scene" : "the pass " + in_quotes(focus.pass);
    if (!tracer.spirv_files.empty()) throw bad_input(spirv_error(tracer, "traced"));
    if (!has_focused_stage(tracer))
        throw bad_usage(fmt::format("{} runs no {} shader of yours", runner,
                                    focus.kind == Focus::Kind::pixel    ? "fragment"
                                    : focus.kind == Focus::Kind::vertex ? "vertex"
                                                                        : "compute, geometry or tessellation"),
                        stage_hint);
    if (!tracer.has_probed)
        throw bad_usage(runner + (tracer.plan.watches.empty() ? " has no assignment or branch to trace in that stage"
                                                              : " runs no shader with that line"));
    if (tracer.is_within_a_call) return;
    if (!tracer.misses.empty()) throw bad_usage(tracer.misses.begin()->second);
    throw bad_usage(fmt::format("the pixel lies outside the {}x{} image", image_size.x, image_size.y));
}

std::string nothing_runs_text(const Tracer& tracer) {
    const bool is_pixel = tracer.focus.kind == Focus::Kind::pixel;
    if (!tracer.plan.watches.empty())
        return is_pixel ? "no fragment of a shader with that line covers that pixel"
                        : "no shader with that line runs for that vertex or invocation";
    return is_pixel ? "no fragment of your shaders covers that pixel"
                    : "none of your shaders runs for that vertex or invocation";
}

// The range goes from black to white. A NaN or an infinity is magenta.
Image8 scaled_picture(const ValueImager& imager, glm::vec2 range) {
    Image8 picture(imager.image.width(), imager.image.height(), glm::u8vec4(0));
    for (std::size_t i = 0; i < picture.count(); ++i) {
        const glm::vec3 value = imager.image.data()[i];
        const glm::vec3 share =
            range.y > range.x ? glm::clamp((value - range.x) / (range.y - range.x), 0.0F, 1.0F) : glm::vec3(0.5);
        const bool is_finite = !glm::any(glm::isnan(value)) && !glm::any(glm::isinf(value));
        if (imager.has_value.data()[i] != 0)
            picture.data()[i] =
                is_finite
                    ? glm::u8vec4(glm::round(255.0F * share * glm::vec3(1, 1, imager.components == 2 ? 0 : 1)), 255)
                    : glm::u8vec4(255, 0, 255, 255);
    }
    return picture;
}

class DebugJob {
public:
    DebugJob(const ActiveJob& active, const DebugOptions& options, bool as_json)
        : active_(active), options_(options), as_json_(as_json) {}

    // `before` holds the values at the revision of --against.
    Outcome run(const std::vector<TracedValue>& before) {
        const Scene& scene = active_.world.scene();
        const Focus& focus = options_.focus;
        if (!Renderer::read_shaders(active_.world))
            throw bad_file(active_.job.input, "the scene runs no shader of yours");
        if (scene.camera.is_panorama() && (focus.kind == Focus::Kind::pixel || options_.shown))
            scene.camera.location.fail(
                "a panorama is stitched from several views, so --pixel and --show cannot look into it");
        if (options_.finds_non_finite)
            find();
        else if (options_.shown)
            show();
        else if (options_.against)
            compare_with(before);
        else
            trace();
        outcome_.files.push_back({"-", std::move(text_)});
        return std::move(outcome_);
    }

    // For the revision's side, which may lack the stage, the pass or the lines.
    std::vector<TracedValue> values() const {
        Tracer tracer = make_tracer();
        if (Renderer::read_shaders(active_.world)) render_inspected(active_, tracer, {.samples = 1});
        return traced_values(tracer);
    }

private:
    Tracer make_tracer() const {
        return {{options_.printed.empty() ? glsl::ProbeMode::trace : glsl::ProbeMode::print, options_.printed},
                options_.focus};
    }

    void compare_with(const std::vector<TracedValue>& before) {
        Tracer tracer = make_tracer();
        render_one_sample(tracer);
        check_watches(tracer, stage_hint);
        if (tracer.traces.empty() && before.empty()) {
            check_reach(tracer, active_.world.scene().image.size());
            throw bad_usage(nothing_runs_text(tracer));
        }
        const std::vector<TracedValue> now = traced_values(tracer);
        if (const std::optional<ValueDifference> first = first_difference(before, now)) {
            outcome_.status = Status::different;
            text_ = as_json_ ? to_compact_json(first->json()) + '\n' : first->text(*options_.against);
            return;
        }
        if (!as_json_) text_ = no_difference_text(before, now, *options_.against);
        if (!tracer.spirv_files.empty())
            outcome_.diagnostics.push_back(spirv_error(tracer, "traced").as(Severity::serious_warning));
        if (tracer.unlogged > 0 || std::ranges::any_of(tracer.traces, &Trace::is_cut_short))
            warn("the trace ends at its limit, so a later value may differ", "look at one line with --print");
    }

    void warn(std::string message, std::string hint = {}) {
        outcome_.diagnostics.push_back(serious_warning_at({}, std::move(message), std::move(hint)));
    }

    // With an output, all is drawn with the probes, and saved.
    bool saves_picture() const { return !options_.output.empty() && !options_.shown; }

    RenderRequest request() const {
        return saves_picture() ? request_for(output_targets(options_.output, {})) : RenderRequest{};
    }

    void save(const Rendering& rendering) {
        if (saves_picture())
            outcome_.files.push_back({options_.output, encode_output(output_targets(options_.output, {})[0], rendering,
                                                                     active_.world, blank_mark())});
    }

    void render_one_sample(Inspector& inspector) {
        RenderRequest own = request();
        own.samples = 1;
        inspector.keeps_picture = saves_picture();
        save(render_inspected(active_, inspector, own));
        check_pass(inspector);
    }

    // Finding nothing means nothing unless the chosen invocation runs.
    void check_focus_runs(const Focus& focus) {
        Tracer tracer({glsl::ProbeMode::trace}, focus);
        render_inspected(active_, tracer, {.samples = 1});
        if (!tracer.traces.empty()) return;
        check_reach(tracer, active_.world.scene().image.size());
        throw bad_usage(nothing_runs_text(tracer));
    }

    void find() {
        const auto [finder, rendering, origins] = find_non_finite(active_, options_.focus, request(), saves_picture());
        check_pass(*finder);
        if (!finder->spirv_files.empty()) {
            Diagnostic unexamined = spirv_error(*finder, "examined");
            if (origins.empty() && rendering.non_finite_samples > 0)
                unexamined.message += ", and the image has " + non_finite_text(rendering);
            if (origins.empty()) throw bad_input(unexamined);
            outcome_.diagnostics.push_back(unexamined.as(Severity::serious_warning));
        }
        const Focus& focus = options_.focus;
        if (origins.empty() && focus.kind != Focus::Kind::everything) check_focus_runs(finder->focus);
        save(rendering);

        const bool is_narrowed =
            focus.kind != Focus::Kind::everything || !focus.pass.empty() || focus.part != TargetPart(-1);
        const bool is_unexplained = rendering.non_finite_samples > 0 &&
                                    std::ranges::count(origins, Fate::reaches_image, &NonFiniteOrigin::fate) == 0;
        if (is_unexplained)
            warn("the image has " + non_finite_text(rendering) + ", from something other than the statements examined",
                 is_narrowed ? "--nan alone examines them all"
                             : "look at constants, buffers, attributes, and what the built-in materials are given");
        outcome_.status = origins.empty() && (is_narrowed || !is_unexplained) ? Status::done : Status::different;
        for (const NonFiniteOrigin& origin : origins)
            for (const std::string& line : as_json_ ? std::vector{to_compact_json(origin.json)} : origin.lines)
                text_ += (as_json_ ? line : printable(line)) + '\n';
        if (outcome_.status == Status::done && !as_json_)
            text_ = fmt::format("no statement makes a NaN or an infinity{}\n", is_narrowed ? " there" : "");
    }

    void trace() {
        const bool prints = !options_.printed.empty();
        Tracer tracer = make_tracer();
        render_one_sample(tracer);
        check_watches(tracer, stage_hint);
        if (tracer.traces.empty()) {
            // The picture is a result even if the scene lacks the stage.
            if (!saves_picture() || has_focused_stage(tracer)) check_reach(tracer, active_.world.scene().image.size());
            warn(nothing_runs_text(tracer));
        }
        if (!prints && !tracer.spirv_files.empty()) {
            outcome_.diagnostics.push_back(spirv_error(tracer, "traced").as(Severity::serious_warning));
        }

        TraceWriter writer(tracer, prints ? printed_runs : traced_runs);
        text_ = as_json_ ? writer.json_lines(tracer.traces) : writer.text(tracer.traces);
        for (const auto& [pass, miss] : tracer.misses)
            if (!as_json_) text_ += printable(miss) + '\n';
        if (const std::string omissions = writer.omissions(tracer.traces); !omissions.empty()) warn(omissions);
        if (tracer.unlogged > 0)
            warn(fmt::format("{} more invocations are left out, because each draw has a limit of {}", tracer.unlogged,
                             glsl::probe_log::most));
    }

    void show() {
        ValueImager imager(*options_.shown, options_.focus);
        render_one_sample(imager);
        check_watches(imager, "--show draws the values of a fragment or a compute shader");
        if (imager.components == 0)
            throw bad_file(options_.shown->file,
                           fmt::format("line {} runs for no pixel that is drawn", options_.shown->line),
                           imager.part_counts != TargetPart(1) ? "it looks at one --face, --layer and --level" : "");

        glm::vec2 range(INFINITY, -INFINITY);
        std::int64_t not_finite = 0;
        const bool is_exr = color_image_kind(options_.output) == OutputTarget::Kind::exr;
        for (std::size_t i = 0; i < imager.image.count(); ++i) {
            const glm::vec4 value = imager.image.data()[i];
            for (int k = 0; k < std::min(imager.components, is_exr ? 4 : 3) && imager.has_value.data()[i] != 0; ++k)
                if (std::isfinite(value[k])) range = {std::min(range.x, value[k]), std::max(range.y, value[k])};
            not_finite += glm::any(glm::isnan(value)) || glm::any(glm::isinf(value)) ? 1 : 0;
        }
        if (range.x > range.y) range = {0, 0};
        outcome_.files.push_back({options_.output, is_exr ? encode_exr(imager.image, 4, blank_mark())
                                                          : encode_png(scaled_picture(imager, range), blank_mark())});
        const auto& watch = *options_.shown;
        Json record = Json::Object{{"file", watch.file},      {"line", watch.line}, {"expression", watch.expression},
                                   {"min", range.x},          {"max", range.y},     {"not_finite", not_finite},
                                   {"pass", imager.pass_name}};
        for (const auto& [name, index] : imager.part) record.set(name, index);
        text_ = as_json_
                    ? to_compact_json(record)
                    : printable(fmt::format(
                          "{} has the range {} to {}{}{}{} -> {}", watch.expression, range.x, range.y,
                          is_exr ? "" : ", from black to white",
                          not_finite > 0 ? fmt::format(", and is not finite in {}", counted(not_finite, "pixel")) : "",
                          imager.place.empty() ? "" : ", in " + imager.place, options_.output.string()));
        text_ += '\n';
    }

    const ActiveJob& active_;
    const DebugOptions& options_;
    bool as_json_;
    Outcome outcome_;
    std::string text_;
};

}  // namespace

Status run_debug(BatchOptions batch, const DebugOptions& options) {
    batch.scene.may_lack_materials = true;
    Plan plan = plan_jobs(batch.selection, batch.scene);
    // A scene stands for itself, without its variants.
    if (batch.selection.only.empty())
        std::erase_if(plan.entries,
                      [&](const Plan::Entry& entry) { return !plan.scenes[entry.scene].variant.empty(); });
    if (plan.size() > 1)
        throw bad_usage(fmt::format("debug looks at one job, and these inputs give {}", plan.size()),
                        "choose one, such as with --only " + shell_word(plan.job(0).full_name()));
    const bool as_json = std::exchange(batch.console.json, false);
    // Only the search for a NaN runs probes at every pixel of every frame, which repays optimising them.
    batch.compiles_quickly = !options.finds_non_finite || options.focus.kind == Focus::Kind::pixel;
    std::optional<Revision> revision;
    if (options.against) revision.emplace(".", *options.against);
    const auto run = [&](const Job& job, Worker& worker) {
        std::vector<TracedValue> before;
        Outcome old;
        if (revision && !revision->has(job.input)) throw bad_file(job.input, revision->name() + " lacks this file");
        if (revision)
            old = worker.run_at(*revision, job, [&](const ActiveJob& active) {
                before = DebugJob(active, options, as_json).values();
                return Outcome();
            });
        Outcome outcome =
            worker.run(job, [&](const ActiveJob& active) { return DebugJob(active, options, as_json).run(before); });
        std::ranges::move(old.diagnostics, std::back_inserter(outcome.diagnostics));
        return outcome;
    };
    Console console(batch.console, 1);
    OutputGuard guard({}, {.is_asked_for = [&](const Path& file) { return file == options.output; }});
    return run_batch(
        plan, batch,
        {.output_paths =
             [&](const Job&) { return options.output.empty() ? std::vector<Path>() : std::vector{options.output}; },
         .run_unloaded = run},
        guard, console);
}

}  // namespace tintype
