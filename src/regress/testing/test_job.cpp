#include "regress/testing/test_job.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "batch/debug/non_finite_search.hpp"
#include "compare/difference_image.hpp"
#include "compare/preview.hpp"
#include "image/convert.hpp"
#include "image/decode.hpp"
#include "image/mark.hpp"
#include "image/png.hpp"
#include "regress/causes/blame.hpp"
#include "regress/causes/shader_hints.hpp"
#include "regress/coverage/lcov.hpp"
#include "regress/goldens/provenance.hpp"
#include "regress/models/bounds_change.hpp"
#include "regress/reports/results_folder.hpp"
#include "regress/results/comparison_record.hpp"
#include "regress/testing/thumbnail.hpp"
#include "regress/testing/unchanged.hpp"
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
            throw bad_input(expected.location.error(
                fmt::format("the pixel lies outside the {}x{} image", image.width(), image.height())));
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
    std::vector<Rect> rectangles;
    rectangles.reserve(scene.test.ignore.size());
    for (const glm::ivec4& box : scene.test.ignore) rectangles.push_back({box.x, box.y, box.z, box.w});
    return rectangles;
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

// A job's name depends on the working folder, so a run from elsewhere looks for its goldens in the wrong place.
std::string missing_golden_text(const Path& folder, const Path& golden) {
    std::string text = "there is no golden at " + (folder / golden).string();
    Path leading;
    for (const Path& part : golden.parent_path())
        if (const Path other = folder / golden.lexically_relative(leading /= part); file_exists(other))
            return fmt::format("{}; if {} is meant, give the folder that names start from with --root", text,
                               other.string());
    return text;
}

class GoldenTest {
public:
    GoldenTest(const ActiveJob& active, const TestOptions& options)
        : active_(active), options_(options), scene_(active.world.scene()) {}

    Outcome run() {
        const std::vector<OutputTarget> goldens = goldens_of(active_.job, options_);
        provenance_ = Provenance::of_platform(active_.renderer.device_info());
        provenance_.key = test_key(active_, options_, provenance_);
        if (const auto passed =
                options_.only_changed ? known_pass(active_.job, options_, provenance_.key) : std::nullopt)
            return {.verdict = "unchanged", .details = Json::Object{{"pass_key", *passed}}};

        RenderRequest request = request_for(goldens);
        request.progress = active_.progress;
        request.is_test = true;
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

        Json::Array images;
        const bool has_golden = !needs_no_golden(scene_, rendering_);
        std::vector<std::string> golden_hashes;
        for (const OutputTarget& golden : goldens) {
            if (!has_golden) break;
            const ImageResult result = check_golden(golden);
            images.push_back(result.to_json());
            golden_hashes.push_back(result.golden_hash);
        }
        outcome_.details.set("images", std::move(images));
        set_verdict();
        if (outcome_.verdict == "passed") outcome_.details.set("pass_key", pass_key(provenance_.key, golden_hashes));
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
            outcome_.diagnostics.push_back(failure.diagnostics().front());
            outcome_.diagnostics.back().severity = Severity::serious_warning;
        }
        for (const std::string& file : counter.spirv_files)
            outcome_.diagnostics.push_back({.where = {file},
                                            .message = "SPIR-V has no source, so the coverage leaves it out",
                                            .severity = Severity::warning});
        outcome_.details.set("coverage", coverage_to_json(of_files_only(counter.coverage)));
    }

    ImageResult check_golden(const OutputTarget& target) {
        const Path path = options_.golden_folder / target.path;
        ImageResult result{.golden = target.path};
        std::optional<AnyImage> expected;
        std::string golden_bytes;
        if (std::filesystem::exists(path)) {
            golden_bytes = read_file(path, limits::asset_bytes);
            result.golden_hash = content_hash(golden_bytes);
            expected = decode_golden(golden_bytes, path);
        }

        const auto golden_provenance = expected ? Provenance::of_golden(golden_bytes) : std::nullopt;
        const bool has_same_platform = golden_provenance && golden_provenance->has_same_platform(provenance_);

        const AnyImage actual = output_image(target, rendering_, active_.world);
        const CompareOptions settings = compare_options(target, has_same_platform);
        const Comparison comparison = expected ? compare(*expected, actual, settings) : Comparison{};
        if (expected) result.comparison = comparison_record(comparison);
        const bool has_bounds = golden_provenance && golden_provenance->bounds;
        const std::string moved =
            has_bounds && provenance_.bounds ? bounds_change(*golden_provenance->bounds, *provenance_.bounds) : "";
        if (!moved.empty() && !is_explained_) outcome_.notes.push_back(moved);
        const bool matches = expected && comparison.same() && moved.empty();
        const bool refreshes = options_.refresh && matches &&
                               (!has_same_platform || (provenance_.bounds && !has_bounds)) && can_become_golden();
        any_missing_ = any_missing_ || !expected;
        any_different_ = any_different_ || (expected && !matches);
        if (matches && comparison.differing_pixels > 0) add_note(target, summarize(comparison));

        const bool is_picture = settings.content == Content::color;
        if (is_picture) result.unmet_pixels = unmet_pixels_;
        if (matches && !refreshes && !is_picture) return result;
        if (matches && !refreshes && !has_bad_pixels_) {
            result.thumbnail = save(Path("thumbnails") / Path(target.path).replace_extension("jpg"),
                                    encode_thumbnail(rendering_.encoded));
            return result;
        }

        std::string bytes = encode_output(target, rendering_, active_.world, provenance().to_note());
        if (refreshes || (options_.update && can_become_golden())) {
            if (std::holds_alternative<Image8>(actual)) result.actual_view = save(target, "actual.png", bytes);
            outcome_.files.push_back({path, std::move(bytes)});
            any_written_ = true;
        } else {
            if (!expected) outcome_.notes.push_back(missing_golden_text(options_.golden_folder, target.path));
            if (expected && !matches)
                explain(target, comparison, golden_provenance, worst_pixel(*expected, actual, comparison));
            result.actual_hash = content_hash(bytes);
            result.actual = result.actual_view =
                save(target, "actual" + target.path.extension().string(), std::move(bytes));
        }
        if (!std::holds_alternative<Image8>(actual))
            result.actual_view =
                save(target, "actual.png", encode_png(preview(actual, settings.content), blank_mark()));
        if (expected) {
            result.expected_view =
                save(target, "expected.png", encode_png(preview(*expected, settings.content), blank_mark()));
            result.difference_view =
                save(target, "diff.png",
                     encode_png(difference_image(*expected, actual, comparison, settings), blank_mark()));
        }
        return result;
    }

    // With -u, a golden that cannot be read is replaced like a missing one.
    std::optional<AnyImage> decode_golden(const std::string& bytes, const Path& path) const {
        try {
            return decode_image(bytes, path);
        } catch (const Failure&) {
            if (!options_.update) throw;
            return std::nullopt;
        }
    }

    // The inputs and the passes are hashed only on first use, so a passing test never pays for it.
    const Provenance& provenance() {
        if (!provenance_.scene.empty()) return provenance_;
        provenance_.add_inputs(active_.job, active_.scene, active_.world.inputs());
        provenance_.passes = take_fingerprints(active_);
        return provenance_;
    }

    bool has_tolerance() const { return options_.tolerance || scene_.test.tolerance; }

    // On the golden's own platform there is no driver noise to tolerate, so the rule is strict.
    CompareOptions compare_options(const OutputTarget& target, bool has_same_platform) const {
        return {.tolerance = options_.tolerance.value_or(scene_.test.tolerance.value_or(1)),
                .ignore = ignored_rectangles(scene_),
                .content = content_of_file(target.path),
                .strict = has_same_platform && !has_tolerance()};
    }

    void add_note(const OutputTarget& target, const std::string& text) {
        const bool is_picture = content_of_file(target.path) == Content::color;
        outcome_.notes.push_back((is_picture ? "" : target.path.filename().string() + ": ") + text);
    }

    void explain(const OutputTarget& target, const Comparison& comparison,
                 const std::optional<Provenance>& golden_provenance, std::optional<glm::ivec2> worst) {
        if (!comparison.same()) add_note(target, summarize(comparison));
        if (std::exchange(is_explained_, true)) return;
        if (const auto shares = blame_shown_objects(active_, rendering_, comparison.changed); !shares.empty()) {
            outcome_.details.set("objects", blame_record(shares));
            outcome_.notes.push_back(blame_text(shares));
        }
        outcome_.notes.push_back(explain_change(golden_provenance, provenance()));
        if (std::ranges::count(comparison.tripped, Rule::strict) > 0)
            outcome_.notes.emplace_back(
                "the rule was strict, because this driver, tintype version and kind of CPU made "
                "the golden, and no tolerance was given");

        const bool is_same_platform = golden_provenance && golden_provenance->has_same_platform(provenance_);
        const std::vector<Suspect> suspects =
            golden_provenance ? find_suspects(golden_provenance->passes, provenance().passes, is_same_platform)
                              : std::vector<Suspect>();
        if (!suspects.empty()) outcome_.notes.push_back(suspects_text(suspects));
        if (suspects.size() == 1) outcome_.details.set("first_differing_pass", suspects[0].now->pass);
        if (!worst) return;
        if (const std::string hint =
                debug_hint(active_, options_.scene_arguments, {*worst, suspects, is_same_platform});
            !hint.empty())
            outcome_.notes.push_back(hint);
    }

    std::string save(const OutputTarget& target, const std::string& ending, std::string bytes) {
        return save(Path("images") / Path(target.path).replace_extension(ending), std::move(bytes));
    }

    std::string save(const Path& path, std::string bytes) {
        std::string name = saved_file_name(path);
        outcome_.files.push_back({options_.results_folder / name, std::move(bytes)});
        return name;
    }

    void set_verdict() {
        const bool needs_golden = any_missing_ || any_different_;
        if (needs_golden && is_blank_)
            outcome_.notes.emplace_back(
                R"(the image is blank, so it cannot become a golden without "test": {"allow_blank": true})");
        const bool is_updated = any_written_ && (options_.update || !needs_golden);
        outcome_.verdict = is_updated                          ? "updated"
                           : has_bad_pixels_ || any_different_ ? "failed"
                           : any_missing_                      ? "missing"
                                                               : "passed";
        outcome_.status = is_updated || outcome_.verdict == "passed" ? Status::done : Status::different;
        outcome_.details.set("acceptable", outcome_.status == Status::different && can_become_golden());
    }

    const ActiveJob& active_;
    const TestOptions& options_;
    const Scene& scene_;
    Rendering rendering_;
    Provenance provenance_;
    Outcome outcome_;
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
        throw bad_input(scene.test.location.error(
            fmt::format(R"("ignore" covers all of the {}x{} image, so the test would compare nothing)",
                        scene.image.width, scene.image.height),
            "a rectangle is [x, y, width, height] in pixels"));
    return GoldenTest(active, options).run();
}

}  // namespace tintype
