#include "regress/testing/explain.hpp"

#include "regress/causes/shader_hints.hpp"

#include <fmt/core.h>

namespace tintype {
namespace {

// A job's name depends on the working folder, so a run from elsewhere looks for its goldens in the wrong place.
std::string missing_golden_text(const Goldens& goldens, const TestOptions& options) {
    if (options.against) return "there is no such test at " + *options.against;
    if (goldens.target.empty()) return "there is no golden";
    std::string text = "there is no golden at " + goldens.target.string();
    if (goldens.is_in_place) return text;
    const Path &folder = options.golden_folder, &golden = goldens.name;
    Path leading;
    for (const Path& part : golden.parent_path())
        if (const Path other = folder / golden.lexically_relative(leading /= part); file_exists(other))
            return fmt::format("{}; if {} is meant, give the folder that names start from with --root", text,
                               other.string());
    return text;
}

std::string strict_text(const Golden& golden) {
    return fmt::format("the rule was strict, because {}, and no tolerance was given",
                       golden.strict_reason.empty() ? "this driver, tintype version and kind of CPU made the golden"
                                                    : golden.strict_reason);
}

// The failing pixel that differs most.
std::optional<glm::ivec2> worst_pixel(const AnyImage& expected, const AnyImage& actual, const Comparison& comparison) {
    const auto *before = std::get_if<Image8>(&expected), *now = std::get_if<Image8>(&actual);
    std::optional<glm::ivec2> worst;
    int largest = -1;
    for (int y = 0; y < comparison.changed.height(); ++y) {
        for (int x = 0; x < comparison.changed.width(); ++x) {
            if (comparison.changed.at(x, y) == 0) continue;
            const glm::ivec4 error = before != nullptr && now != nullptr
                                         ? glm::abs(glm::ivec4(before->at(x, y)) - glm::ivec4(now->at(x, y)))
                                         : glm::ivec4(0);
            if (const int sum = error.r + error.g + error.b + error.a; sum > largest)
                std::tie(worst, largest) = std::pair(glm::ivec2(x, y), sum);
        }
    }
    return worst;
}

}  // namespace

std::vector<std::string> judgement_notes(const Judgement& judgement, const Goldens& goldens, const Job& job,
                                         const TestOptions& options) {
    if (judgement.golden == nullptr) return {missing_golden_text(goldens, options)};
    const Comparison& comparison = judgement.comparison();
    if (comparison.same() && (comparison.differing_pixels == 0 || !judgement.matches())) return {};
    const bool is_picture = job.is_image || goldens.name.extension() == ".png";
    const std::string start = is_picture ? "" : goldens.name.filename().string() + ": ";
    std::vector<std::string> notes{start + summarize(judgement.file)};
    if (comparison.same()) return notes;
    if (goldens.answers.size() > 1)
        notes.push_back(
            fmt::format("the closest of {} goldens is {}", goldens.answers.size(), judgement.golden->path.string()));
    if (judgement.passing_tolerance)
        notes.push_back(
            fmt::format("{}the smallest tolerance that would pass it is {}", start, *judgement.passing_tolerance));
    else if (!options.update && comparison.tripped.front() >= Rule::non_finite)
        notes.push_back(start + "no tolerance would pass it");
    if (job.is_image && std::ranges::count(comparison.tripped, Rule::strict) > 0)
        notes.push_back(strict_text(*judgement.golden));
    return notes;
}

std::vector<std::string> find_causes(const Judgement& judgement, const Provenance& now, const ActiveJob& active,
                                     const Rendering& rendering, const TestOptions& options, TestDetails& details) {
    const Comparison& comparison = judgement.comparison();
    // With another size, the picture has another frame, and the objects have moved without a change.
    const bool has_one_size = comparison.expected_size == comparison.actual_size;
    if (has_one_size) details.objects = blame_shown_objects(active, rendering, comparison.changed);
    std::vector<std::string> notes{blame_text(details.objects), explain_change(judgement.provenance, now)};
    if (std::ranges::count(comparison.tripped, Rule::strict) > 0) notes.push_back(strict_text(*judgement.golden));

    const Provenance made = judgement.provenance.value_or(Provenance());
    const std::vector<Fingerprint> passes =
        made.samples == 1 && now.samples > 1 && !made.passes.empty() && !now.passes.empty()
            ? fingerprints_of_one_sample(active)
            : now.passes;
    const std::vector<Suspect> suspects = find_suspects(made.passes, passes, judgement.is_same_platform);
    if (!suspects.empty()) notes.push_back(suspects_text(suspects));
    if (suspects.size() == 1) details.first_differing_pass = suspects[0].now->pass;
    std::vector<std::string> arguments = active.job.options->arguments;
    if (options.against) arguments.push_back("--against=" + *options.against);
    const ComparedPair& pair = judgement.file.pair;
    if (const auto worst = has_one_size ? worst_pixel(*pair.expected, *pair.actual, comparison) : std::nullopt)
        notes.push_back(debug_hint(active, arguments, *worst, suspects, judgement.is_same_platform));
    std::erase(notes, "");
    return notes;
}

}  // namespace tintype
