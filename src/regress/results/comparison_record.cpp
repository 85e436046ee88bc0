#include "regress/results/comparison_record.hpp"

namespace tintype {
namespace {

Rule read_rule(const JsonView& value) {
    for (int rule = 0; !name(Rule(rule)).empty(); ++rule)
        if (name(Rule(rule)) == value.string()) return Rule(rule);
    value.fail("there is no such rule", "upgrade tintype");
}

}  // namespace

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

Comparison read_comparison(const JsonView& record) {
    Comparison comparison;
    for (const JsonView& rule : record["rules"].items()) comparison.tripped.push_back(read_rule(rule));
    for (const JsonView& region : record["regions"].items()) {
        const glm::ivec2 at = read_pixels(region["x"], region["y"]),
                         size = read_pixels(region["width"], region["height"]);
        comparison.regions.push_back(
            {{at.x, at.y, size.x, size.y}, region["pixels"].count(0), read_rule(region["rule"])});
    }
    comparison.region_count = record["region_count"].count(0);
    comparison.failing_pixels = record["failing_pixels"].count(0);
    comparison.differing_pixels = record["differing_pixels"].count(0);
    constexpr double infinity = std::numeric_limits<double>::infinity();  // JSON has null for it.
    comparison.max_error = record["max_error"].number(infinity);
    comparison.psnr = record["psnr"].number(infinity);
    comparison.ssim = record["ssim"].number(infinity);
    comparison.expected_size = read_pixels(record["expected_size"][0], record["expected_size"][1]);
    comparison.actual_size = read_pixels(record["actual_size"][0], record["actual_size"][1]);
    return comparison;
}

glm::ivec2 read_pixels(const JsonView& x, const JsonView& y) {
    return glm::min(glm::dvec2(x.count(0), y.count(0)), double(std::numeric_limits<int>::max()));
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
