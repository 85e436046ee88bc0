#include "compare/layer_content.hpp"

#include "base/text.hpp"

#include <bit>
#include <cmath>

namespace tintype::comparing {
namespace {

using Kind = ExrLayer::Kind;

// Whether one of the last two parts of a dotted name is among `words`. Earlier parts are the user's own names.
bool is_called(const std::string& name, std::initializer_list<std::string_view> words) {
    const std::vector<std::string> parts = split(lowercase(name), '.');
    return std::any_of(parts.end() - std::min<std::ptrdiff_t>(std::ssize(parts), 2), parts.end(),
                       [&](const std::string& part) { return std::ranges::find(words, part) != words.end(); });
}

bool has_integers(const ExrLayer& layer) {
    return std::ranges::any_of(layer.channels, &ExrChannel::is_integer);
}

// Cryptomatte keeps hashes in the bits of red and blue, and their coverage in green and alpha, of CryptoObject00 and
// so on (Friedman and Jones, "Fully Automatic ID Mattes with Support for Motion Blur and Transparency", 2015).
bool is_cryptomatte(const ExrLayer& layer) {
    return layer.kind == Kind::color && lowercase(layer.name).find("crypto") != std::string::npos &&
           layer.name.back() >= '0' && layer.name.back() <= '9';
}

Content content_of_channel(const ExrLayer& layer) {
    if (has_integers(layer) || is_called(layer.name, {"id", "objectid", "materialid", "indexob", "indexma"}))
        return Content::ids;
    const std::string name = '.' + lowercase(layer.name);
    const bool is_depth = name.ends_with(".z") || name.ends_with(".zback") || is_called(layer.name, {"depth"});
    return is_depth ? Content::depth : Content::color;
}

// Whole numbers are ids as they stand, so that integer and float channels can be compared. Other floats are hashes.
std::uint32_t id_of(float value) {
    const bool is_whole = value >= 0 && value < 0x1p32F && value == std::floor(value);
    return is_whole ? std::uint32_t(value) : std::bit_cast<std::uint32_t>(value);
}

// Content::ids has 24 bits, in red. The top 8 bits are mixed into them, and kept in green for an exact comparison.
glm::vec4 pixel_of_id(std::uint32_t id) {
    const std::uint32_t top = id >> 24;
    return {float((id ^ (top * 0x9E3779U)) & 0xFFFFFFU), float(top), 0, 1};
}

}  // namespace

std::vector<TypedLayer> typed_layers(const ExrFile& file, Content unnamed_content) {
    std::vector<TypedLayer> typed;
    for (const ExrLayer& layer : layers_of(file)) {
        const std::vector<ExrLayer> channels = split_layer(layer);
        const bool is_unnamed = layer.name == "RGB" || layer.name == "XYZ";
        const Content stated = is_unnamed ? unnamed_content : Content::color;
        if (stated == Content::depth || stated == Content::ids) {
            for (const ExrLayer& channel : channels) typed.push_back({channel, stated});
        } else if (is_cryptomatte(layer)) {
            for (std::size_t c = 0; c < channels.size(); ++c)
                typed.push_back({channels[c], c % 2 == 0 ? Content::ids : Content::color});
        } else if (channels.size() == 1 || has_integers(layer)) {
            for (const ExrLayer& channel : channels) typed.push_back({channel, content_of_channel(channel)});
        } else {
            typed.push_back({layer, is_called(layer.name, {"n", "normal", "normals"}) ? Content::normals : stated});
        }
    }
    return typed;
}

ImageF read_as(Content content, ExrFile& file, const ExrLayer& layer, glm::ivec2 level) {
    if (content != Content::ids) return read_layer(file, layer, level);
    ImageF image = file.read(layer.part, layer.channels, level, true);
    const bool is_integer = layer.channels[0].is_integer;
    for (glm::vec4& pixel : image.pixels()) {
        if (is_integer || std::isfinite(pixel.r))
            pixel = pixel_of_id(is_integer ? std::bit_cast<std::uint32_t>(pixel.r) : id_of(pixel.r));
    }
    return image;
}

}  // namespace tintype::comparing
