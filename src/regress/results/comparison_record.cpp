#include "regress/results/comparison_record.hpp"

namespace tintype {

Json comparison_record(const Comparison& comparison) {
    Json::Array rules;
    for (const Rule rule : comparison.tripped) rules.emplace_back(name(rule));
    Json::Array regions;
    for (const auto& [box, pixels, rule] : comparison.regions)
        regions.emplace_back(Json::Object{{"x", box.x},
                                          {"y", box.y},
                                          {"width", box.width},
                                          {"height", box.height},
                                          {"pixels", pixels},
                                          {"rule", name(rule)}});
    const auto size = [](glm::ivec2 value) { return Json::Array{value.x, value.y}; };
    return Json::Object{{"same", comparison.same()},
                        {"rules", std::move(rules)},
                        {"regions", std::move(regions)},
                        {"region_count", comparison.region_count},
                        {"failing_pixels", comparison.failing_pixels},
                        {"differing_pixels", comparison.differing_pixels},
                        {"max_error", comparison.max_error},
                        {"psnr", comparison.psnr},
                        {"ssim", comparison.ssim},
                        {"expected_size", size(comparison.expected_size)},
                        {"actual_size", size(comparison.actual_size)}};
}

Json comparison_record(const FileComparison& comparison) {
    Json record = comparison_record(comparison.comparison());
    if (comparison.frame) record.set("frame", comparison.frame->index);
    if (!comparison.timing.empty()) record.set("timing", comparison.timing);
    const std::string& reported_name = comparison.layers[comparison.reported].name;
    if (reported_name.empty()) return record;
    Json::Array layers;
    for (const LayerComparison& layer : comparison.layers) {
        Json& entry = layers.emplace_back(comparison_record(layer.comparison));
        entry.object()->insert(entry.object()->begin(), {"name", layer.name});
    }
    record.set("layer", reported_name);
    record.set("layers", std::move(layers));
    return record;
}

Content content_of_file(const Path& path) {
    const std::string kind = extension_of(path) == ".exr" ? extension_of(path.stem()) : "";
    return kind == ".depth"                                          ? Content::depth
           : kind == ".normal"                                       ? Content::normals
           : kind == ".id" || kind == ".part" || kind == ".instance" ? Content::ids
                                                                     : Content::color;
}

}  // namespace tintype
