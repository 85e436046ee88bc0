#include "base/text.hpp"
#include "compare/compare.hpp"
#include "compare/layers.hpp"

#include <fmt/format.h>

namespace tintype {
namespace {

struct RuleWords {
    std::string_view name, meaning;
};

RuleWords words_for(Rule rule) {
    switch (rule) {
    case Rule::timing: return {"timing", "the frames are shown at other times"};
    case Rule::size: return {"size", "the sizes differ"};
    case Rule::layer: return {"layer", "a layer is in one file only"};
    case Rule::frame: return {"frame", "a frame is in one file only"};
    case Rule::non_finite: return {"non_finite", "a NaN or infinity is in one image only"};
    case Rule::exact: return {"exact", "pixels are not exactly equal"};
    case Rule::strict: return {"strict", "pixels are more than 2 levels off"};
    case Rule::pixel: return {"pixel", "a pixel of a tiny image changed"};
    case Rule::patch: return {"patch", "something appeared, vanished or changed"};
    case Rule::points: return {"points", "many small points appeared, vanished or changed colour"};
    case Rule::shade: return {"shade", "an area changed in brightness, colour or alpha"};
    case Rule::moved: return {"moved", "edges moved"};
    case Rule::width: return {"width", "thin lines became wider or narrower"};
    case Rule::sharpness: return {"sharpness", "edges became harder or softer"};
    case Rule::spot: return {"spot", "a small detail changed its shape"};
    }
    return {};
}

std::string pixels_text(const Comparison& comparison) {
    if (comparison.differing_pixels == 0) return "identical";

    const std::string figures = fmt::format("largest error {:.4g}, PSNR {:.1f} dB, SSIM {:.4f}", comparison.max_error,
                                            comparison.psnr, comparison.ssim);
    if (comparison.regions.empty()) {
        return fmt::format("within tolerance: noise in {}; {}", counted(comparison.differing_pixels, "pixel"), figures);
    }

    const auto& [bounds, pixels, rule] = comparison.regions.front();
    std::string line = fmt::format("{}: {}; {} in {}x{} at ({}, {})", name(rule), words_for(rule).meaning,
                                   counted(pixels, "pixel"), bounds.width, bounds.height, bounds.x, bounds.y);
    if (comparison.region_count > 1) line += " and " + counted(comparison.region_count - 1, "more region");
    if (std::ranges::count(comparison.tripped, Rule::non_finite) > 0 && rule != Rule::non_finite)
        line += fmt::format("; {}", words_for(Rule::non_finite).meaning);
    return line + "; " + figures;
}

}  // namespace

std::string_view name(Rule rule) {
    return words_for(rule).name;
}

std::string summarize(const Comparison& comparison) {
    if (!comparison.same() && (comparison.tripped.front() == Rule::layer || comparison.tripped.front() == Rule::frame))
        return fmt::format("missing from the {} image", comparison.actual_size.x == 0 ? "actual" : "expected");
    if (comparison.expected_size == comparison.actual_size) return pixels_text(comparison);
    const bool has_overlap = comparison.failing_pixels == 0 || !comparison.regions.empty();
    return fmt::format("{}: expected {}x{}, got {}x{}{}", name(Rule::size), comparison.expected_size.x,
                       comparison.expected_size.y, comparison.actual_size.x, comparison.actual_size.y,
                       has_overlap ? "; where they overlap, " + pixels_text(comparison) : "");
}

std::string summarize(const FileComparison& comparison) {
    const std::vector<LayerComparison>& layers = comparison.layers;
    const LayerComparison& shown = layers[comparison.reported];
    if (comparison.frame) {
        if (shown.comparison.same() && shown.comparison.differing_pixels == 0)
            return comparison.frames > 1 ? "identical in all " + counted(comparison.frames, "frame") : "identical";
        return fmt::format("{}: {}", comparison.frame->name,
                           comparison.timing.empty() ? summarize(shown.comparison) : "timing: " + comparison.timing);
    }
    if (shown.name.empty()) return summarize(shown.comparison);
    if (layers.size() > 1 && shown.comparison.same() && shown.comparison.differing_pixels == 0)
        return "identical in all " + counted(std::ssize(layers), "layer");

    constexpr std::size_t most_listed = 8;
    std::vector<std::string> others;
    for (const LayerComparison& layer : layers) {
        const bool is_listed =
            shown.comparison.same() ? layer.comparison.differing_pixels > 0 : !layer.comparison.same();
        if (is_listed && &layer != &shown) others.push_back(in_quotes(layer.name));
    }
    std::string line = fmt::format("layer {}: {}", in_quotes(shown.name), summarize(shown.comparison));
    if (others.empty()) return line;
    if (others.size() > most_listed) {
        others[most_listed - 1] = fmt::format("and {} more", others.size() - most_listed + 1);
        others.resize(most_listed);
    }
    return fmt::format("{}; {}: {}", line, shown.comparison.same() ? "also within tolerance" : "also different",
                       join(others, ", "));
}

}  // namespace tintype
