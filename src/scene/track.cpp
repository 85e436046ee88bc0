#include "scene/track.hpp"

#include "base/slots.hpp"
#include "scene/color_text.hpp"

#include <fmt/core.h>

namespace tintype {
namespace {

std::string keys_error(const Track& track) {
    if (track.keys.empty()) return "there are no keys";
    std::size_t width = 1;
    for (std::size_t i = 0; i < track.keys.size(); ++i) {
        const Json::Array* key = track.keys[i].array();
        if (key == nullptr || key->size() != 2 || key->front().number() == nullptr)
            return fmt::format("key {} is not [time, value]", i);
        const bool is_flag = key->back().boolean() != nullptr;
        const std::size_t size = is_flag ? 1 : components_of(key->back(), Encoding::none).size();
        if (size == 0) return fmt::format("the value of key {} is not a number, a vector, a colour, true or false", i);
        if (is_flag != (track.keys[0].array()->back().boolean() != nullptr))
            return fmt::format("key {} is of another kind than the first: true and false do not mix with numbers", i);
        if (size > 1 && width > 1 && size != width)
            return fmt::format("key {} has {} numbers, and an earlier one {}", i, size, width);
        if (i > 0 && track.time_of(i) <= track.time_of(i - 1))
            return fmt::format("the time of key {} is not after the one before", i);
        width = std::max(width, size);
    }
    return {};
}

}  // namespace

std::vector<double> components_of(const Json& value, Encoding encoding) {
    std::vector<double> numbers;
    if (const double* number = value.number()) return {*number};
    if (const std::optional<glm::vec4> color = parse_hex_color(value.string() != nullptr ? *value.string() : "")) {
        const glm::vec4 linear = decode_color(*color, encoding);
        return {linear.r, linear.g, linear.b};
    }
    if (const Json::Array* items = value.array()) {
        for (const Json& item : *items) {
            if (item.number() == nullptr) return {};
            numbers.push_back(*item.number());
        }
    }
    return numbers;
}

void Track::describe(Fields& f) {
    const auto key = [](Json& item) -> Slot {
        return {form::Anything{"`[time, value]`", [&item](const Json& value, const SourceLocation&) { item = value; }}};
    };
    f.keep_location(location);
    f.add("target", slot::text(target),
          "A pointer to the number, vector, colour or flag to animate. Values whose change would rebuild an asset, "
          "such as a "
          "mesh's size, cannot be animated.")
        .required();
    f.add("keys", slot::list(keys, key),
          "The keyframes in order of time, which is in seconds. Colours are interpolated in linear light, and a flag "
          "holds until the next key.")
        .required();
    f.add("interpolation", slot::word(interpolation, {"step", "linear", "smooth"}),
          "How values change between keyframes. `smooth` starts and ends at rest, and never overshoots.");
    f.rule("keys", [this] { return keys_error(*this); });
}

}  // namespace tintype
