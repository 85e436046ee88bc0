#include "batch/commands/debug_command.hpp"

#include "base/hash.hpp"
#include "base/text.hpp"
#include "batch/debug/non_finite_search.hpp"
#include "batch/debug/trace_text.hpp"
#include "batch/outputs/output_targets.hpp"
#include "image/convert.hpp"
#include "image/exr.hpp"
#include "image/png.hpp"
#include "render/debug/value_imager.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace tintype {
namespace {

constexpr int traced_runs = 100, printed_runs = 1000;  // Of each statement.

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
        throw bad_usage("no shader of the scene has GLSL from the file " + in_quotes(watch.file),
                        names.empty() ? "" : "its files are " + join(names, ", "));
    }
}

void check_pass(const Focus& focus, const Inspector& inspector) {
    if (!focus.pass.empty() && !inspector.passes.contains(focus.pass))
        throw bad_usage("no pass named " + in_quotes(focus.pass) + " runs a shader of yours",
                        suggest(focus.pass, {inspector.passes.begin(), inspector.passes.end()}));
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

    Outcome run() {
        const Scene& scene = active_.world.scene();
        const Focus& focus = options_.focus;
        if (!Renderer::read_shaders(active_.world))
            throw bad_file(active_.job.input, "the scene runs no shader of yours");
        if (scene.camera.is_panorama() && (focus.kind == Focus::Kind::pixel || options_.shown))
            throw bad_input(scene.camera.location.error(
                "a panorama is stitched from several views, so --pixel and --show cannot look into it"));
        if (options_.finds_non_finite)
            find();
        else if (options_.shown)
            show();
        else
            trace();
        outcome_.files.push_back({"-", std::move(text_)});
        return std::move(outcome_);
    }

private:
    void warn(std::string message, std::string hint = {}) {
        outcome_.diagnostics.push_back(
            {.message = std::move(message), .hint = std::move(hint), .severity = Severity::serious_warning});
    }

    // With an output, all is drawn with the probes, and saved.
    void render(Inspector& inspector, std::optional<int> samples) {
        if (options_.output.empty() || options_.shown) {
            render_inspected(active_, inspector, {.samples = samples});
        } else {
            const std::vector<OutputTarget> targets = output_targets(options_.output, {});
            RenderRequest request = request_for(targets);
            request.samples = samples;
            inspector.keeps_picture = true;
            outcome_.files.push_back(
                {options_.output,
                 encode_output(targets[0], render_inspected(active_, inspector, request), active_.world, note())});
        }
        check_pass(options_.focus, inspector);
    }

    static std::string note() { return content_hash("debug"); }

    void find() {
        if (NonFiniteFinder finder(options_.focus); !options_.output.empty() || !options_.focus.pass.empty())
            render(finder, std::nullopt);
        const std::optional<NonFiniteOrigin> origin = find_non_finite(active_, options_.focus);
        outcome_.status = origin ? Status::different : Status::done;
        if (origin && as_json_) text_ = to_compact_json(origin->json) + '\n';
        if (as_json_) return;
        for (const std::string& line :
             origin ? origin->lines : std::vector<std::string>{"no statement makes a NaN or an infinity"})
            text_ += printable(line) + '\n';
    }

    void trace() {
        const bool prints = !options_.printed.empty();
        Tracer tracer({prints ? glsl::ProbeMode::print : glsl::ProbeMode::trace, options_.printed}, options_.focus);
        render(tracer, 1);
        check_watches(tracer,
                      "a fragment shader takes --pixel, a vertex shader --vertex, and the other stages --invocation");
        const glm::ivec2 size = active_.world.scene().image.size();
        const bool is_pixel = options_.focus.kind == Focus::Kind::pixel;
        if (tracer.traces.empty() && is_pixel && (options_.focus.id.x >= size.x || options_.focus.id.y >= size.y))
            throw bad_usage(fmt::format("the pixel lies outside the {}x{} image", size.x, size.y));
        if (tracer.traces.empty())
            warn(is_pixel ? "no fragment of your shaders covers that pixel"
                          : "none of your shaders runs for that vertex or invocation");

        TraceWriter writer(tracer, prints ? printed_runs : traced_runs);
        text_ = as_json_ ? writer.json_lines(tracer.traces) : writer.text(tracer.traces);
        if (const std::string omissions = writer.omissions(tracer.traces); !omissions.empty()) warn(omissions);
        if (tracer.unlogged > 0)
            warn(fmt::format("{} more invocations are left out, because each draw has a limit of {}", tracer.unlogged,
                             glsl::probe_log::most));
    }

    void show() {
        ValueImager imager(*options_.shown, options_.focus);
        render(imager, 1);
        check_watches(imager, "--show draws the values of a fragment or a compute shader");
        if (imager.components == 0)
            throw bad_file(options_.shown->file,
                           fmt::format("line {} runs for no pixel that is drawn", options_.shown->line));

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
        outcome_.files.push_back({options_.output, is_exr ? encode_exr(imager.image, 4, note())
                                                          : encode_png(scaled_picture(imager, range), note())});
        const auto& watch = *options_.shown;
        text_ = as_json_
                    ? to_compact_json(Json::Object{{"file", watch.file},
                                                   {"line", watch.line},
                                                   {"expression", watch.expression},
                                                   {"min", range.x},
                                                   {"max", range.y},
                                                   {"not_finite", not_finite}})
                    : printable(fmt::format(
                          "{} has the range {} to {}{}{} -> {}", watch.expression, range.x, range.y,
                          is_exr ? "" : ", from black to white",
                          not_finite > 0 ? fmt::format(", and is not finite in {}", counted(not_finite, "pixel")) : "",
                          options_.output.string()));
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
    Plan plan = plan_jobs(batch.selection, batch.scene);
    // A scene stands for itself, without its variants.
    if (batch.selection.only.empty()) std::erase_if(plan.jobs, [](const Job& job) { return !job.variant.empty(); });
    if (plan.jobs.size() > 1)
        throw bad_usage(fmt::format("debug looks at one job, and these inputs give {}", plan.jobs.size()),
                        "choose one, such as with --only " + shell_word(plan.jobs[0].full_name()));
    const bool as_json = std::exchange(batch.console.json, false);
    // Only the search for a NaN runs probes at every pixel of every frame, which repays optimising them.
    batch.compiles_quickly = !options.finds_non_finite || options.focus.kind == Focus::Kind::pixel;
    batch.scene.may_lack_materials = true;
    Console console(batch.console, 1);
    return run_batch(
        plan, batch,
        {.output_paths =
             [&](const Job&) { return options.output.empty() ? std::vector<Path>() : std::vector{options.output}; },
         .user_allows_replacing = [](const Job&, const Path&) { return true; },
         .run = [&](const ActiveJob& active) { return DebugJob(active, options, as_json).run(); }},
        console);
}

}  // namespace tintype
