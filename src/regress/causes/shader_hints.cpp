#include "regress/causes/shader_hints.hpp"

#include "base/glob.hpp"
#include "base/text.hpp"
#include "batch/debug/non_finite_search.hpp"
#include "render/debug/invocation_picker.hpp"

#include <fmt/core.h>

namespace tintype {
namespace {

std::optional<Focus> pick_invocation(const ActiveJob& active, InvocationPicker&& picker) {
    try {
        render_inspected(active, picker, {.samples = 1});
    } catch (const Failure&) {
        return std::nullopt;  // Then `debug` would fail too.
    }
    return picker.picked;
}

// A glob for the job among those that its input alone gives.
std::string glob_for(const Job& job) {
    const std::string ending =
        (job.variant.empty() ? "" : '@' + job.variant) + (job.view.empty() ? "" : '@' + job.view);
    const std::string stem = Path(job.name.substr(0, job.name.size() - ending.size())).filename();
    // A model's name is a part of the job's only beside other models.
    const std::string glob = (job.model.empty() ? escape_glob(stem) : "*") + escape_glob(ending);
    return glob + (job.frame ? '.' + job.frame_text() : "");
}

std::string debug_command(const Job& job, const std::vector<std::string>& arguments, const Focus& focus) {
    std::vector<std::string> words{job.input.string().starts_with('-') && job.input != "-" ? "./" + job.input.string()
                                                                                           : job.input.string()};
    if (!job.model.empty()) words.push_back(job.model);
    // --scene and --input are refused unless some input takes them.
    std::ranges::copy_if(arguments, std::back_inserter(words), [&](const std::string& argument) {
        if (argument.starts_with("--samples=")) return false;  // A trace takes one.
        if (argument.starts_with("--scene=")) return !is_scene_file(job.input) && job.input != "-";
        return !argument.starts_with("--input=") || is_shader_file(job.input);
    });
    const auto add = [&](const std::string& option, const std::string& value) {
        if (value.starts_with('-')) return words.push_back(option + '=' + value);
        words.insert(words.end(), {option, value});
    };
    if (job.frame || !job.variant.empty() || !job.view.empty()) add("--only", glob_for(job));
    if (!focus.pass.empty()) add("--pass", focus.pass);
    for (int i = 0; i < 3; ++i)
        if (focus.part[i] >= 0) add(std::string("--") + target_part_names.at(i), std::to_string(focus.part[i]));
    const glm::ivec3 id = focus.id;
    if (focus.kind == Focus::Kind::pixel) add("--pixel", fmt::format("{},{}", id.x, id.y));
    if (focus.kind == Focus::Kind::vertex) add("--vertex", std::to_string(id.x));
    if (focus.kind == Focus::Kind::invocation) add("--invocation", fmt::format("{},{},{}", id.x, id.y, id.z));
    std::ranges::transform(words, words.begin(), shell_word);
    return "tintype debug " + join(words, " ");
}

}  // namespace

std::vector<Fingerprint> fingerprints_of_one_sample(const ActiveJob& active) {
    Fingerprinter fingerprinter(active.world.scene());
    active.renderer.render(active.world, {.progress = active.progress, .samples = 1, .observer = &fingerprinter});
    return fingerprinter.take();
}

std::vector<std::string> non_finite_notes(const ActiveJob& active, const Rendering& rendering) {
    if (!Renderer::read_shaders(active.world)) return {};
    try {
        const NonFiniteSearch search = find_non_finite(active, {}, {.is_test = rendering.has_non_finite_position});
        // A shader may make infinities on purpose elsewhere.
        std::vector<std::string> lines;
        for (const NonFiniteOrigin& origin : search.origins)
            if (origin.fate == Fate::reaches_image) std::ranges::copy(origin.lines, std::back_inserter(lines));
        return lines;
    } catch (const Failure& failure) {
        return {to_string(failure.diagnostics().front())};  // The test has failed all the same.
    }
}

std::string debug_hint(const ActiveJob& active, const std::vector<std::string>& arguments, glm::ivec2 worst_pixel,
                       const std::vector<Suspect>& suspects, bool is_same_platform) {
    if (!Renderer::read_shaders(active.world) || active.world.scene().camera.is_panorama()) return {};
    std::optional<Focus> focus;
    if (suspects.empty()) focus = pick_invocation(active, {"", false, {}, worst_pixel});
    for (const Suspect& suspect : suspects)
        if (!focus)
            focus = pick_invocation(active, {suspect.now->pass, suspect.now->source.runs_once,
                                             suspect.changed_place(is_same_platform), worst_pixel});
    if (!focus) return {};
    const bool is_worst = focus->kind == Focus::Kind::pixel && glm::ivec2(focus->id) == worst_pixel;
    return fmt::format("to trace {}: {}",
                       is_worst              ? "the worst pixel"
                       : focus->pass.empty() ? "your shaders"
                                             : "that pass",
                       debug_command(active.job, arguments, *focus));
}

}  // namespace tintype
