#include "regress/testing/test_job.hpp"

#include "base/vectors.hpp"
#include "batch/debug/non_finite_search.hpp"
#include "image/convert.hpp"
#include "regress/causes/shader_hints.hpp"
#include "regress/coverage/lcov.hpp"
#include "regress/testing/explain.hpp"
#include "regress/testing/save.hpp"
#include "regress/testing/unchanged.hpp"
#include "render/effects/chain.hpp"
#include "world/framing.hpp"
#include "world/import/import.hpp"

#include <fmt/core.h>

#include <utility>

namespace tintype {
namespace {

std::string hex_color(glm::u8vec4 color) {
    return fmt::format("#{:02x}{:02x}{:02x}", color.r, color.g, color.b) +
           (color.a == 255 ? "" : fmt::format("{:02x}", color.a));
}

std::vector<UnmetPixel> unmet_expectations(const Scene& scene, const Image8& image) {
    std::vector<UnmetPixel> unmet;
    for (const Expectation& expected : scene.test.expect) {
        if (!expected.is_of_image()) continue;
        const glm::ivec2 at = *expected.pixel;
        if (at.x >= image.width() || at.y >= image.height())
            expected.location.fail(
                fmt::format("the pixel lies outside the {}x{} image", image.width(), image.height()));
        const glm::vec4 linear(glm::vec3(*expected.color) * expected.color->a, expected.color->a);
        glm::u8vec4 wanted;
        encode_row(&linear, &wanted, 1, scene.image.encoding);
        const glm::u8vec4 found = image.at(at.x, at.y);
        if (glm::any(glm::greaterThan(glm::abs(glm::dvec4(found) - glm::dvec4(wanted)),
                                      glm::dvec4(expected.allowed_error()))))
            unmet.push_back({at, hex_color(wanted), hex_color(found)});
    }
    return unmet;
}

std::vector<Rect> ignored_rectangles(const Scene& scene) {
    return vector_of(scene.test.ignore, [](const glm::ivec4& box) { return Rect{box.x, box.y, box.z, box.w}; });
}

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

class GoldenTest {
public:
    GoldenTest(const ActiveJob& active, const TestOptions& options)
        : active_(active), options_(options), scene_(active.world.scene()), fingerprinter_(scene_) {}

    Outcome run() {
        const std::vector<OutputTarget> goldens = goldens_of(active_.job, options_);
        provenance_ = Provenance::of_platform(active_.renderer.device_info());
        provenance_.key = test_key(active_, options_, provenance_);
        if (const auto passed =
                options_.only_changed ? known_success(active_.job, options_, provenance_.key) : std::nullopt)
            return {.verdict = Verdict::unchanged, .details = TestDetails{.success_key = *passed}.to_json()};

        RenderRequest request = request_for(goldens);
        request.progress = active_.progress;
        request.is_test = true;
        if (scene_.has_pipeline() || has_user_effects(scene_.effects)) request.observer = &fingerprinter_;
        rendering_ = active_.renderer.render(active_.world, request);
        outcome_.diagnostics = rendering_.warnings;
        if (is_model_file(active_.job.input) && scene_.camera.is_framed() &&
            !active_.world.snapshot().instances.empty())
            provenance_.bounds = framed_bounds(active_.world.snapshot());

        unmet_pixels_ = unmet_expectations(scene_, rendering_.encoded);
        for (const auto& [at, wanted, found] : unmet_pixels_)
            outcome_.notes.push_back(
                fmt::format("pixel ({}, {}) is {}, and the scene expects {}", at.x, at.y, found, wanted));
        add_notes(rendering_.unmet_values);
        if (rendering_.has_non_finite_position)
            outcome_.notes.emplace_back("a vertex has a NaN or an infinite position");
        const bool has_nan_pixels = rendering_.non_finite_samples > 0 && !scene_.test.allow_nan_pixels;
        if (has_nan_pixels) outcome_.notes.push_back(non_finite_text(rendering_));
        if (rendering_.has_non_finite_position || has_nan_pixels) add_notes(non_finite_notes(active_, rendering_));
        if (has_nan_pixels)
            outcome_.notes.emplace_back(
                R"(such an image cannot become a golden without "test": {"allow_nan_pixels": true})");
        has_bad_pixels_ = !outcome_.notes.empty();
        // A scene with expected pixels may be blank without `allow_blank`, because those pixels check its content.
        is_blank_ = !scene_.test.allow_blank && scene_.test.expect.empty() && is_blank(rendering_, active_.world);

        if (!needs_no_golden(scene_, rendering_))
            for (const OutputTarget& golden : goldens) details_.images.push_back(check_golden(golden));
        set_verdict();
        outcome_.details = details_.to_json();
        if (!options_.coverage_file.empty() && Renderer::read_shaders(active_.world)) measure_coverage();
        return std::move(outcome_);
    }

private:
    bool can_become_golden() const { return !has_bad_pixels_ && !is_blank_; }

    void add_notes(const std::vector<std::string>& lines) {
        outcome_.notes.insert(outcome_.notes.end(), lines.begin(), lines.end());
    }

    // The verdict has come from the plain shaders, so the probes cannot affect it.
    void measure_coverage() {
        CoverageCounter counter;
        try {
            render_inspected(active_, counter);
        } catch (const Failure& failure) {
            outcome_.diagnostics.push_back(failure.diagnostics().front().as(Severity::serious_warning));
        }
        for (const std::string& file : counter.spirv_files)
            outcome_.diagnostics.push_back(warning_at({file}, "SPIR-V has no source, so the coverage leaves it out"));
        outcome_.details.set("coverage", coverage_to_json(of_files_only(counter.coverage)));
    }

    ImageResult check_golden(const OutputTarget& target) {
        const Path path = options_.golden_folder / target.path;
        Judgement judgement = judge(path, output_image(target, rendering_, active_.world), provenance_,
                                    {.tolerance = options_.tolerance ? options_.tolerance : scene_.test.tolerance,
                                     .ignore = ignored_rectangles(scene_),
                                     .may_be_unreadable = options_.update});
        const bool is_picture = judgement.rule.content == Content::color, matches = judgement.matches();
        any_missing_ = any_missing_ || !judgement.expected;
        any_different_ = any_different_ || (judgement.expected && !matches);
        const bool writes = can_become_golden() && (matches ? options_.refresh && judgement.is_stale : options_.update);
        explain(target.path, judgement, writes);

        ImageResult result{.golden = target.path, .golden_hash = judgement.golden_hash};
        if (is_picture) result.unmet_pixels = unmet_pixels_;
        ImageSaver saver{options_.results_folder, result, outcome_.files};
        const auto encode = [&] { return encode_output(target, rendering_, active_.world, provenance().to_note()); };
        if (writes) {
            outcome_.files.push_back({path, encode()});
            saver.save_views(judgement, outcome_.files.back().bytes);
            any_written_ = true;
        } else if (!matches || (is_picture && has_bad_pixels_)) {
            saver.offer(encode());
            saver.save_views(judgement);
        } else if (is_picture) {
            saver.save_thumbnail(rendering_.encoded);
        }
        judgement.comparison.changed = {};
        if (judgement.expected) result.comparison = std::move(judgement.comparison);
        return result;
    }

    // Only a test's first failure is followed to its causes.
    void explain(const Path& golden, const Judgement& judgement, bool is_replaced) {
        if (!judgement.moved.empty() && !is_explained_) outcome_.notes.push_back(judgement.moved);
        if (is_replaced && !judgement.matches()) return;
        add_notes(judgement_notes(judgement, options_.golden_folder, golden));
        if (judgement.expected && !judgement.matches() && !std::exchange(is_explained_, true))
            add_notes(find_causes(judgement, provenance(), active_, rendering_, options_.scene_arguments, details_));
    }

    // The inputs and the passes are hashed only on first use, so a passing test never pays for it.
    const Provenance& provenance() {
        if (!provenance_.scene.empty()) return provenance_;
        provenance_.add_inputs(active_.job, active_.scene, active_.world.inputs());
        provenance_.passes = fingerprinter_.take();
        provenance_.samples = scene_.image.samples;
        return provenance_;
    }

    void set_verdict() {
        const bool needs_golden = any_missing_ || any_different_;
        if (needs_golden && is_blank_)
            outcome_.notes.emplace_back(
                R"(the image is blank, so it cannot become a golden without "test": {"allow_blank": true})");
        const bool is_updated = any_written_ && (options_.update || !needs_golden);
        outcome_.verdict = is_updated                          ? Verdict::updated
                           : has_bad_pixels_ || any_different_ ? Verdict::failed
                           : any_missing_                      ? Verdict::missing
                                                               : Verdict::passed;
        outcome_.status = is_updated || outcome_.verdict == Verdict::passed ? Status::done : Status::different;
        details_.acceptable = outcome_.status == Status::different && can_become_golden();
        const auto hashes = vector_of(details_.images, &ImageResult::golden_hash);
        if (outcome_.verdict == Verdict::passed) details_.success_key = success_key(provenance_.key, hashes);
    }

    const ActiveJob& active_;
    const TestOptions& options_;
    const Scene& scene_;
    Fingerprinter fingerprinter_;
    Rendering rendering_;
    Provenance provenance_;
    Outcome outcome_;
    TestDetails details_{.is_drawn = true};
    std::vector<UnmetPixel> unmet_pixels_;
    bool has_bad_pixels_ = false;  // A failed `expect` pixel, a NaN or an infinity, regardless of the golden.
    bool is_blank_ = false;
    bool any_missing_ = false;
    bool any_different_ = false;
    bool any_written_ = false;
    bool is_explained_ = false;
};

}  // namespace

std::vector<OutputTarget> goldens_of(const Job& job, const TestOptions& options) {
    std::vector<OutputTarget> goldens = output_targets(job.full_name() + ".png", options.aovs);
    std::erase_if(goldens, [](const OutputTarget& target) { return target.kind == OutputTarget::Kind::camera; });
    return goldens;
}

Outcome run_test_job(const ActiveJob& active, const TestOptions& options) {
    // Results store file names in JSON, which can hold only UTF-8.
    if (valid_utf8(active.job.name) != active.job.name)
        throw bad_file(active.job.input, "a test's name must be valid UTF-8", "rename the file");
    const Scene& scene = active.world.scene();
    if (ignores_every_pixel(scene.image.size(), ignored_rectangles(scene)))
        scene.test.location.fail(
            fmt::format(R"("ignore" covers all of the {}x{} image, so the test would compare nothing)",
                        scene.image.width, scene.image.height),
            "a rectangle is [x, y, width, height] in pixels");
    return GoldenTest(active, options).run();
}

}  // namespace tintype
