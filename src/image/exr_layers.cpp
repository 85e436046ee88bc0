// Follows "Technical Introduction to OpenEXR": the sections "Channel Names" and "Luminance/Chroma Images".
#include "image/exr_layers.hpp"

#include "base/diagnostics.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

#include <array>
#include <map>

namespace tintype {
namespace {

using Kind = ExrLayer::Kind;

std::string last_component(const std::string& name) {
    return name.substr(name.rfind('.') + 1);
}

std::string join_with_dot(const std::string& outer, const std::string& inner) {
    return outer.empty() || inner.empty() ? outer + inner : outer + '.' + inner;
}

// The channels of one part whose names agree up to the last dot.
struct ChannelGroup {
    std::vector<ExrChannel> channels;

    bool has(std::string_view letter, std::string_view word = {}) const { return find(letter, word) != channels.end(); }

    // Removes and returns a channel, or returns an unnamed one.
    ExrChannel take(std::string_view letter, std::string_view word = {}) {
        const auto found = find(letter, word);
        if (found == channels.end()) return {};
        ExrChannel channel = *found;
        channels.erase(found);
        return channel;
    }

    // Writers differ: R, r and red are all in use.
    std::vector<ExrChannel>::const_iterator find(std::string_view letter, std::string_view word) const {
        return std::ranges::find_if(channels, [&](const ExrChannel& channel) {
            const std::string name = lowercase(last_component(channel.name));
            return name == letter || (!word.empty() && name == word);
        });
    }
};

std::vector<ExrLayer> layers_in_group(ChannelGroup group, const std::string& name, int part) {
    std::vector<ExrLayer> layers;
    const std::string color_name = name.empty() ? "RGB" : name;
    if (group.has("r", "red") && group.has("g", "green") && group.has("b", "blue")) {
        layers.push_back(
            {color_name,
             Kind::color,
             part,
             {group.take("r", "red"), group.take("g", "green"), group.take("b", "blue"), group.take("a", "alpha")}});
    } else if (group.has("y") && !group.has("x")) {
        layers.push_back({color_name,
                          Kind::luminance,
                          part,
                          {group.take("y"), group.take("ry"), group.take("by"), group.take("a", "alpha")}});
    }
    if (group.has("x") && group.has("y") && group.has("z"))
        layers.push_back(
            {join_with_dot(name, "XYZ"), Kind::vector, part, {group.take("x"), group.take("y"), group.take("z")}});
    for (const ExrChannel& channel : group.channels)
        layers.push_back({join_with_dot(name, last_component(channel.name)), Kind::single, part, {channel}});
    return layers;
}

// Lower is better. The format itself names only plain R, G and B; the other names are what renderers write.
int beauty_rank(const ExrLayer& layer) {
    constexpr std::array usual_names{"rgb",    "rgba", "combined", "beauty", "color",
                                     "colour", "c",    "ci",       "main",   "image"};
    if (layer.kind == Kind::single) return 7;
    if (layer.kind == Kind::vector) return 6;
    const bool has_usual_name = std::ranges::count(usual_names, lowercase(last_component(layer.name))) > 0;
    const bool is_unprefixed = layer.channels[0].name.find('.') == std::string::npos;
    const bool is_grey = layer.channels[1].name.empty();
    if (is_grey) return is_unprefixed || has_usual_name ? 3 : 5;
    if (is_unprefixed) return has_usual_name ? 0 : 1;
    return has_usual_name ? 2 : 4;
}

}  // namespace

std::vector<ExrLayer> layers_of(const ExrFile& file) {
    const std::vector<ExrPart>& parts = file.parts();
    std::vector<std::map<std::string, ChannelGroup>> groups(parts.size());
    std::map<std::string, int> parts_with_prefix;
    for (int part = 0; part < std::ssize(parts); ++part) {
        if (parts[part].is_deep) continue;
        for (const ExrChannel& channel : parts[part].channels) {
            const std::size_t dot = channel.name.rfind('.');
            groups[part][channel.name.substr(0, dot == std::string::npos ? 0 : dot)].channels.push_back(channel);
        }
        for (const auto& [prefix, group] : groups[part]) ++parts_with_prefix[prefix];
    }

    // A part's name is used only where it is needed, so that a layer keeps its name when it moves to another part.
    std::vector<ExrLayer> layers;
    std::map<std::string, int> uses;
    for (int part = 0; part < std::ssize(parts); ++part) {
        for (const auto& [prefix, group] : groups[part]) {
            const bool needs_part = prefix.empty() || parts_with_prefix[prefix] > 1;
            for (ExrLayer& layer :
                 layers_in_group(group, join_with_dot(needs_part ? parts[part].name : "", prefix), part)) {
                if (const int use = ++uses[layer.name]; use > 1) layer.name += fmt::format(" ({})", use);
                layers.push_back(std::move(layer));
            }
        }
    }
    std::ranges::stable_sort(layers, {}, beauty_rank);
    return layers;
}

ExrLayer beauty_layer(const ExrFile& file) {
    std::vector<ExrLayer> layers = layers_of(file);
    if (!layers.empty() && layers[0].kind != Kind::single) return layers[0];

    const auto alpha = std::ranges::find(layers, "A", &ExrLayer::name);
    if (layers.size() == 2 && alpha != layers.end()) {
        ExrLayer grey = layers[alpha == layers.begin() ? 1 : 0];
        grey.channels = {grey.channels[0], {}, {}, alpha->channels[0]};
        return grey;
    }
    if (layers.size() == 1) return layers[0];
    refuse_deep_parts(file);
    throw bad_file(file.name(), "cannot read the OpenEXR image: it has neither R, G and B channels nor a single one");
}

std::vector<ExrLayer> split_layer(const ExrLayer& layer) {
    const auto is_named = [](const ExrChannel& channel) { return !channel.name.empty(); };
    if (std::ranges::count_if(layer.channels, is_named) == 1) return {layer};
    std::vector<ExrLayer> layers;
    for (const ExrChannel& channel : layer.channels) {
        if (is_named(channel))
            layers.push_back(
                {join_with_dot(layer.name, last_component(channel.name)), Kind::single, layer.part, {channel}});
    }
    return layers;
}

void refuse_deep_parts(const ExrFile& file) {
    for (const ExrPart& part : file.parts()) {
        if (!part.is_deep) continue;
        throw bad_file(file.name(),
                       fmt::format("{} holds deep data, which is not supported",
                                   part.name.empty() ? "the image" : "the part " + in_quotes(part.name)),
                       "flatten it first, for example with `oiiotool --flatten`");
    }
}

ImageF read_layer(ExrFile& file, const ExrLayer& layer, glm::ivec2 level) {
    ImageF image = file.read(layer.part, layer.channels, level);
    if (layer.kind == Kind::color || layer.kind == Kind::vector) return image;

    const bool has_chroma =
        layer.kind == Kind::luminance && !(layer.channels[1].name.empty() && layer.channels[2].name.empty());
    const glm::vec3 weights = file.parts()[layer.part].luminance_weights;
    for (glm::vec4& pixel : image.pixels()) {
        const float luminance = pixel.r;
        if (has_chroma) {
            const float red = (pixel.g + 1) * luminance;
            const float blue = (pixel.b + 1) * luminance;
            pixel = {red, (luminance - weights.r * red - weights.b * blue) / weights.g, blue, pixel.a};
        } else {
            pixel.g = pixel.b = luminance;
        }
    }
    return image;
}

ImageF crop_or_pad_to_window(ImageF pixels, const ExrFile& file, const ExrLayer& layer, const ExrWindow& window) {
    const ExrWindow& data = file.parts()[layer.part].data_window;
    if (data == window) return pixels;
    const bool has_alpha = layer.channels.size() == 4 && !layer.channels[3].name.empty();
    ImageF result(int(window.size.x), int(window.size.y), {0, 0, 0, has_alpha ? 0 : 1});
    const glm::i64vec2 low = glm::max(data.corner, window.corner);
    const glm::i64vec2 high = glm::min(data.corner + data.size, window.corner + window.size);
    for (std::int64_t y = low.y; y < high.y && low.x < high.x; ++y) {
        std::copy_n(&pixels.at(int(low.x - data.corner.x), int(y - data.corner.y)), high.x - low.x,
                    &result.at(int(low.x - window.corner.x), int(y - window.corner.y)));
    }
    return result;
}

}  // namespace tintype
