#include "regress/testing/scene_test.hpp"

#include "base/vectors.hpp"
#include "batch/debug/non_finite_search.hpp"
#include "batch/outputs/output_targets.hpp"
#include "image/mark.hpp"
#include "regress/causes/shader_hints.hpp"
#include "regress/coverage/lcov.hpp"
#include "regress/results/comparison_record.hpp"
#include "regress/testing/explain.hpp"
#include "regress/testing/test_record.hpp"
#include "regress/testing/test_rule.hpp"
#include "regress/testing/unchanged.hpp"
#include "render/effects/chain.hpp"
#include "world/framing.hpp"
#include "world/import/import.hpp"

namespace tintype {
namespace {

// A job's images, and what they were made from.
class Drawing {
public:
    Drawing(const ActiveJob& active, Provenance platform)
        : targets(tested_targets(active.job)), active_(active), fingerprinter_(active.world.scene()),
          provenance_(std::move(platform)) {
        const Scene& scene = active.world.scene();
        RenderRequest request = request_for(targets);
        request.progress = active.progress;
        request.is_test = true;
        if (scene.has_pipeline() || has_user_effects(scene.effects)) request.observer = &fingerprinter_;
        rendering = active.renderer.render(active.world, request);
        if (is_model_file(active.job.input) && scene.camera.is_framed() && !active.world.snapshot().instances.empty())
            provenance_.bounds = framed_bounds(active.world.snapshot());
    }

    const Provenance& platform_and_bounds() const { return provenance_; }

    // The inputs and the passes are hashed only on first use, so a passing test never pays for it.
    const Provenance& provenance() {
        if (!provenance_.scene.empty()) return provenance_;
        provenance_.add_inputs(active_.job, active_.scene, active_.world.inputs());
        provenance_.passes = fingerprinter_.take();
        provenance_.samples = active_.world.scene().image.samples;
        return provenance_;
    }

    std::string golden_of(const OutputTarget& target) {
        return encode_output(target, rendering, active_.world, provenance().to_note());
    }

    std::vector<OutputTarget> targets;
    Rendering rendering;

private:
    const ActiveJob& active_;
    Fingerprinter fingerprinter_;
    Provenance provenance_;
};

bool is_blank(const Rendering& rendering, const World& world) {
    const std::span<const glm::u8vec4> pixels = rendering.encoded.pixels();
    const bool shows_no_objects =
        !world.snapshot().instances.empty() && !rendering.shows_a_surface && !rendering.is_drawn_by_passes;
    return shows_no_objects || std::ranges::all_of(pixels, [&](glm::u8vec4 pixel) { return pixel == pixels[0]; });
}

// A scene that only computes numbers, and checks them, has no golden.
bool needs_no_golden(const Scene& scene, const Rendering& rendering) {
    return !scene.test.expect.empty() && std::ranges::none_of(scene.test.expect, &Expectation::is_of_image) &&
           !rendering.is_drawn_by_passes && scene.objects.empty() && scene.effects.empty();
}

void check_numbers(const ActiveJob& active, const Rendering& rendering, TestRecord& record) {
    record.fail_with(rendering.unmet_values);
    if (rendering.has_non_finite_position) record.fail_with({"a vertex has a NaN or an infinite position"});
    const bool has_nan_pixels = rendering.non_finite_samples > 0 && !active.world.scene().test.allow_nan_pixels;
    if (has_nan_pixels) record.fail_with({non_finite_text(rendering)});
    if (rendering.has_non_finite_position || has_nan_pixels) record.fail_with(non_finite_notes(active, rendering));
    if (has_nan_pixels)
        record.fail_with({R"(such an image cannot become a golden without "test": {"allow_nan_pixels": true})"});
}

// The verdict has come from the plain shaders, so the probes cannot affect it.
void measure_coverage(const ActiveJob& active, Outcome& outcome) {
    CoverageCounter counter;
    try {
        render_inspected(active, counter);
    } catch (const Failure& failure) {
        outcome.diagnostics.push_back(failure.diagnostics().front().as(Severity::serious_warning));
    }
    for (const std::string& file : counter.spirv_files)
        outcome.diagnostics.push_back(warning_at({file}, "SPIR-V has no source, so the coverage leaves it out"));
    outcome.details.set("coverage", coverage_to_json(of_files_only(counter.coverage)));
}

}  // namespace

Outcome test_scene(const ActiveJob& active, std::vector<Goldens> goldens, const TestOptions& options) {
    const Scene& scene = active.world.scene();
    JudgeOptions judging = judge_options(scene.test, options, scene.image.size());
    Provenance platform = Provenance::of_platform(active.renderer.device_info());
    const std::string key = platform.key =
        test_key(job_key(active.scene, active.world) + platform.driver + '\n' + platform.cpu,
                 active.scene.json.find("test"), scene.test, options);
    const auto is_made_with_key = [&](const Golden& golden) {
        const auto provenance = is_intact(golden.bytes) ? Provenance::of_golden(golden.bytes) : std::nullopt;
        return provenance && provenance->key == key;
    };
    if (std::optional<Outcome> unchanged = known_success(key, goldens, options, is_made_with_key)) return *unchanged;

    Drawing drawing(active, std::move(platform));
    const Rendering& rendering = drawing.rendering;
    TestRecord record(active.job, scene.test, options);
    record.outcome.diagnostics = rendering.warnings;
    record.expect_pixels(rendering.encoded, scene.image.encoding);
    check_numbers(active, rendering, record);
    record.set_blank(is_blank(rendering, active.world));
    if (needs_no_golden(scene, rendering)) goldens.clear();
    for (std::size_t i = 0; i < goldens.size(); ++i) {
        const OutputTarget& target = drawing.targets[i];
        const auto image = std::make_shared<const AnyImage>(output_image(target, rendering, active.world));
        judging.rule.content = content_of_file(target.path);
        Judgement judgement = judge(goldens[i], image, drawing.platform_and_bounds(), judging);
        record.add({.goldens = goldens[i],
                    .judgement = judgement,
                    .picture =
                        [&] {
                            return ComparedPair{nullptr, image, judging.rule};
                        },
                    .file = [&] { return drawing.golden_of(target); },
                    .is_plain_png = target.kind == OutputKind::png,
                    .causes =
                        [&] {
                            return find_causes(judgement, drawing.provenance(), active, rendering, options,
                                               record.details);
                        }});
    }
    Outcome outcome = record.finish(success_key(key, goldens));
    if (!options.coverage_file.empty() && Renderer::read_shaders(active.world)) measure_coverage(active, outcome);
    return outcome;
}

std::vector<std::string> draw_goldens(const ActiveJob& active) {
    Drawing drawing(active, Provenance::of_platform(active.renderer.device_info()));
    return vector_of(drawing.targets, [&](const OutputTarget& target) { return drawing.golden_of(target); });
}

}  // namespace tintype
