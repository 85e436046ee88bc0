#include "regress/shader_hints.hpp"

#include "base/text.hpp"
#include "batch/debug/non_finite_search.hpp"
#include "render/effects/chain.hpp"

#include <fmt/core.h>

namespace tintype {

std::vector<Fingerprint> take_fingerprints(const ActiveJob& active) {
    const Scene& scene = active.world.scene();
    if (!scene.has_pipeline() && !has_user_effects(scene.effects)) return {};
    Fingerprinter fingerprinter;
    active.renderer.render(active.world, {.progress = active.progress, .samples = 1, .observer = &fingerprinter});
    return std::move(fingerprinter.fingerprints);
}

std::vector<std::string> non_finite_notes(const ActiveJob& active, const Rendering& rendering) {
    if (!Renderer::read_shaders(active.world)) return {};
    // A shader may make infinities on purpose elsewhere, so the search starts where the fault shows.
    const bool is_in_pixel = !rendering.has_non_finite_position && !active.world.scene().camera.is_panorama();
    try {
        std::optional<NonFiniteOrigin> origin =
            find_non_finite(active, is_in_pixel ? Focus{Focus::Kind::pixel, {rendering.first_non_finite, -1}}
                                                : Focus{Focus::Kind::vertex});
        if (!origin || origin->operation.is_read)
            if (auto earliest = find_non_finite(active, {})) origin = std::move(earliest);
        return origin ? origin->lines : std::vector<std::string>();
    } catch (const Failure& failure) {
        return {to_string(failure.diagnostics().front())};  // The test has failed all the same.
    }
}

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

std::string debug_command(const Job& job, const std::vector<std::string>& arguments, glm::ivec2 pixel) {
    std::vector<std::string> words{job.input.string().starts_with('-') && job.input != "-" ? "./" + job.input.string()
                                                                                           : job.input.string()};
    if (!job.model.empty()) words.push_back(job.model);
    words.insert(words.end(), arguments.begin(), arguments.end());
    if (job.frame || !job.variant.empty() || !job.view.empty()) {
        std::string glob = "*";
        for (const char letter :
             job.variant.empty() || !job.view.empty() ? Path(job.name).filename().string() : '@' + job.variant)
            glob += std::string(std::string_view("*?[\\").find(letter) != std::string_view::npos ? "\\" : "") + letter;
        words.insert(words.end(), {"--only", glob + (job.frame ? '.' + job.frame_text() : "")});
    }
    words.insert(words.end(), {"--pixel", fmt::format("{},{}", pixel.x, pixel.y)});
    std::ranges::transform(words, words.begin(), shell_word);
    return "tintype debug " + join(words, " ");
}

}  // namespace tintype
