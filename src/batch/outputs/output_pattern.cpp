#include "batch/outputs/output_pattern.hpp"

#include "base/text.hpp"
#include "batch/outputs/output_targets.hpp"

#include <algorithm>

namespace tintype {
namespace {

bool contains(const std::string& text, std::string_view part) {
    return text.find(part) != std::string::npos;
}

// Substitutes all fields at once, so that a job's name may itself contain "{frame}".
std::string expand_pattern(std::string_view pattern, const Job& job) {
    std::string result;
    while (!pattern.empty()) {
        const std::string_view field = pattern.substr(0, pattern.starts_with('{') ? pattern.find('}') + 1 : 1);
        const bool is_known = field == "{name}" || field == "{frame}";
        result += !is_known ? std::string(1, pattern[0]) : field == "{name}" ? job.name : job.frame_text();
        pattern.remove_prefix(is_known ? field.size() : 1);
    }
    return result;
}

// Only near misses of {name} and {frame} are errors, because other braces may be part of a folder's name.
void refuse_misspelt_fields(const std::string& pattern) {
    for (const std::string& part : split(pattern.substr(std::min(pattern.find('{'), pattern.size())), '{')) {
        const std::string field = part.substr(0, part.find('}'));
        if (const std::string meant = closest_word(field, {"name", "frame"}); !meant.empty() && meant != field)
            throw bad_usage("-o has no field {" + field + '}', "did you mean {" + meant + "}?");
    }
}

}  // namespace

OutputPattern::OutputPattern(std::string pattern, const Plan& plan) : pattern_(std::move(pattern)) {
    refuse_misspelt_fields(pattern_);
    const Job first = plan.job(0);
    const bool has_several_inputs = std::ranges::any_of(
        plan.entries, [&](const Plan::Entry& entry) { return plan.scenes[entry.scene].input != first.input; });
    if (is_standard_output()) {
        if (std::ranges::any_of(plan.entries,
                                [&](const Plan::Entry& entry) { return plan.job(entry).name != first.name; }))
            throw bad_usage("-o - takes one scene, or the frames of one",
                            "choose it with --only, or write to a folder");
        return;
    }
    const std::string extension = extension_of(pattern_);
    is_folder_ =
        extension.empty() || pattern_.ends_with('/') || (folder_exists(pattern_) && !color_image_kind(pattern_));
    if (is_folder_) return;
    if (!color_image_kind(pattern_))
        throw bad_usage("cannot write " + extension + " files",
                        extension == ".mp4" || extension == ".webm" || extension == ".mov"
                            ? "for a video, use `-o - | ffmpeg -f image2pipe -i - VIDEO`"
                            : "use .png, .jpg, .webp, .gif or .exr, or end the path with / for a folder");
    if (has_several_inputs && !contains(pattern_, "{name}"))
        throw bad_usage("-o " + pattern_ + " takes one input, or several jobs would have the same output",
                        "give a folder, as in -o renders/, or put {name} in the path");
    is_animation_ = (extension == ".webp" || extension == ".gif") && first.frame && !contains(pattern_, "{frame}");
    if (!is_animation_ && first.frame != plan.entries.back().frame && !contains(pattern_, "{frame}"))
        throw bad_usage("-o " + pattern_ + " would be the output of every frame",
                        "give a folder, as in -o frames/, put {frame} in the path, or write a .webp or .gif animation");
}

Path OutputPattern::path_of(const Job& job) const {
    if (is_standard_output()) return pattern_;
    Path path = expand_pattern(pattern_, job);
    if (is_folder_) return path / (job.full_name() + ".png");
    if (contains(pattern_, "{name}")) return path;
    std::string stem = path.stem();
    for (const std::string& suffix : {job.variant, job.view})
        if (!suffix.empty()) stem += '@' + suffix;
    return path.replace_filename(stem + path.extension().string());
}

}  // namespace tintype
