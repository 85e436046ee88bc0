#include "regress/testing/explain.hpp"

#include "regress/causes/shader_hints.hpp"

#include <fmt/core.h>

namespace tintype {
namespace {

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

std::vector<std::string> judgement_notes(const Judgement& judgement, const Path& folder, const Path& golden) {
    if (!judgement.expected) return {missing_golden_text(folder, golden)};
    if (judgement.comparison.same() && (judgement.comparison.differing_pixels == 0 || !judgement.matches())) return {};
    const bool is_picture = judgement.rule.content == Content::color;
    return {(is_picture ? "" : golden.filename().string() + ": ") + summarize(judgement.comparison)};
}

std::vector<std::string> find_causes(const Judgement& judgement, const Provenance& now, const ActiveJob& active,
                                     const Rendering& rendering, const std::vector<std::string>& arguments,
                                     TestDetails& details) {
    details.objects = blame_shown_objects(active, rendering, judgement.comparison.changed);
    std::vector<std::string> notes{blame_text(details.objects), explain_change(judgement.provenance, now)};
    if (std::ranges::count(judgement.comparison.tripped, Rule::strict) > 0)
        notes.emplace_back("the rule was strict, because this driver, tintype version and kind of CPU made the golden, "
                           "and no tolerance was given");

    const Provenance made = judgement.provenance.value_or(Provenance());
    const std::vector<Fingerprint> passes =
        made.samples == 1 && now.samples > 1 && !made.passes.empty() && !now.passes.empty()
            ? fingerprints_of_one_sample(active)
            : now.passes;
    const std::vector<Suspect> suspects = find_suspects(made.passes, passes, judgement.is_same_platform);
    if (!suspects.empty()) notes.push_back(suspects_text(suspects));
    if (suspects.size() == 1) details.first_differing_pass = suspects[0].now->pass;
    if (const auto worst = worst_pixel(*judgement.expected, judgement.actual, judgement.comparison))
        notes.push_back(debug_hint(active, arguments, *worst, suspects, judgement.is_same_platform));
    std::erase(notes, "");
    return notes;
}

}  // namespace tintype
