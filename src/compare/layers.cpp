#include "compare/layers.hpp"

#include "base/diagnostics.hpp"
#include "compare/difference_image.hpp"
#include "compare/file_pair.hpp"
#include "compare/frames.hpp"
#include "compare/layer_content.hpp"
#include "image/decode.hpp"
#include "image/exr.hpp"
#include "image/orientation.hpp"

#include <fmt/core.h>

#include <map>

namespace tintype {
namespace {

using namespace comparing;

// Which layer is reported. One whose pixels fail says more than one that is missing.
int severity(const Comparison& comparison) {
    if (comparison.same()) return comparison.differing_pixels > 0 ? 1 : 0;
    return comparison.tripped.front() == Rule::layer ? 2 : 3;
}

ExrWindow display_window(const ExrFile& file) {
    return {{0, 0}, file.display_size()};
}

ExrWindow enclosing(const ExrWindow& a, const ExrWindow& b) {
    const glm::i64vec2 corner = glm::min(a.corner, b.corner);
    return {corner, glm::max(a.corner + a.size, b.corner + b.size) - corner};
}

class ExrPair {
public:
    ExrPair(const EncodedImage& expected, const EncodedImage& actual, const CompareOptions& options,
            DrawDifference draw)
        : expected_(expected.bytes, expected.name), actual_(actual.bytes, actual.name), options_(options), draw_(draw) {
    }

    FileComparison run() {
        refuse_deep_parts(expected_);
        refuse_deep_parts(actual_);
        const std::vector<TypedLayer> expected_layers = typed_layers(expected_, options_.content);
        const std::vector<TypedLayer> actual_layers = typed_layers(actual_, options_.content);
        if (expected_layers.empty()) throw bad_file(expected_.name(), "the image has no channels");
        if (actual_layers.empty()) throw bad_file(actual_.name(), "the image has no channels");
        if (has_one_size()) check_ignored_area(expected_.display_size(), options_);

        std::multimap<std::string, const TypedLayer*> unpaired;
        for (const TypedLayer& layer : actual_layers) unpaired.emplace(layer.layer.name, &layer);
        for (const TypedLayer& layer : expected_layers) {
            const auto match = unpaired.lower_bound(layer.layer.name);
            if (match == unpaired.end() || match->first != layer.layer.name) {
                add_missing(expected_, layer);
            } else {
                compare_layers(layer, *match->second);
                unpaired.erase(match);
            }
        }
        for (const auto& [name, layer] : unpaired) add_missing(actual_, *layer);
        if (result_.layers.size() == 1) result_.layers[0].name.clear();
        return std::move(result_);
    }

private:
    // Draws the difference of the layer to report while its pixels are in memory.
    Comparison& add(std::string name, Comparison comparison, AnyImage& expected, AnyImage& actual,
                    const CompareOptions& options) {
        if (result_.layers.empty() || severity(comparison) > severity(result_.comparison())) {
            result_.reported = result_.layers.size();
            if (draw_ == DrawDifference::always || (draw_ == DrawDifference::on_failure && !comparison.same()))
                result_.difference = difference_image(expected, actual, comparison, options);
            if (draw_ == DrawDifference::always || !comparison.same())
                result_.pair = {std::make_shared<AnyImage>(std::move(expected)),
                                std::make_shared<AnyImage>(std::move(actual)), options};
        }
        comparison.changed = {};
        result_.layers.push_back({std::move(name), std::move(comparison)});
        return result_.layers.back().comparison;
    }

    bool has_one_size() const { return expected_.display_size() == actual_.display_size(); }

    static AnyImage read_window(ExrFile& file, const ExrLayer& layer, Content content, const ExrWindow& window) {
        return crop_or_pad_to_window(read_as(content, file, layer, {}), file, layer, window);
    }

    CompareOptions options_for(Content content, const ExrWindow& window, glm::ivec2 size) const {
        CompareOptions options = scaled_options(options_, window.corner, window.size, size);
        options.content = content;
        return options;
    }

    void add_missing(ExrFile& file, const TypedLayer& typed) {
        AnyImage expected = read_window(file, typed.layer, typed.content, display_window(file));
        AnyImage actual = ImageF(0, 0);
        if (&file == &actual_) std::swap(expected, actual);
        Comparison comparison = compare(expected, actual);
        comparison.tripped = {Rule::layer};
        add(typed.layer.name, std::move(comparison), expected, actual, {.content = typed.content});
    }

    void compare_layers(const TypedLayer& before, const TypedLayer& after) {
        // Ids are one channel. They can be read from any other single channel, but not from a colour.
        const bool are_single = split_layer(before.layer).size() == 1 && split_layer(after.layer).size() == 1;
        const Content content = before.content == after.content ? before.content
                                : are_single                    ? std::max(before.content, after.content)
                                                                : Content::color;
        const ExrWindow& expected_data = expected_.parts()[before.layer.part].data_window;
        const ExrWindow& actual_data = actual_.parts()[after.layer.part].data_window;
        compare_full_resolution(before.layer, after.layer, content,
                                enclosing(display_window(expected_), enclosing(expected_data, actual_data)));
        if (has_one_size() && expected_data == actual_data)
            compare_reduced_levels(before.layer, after.layer, content, expected_data);
    }

    // `window` holds the display window and all the data outside it.
    void compare_full_resolution(const ExrLayer& before, const ExrLayer& after, Content content, ExrWindow window) {
        if (has_one_size())
            check_exr_size(window.size, "the rectangle around both images' windows", actual_.name());
        else
            window = display_window(expected_);
        auto [expected, actual] = read_both(
            [&] { return read_window(expected_, before, content, window); },
            [&] { return read_window(actual_, after, content, has_one_size() ? window : display_window(actual_)); });
        const CompareOptions options = options_for(content, window, window.size);
        Comparison& added = add(before.name, compare(expected, actual, options), expected, actual, options);
        added.expected_size = expected_.display_size();
        added.actual_size = actual_.display_size();
        for (Region& region : added.regions) {
            region.bounds.x += int(window.corner.x);
            region.bounds.y += int(window.corner.y);
        }
    }

    // Only the levels that both files have: making mip levels does not change an image.
    void compare_reduced_levels(const ExrLayer& before, const ExrLayer& after, Content content, const ExrWindow& data) {
        const std::vector<glm::ivec2> actual_levels = actual_.mip_levels(after.part);
        for (const glm::ivec2 level : expected_.mip_levels(before.part)) {
            if (std::ranges::find(actual_levels, level) == actual_levels.end()) continue;
            auto [expected, actual] = read_both([&] { return AnyImage(read_as(content, expected_, before, level)); },
                                                [&] { return AnyImage(read_as(content, actual_, after, level)); });
            const CompareOptions options = options_for(content, data, size_of(expected));
            if (ignores_every_pixel(size_of(expected), options)) continue;
            add(fmt::format("{} (level {}, {})", before.name, level.x, level.y), compare(expected, actual, options),
                expected, actual, options);
        }
    }

    ExrFile expected_;
    ExrFile actual_;
    const CompareOptions& options_;
    DrawDifference draw_;
    FileComparison result_;
};

// Empty unless the file is an OpenEXR file with several layers.
std::string beauty_name(const EncodedImage& image) {
    if (!is_exr(image.bytes)) return {};
    const ExrFile file(image.bytes, image.name);
    return layers_of(file).size() > 1 ? beauty_layer(file).name : "";
}

}  // namespace

FileComparison compare_encoded(const EncodedImage& expected, const EncodedImage& actual, const CompareOptions& options,
                               DrawDifference draw) {
    CompareOptions file_options = options;
    file_options.premultiplied = is_exr(expected.bytes) || is_exr(actual.bytes);
    if (is_exr(expected.bytes) && is_exr(actual.bytes)) return ExrPair(expected, actual, file_options, draw).run();
    FileComparison comparison = compare_frames(expected, actual, file_options, draw);
    comparison.layers[0].name = beauty_name(expected) + beauty_name(actual);
    return comparison;
}

FileComparison compare_pair(ComparedPair pair, DrawDifference draw) {
    FileComparison result;
    result.layers.push_back({"", compare(*pair.expected, *pair.actual, pair.options)});
    if (draw == DrawDifference::always || (draw == DrawDifference::on_failure && !result.comparison().same()))
        result.difference = difference_image(*pair.expected, *pair.actual, result.comparison(), pair.options);
    result.pair = std::move(pair);
    return result;
}

FileComparison compare_with_itself(const EncodedImage& file, const CompareOptions& options) {
    FileComparison result;
    Comparison& comparison = result.layers.emplace_back().comparison;
    comparison.expected_size = comparison.actual_size = upright_size(file.bytes, file.name);
    check_is_whole(file.bytes, file.name);
    check_ignored_area(comparison.actual_size, options);
    return result;
}

}  // namespace tintype
