#include "scene/format/animation.hpp"

#include "scene/color_text.hpp"
#include "scene/format/patch.hpp"
#include "scene/format/read_scene.hpp"
#include "scene/format/reader.hpp"

#include <algorithm>
#include <set>

namespace tintype {
namespace {

Json value_at(const Track& track, double time, Encoding encoding) {
    const std::size_t last = track.keys.size() - 1;
    const auto time_of = [](const Json& key) { return *key.array()->front().number(); };
    const std::size_t key =
        std::ranges::upper_bound(track.keys.begin() + 1, track.keys.end(), time, {}, time_of) - track.keys.begin() - 1;
    const Json& key_value = track.keys[key].array()->back();
    if (key == last || time <= track.time_of(key) || track.interpolation == Easing::step ||
        key_value.boolean() != nullptr)
        return key_value;

    // A single number applies to all components, as in a colour or a scale.
    const auto values = [&](std::size_t i) { return components_of(track.keys[i].array()->back(), encoding); };
    const auto component = [&](std::size_t i, std::size_t k) { return values(i)[std::min(k, values(i).size() - 1)]; };
    const auto slope = [&](std::size_t i, std::size_t k) {
        return (component(i + 1, k) - component(i, k)) / (track.time_of(i + 1) - track.time_of(i));
    };
    // Fritsch and Butland's tangents, which never overshoot; motion starts and ends at rest.
    const auto tangent = [&](std::size_t i, std::size_t k) {
        if (i == 0 || i == last || slope(i - 1, k) * slope(i, k) <= 0) return 0.0;
        return 2 / (1 / slope(i - 1, k) + 1 / slope(i, k));
    };
    const double span = track.time_of(key + 1) - track.time_of(key);
    const double t = (time - track.time_of(key)) / span;
    const bool smooth = track.interpolation == Easing::smooth;
    const double weight = smooth ? t * t * (3 - 2 * t) : t;
    Json::Array numbers;
    for (std::size_t k = 0; k < std::max(values(key).size(), values(key + 1).size()); ++k) {
        const double tangent_term =
            smooth ? span * t * (1 - t) * ((1 - t) * tangent(key, k) - t * tangent(key + 1, k)) : 0;
        numbers.emplace_back(std::lerp(component(key, k), component(key + 1, k), weight) + tangent_term);
        numbers.back().set_origin(key_value.origin());
    }
    Json value = numbers.size() == 1 && key_value.array() == nullptr ? numbers[0] : Json(numbers);
    // Between two hex colours the result stays a hex colour, so that it keeps their alpha and users' shaders still get
    // it undecoded.
    if (const Json& next = track.keys[key + 1].array()->back();
        key_value.string() != nullptr && next.string() != nullptr) {
        const double alpha =
            std::lerp(parse_hex_color(*key_value.string())->a, parse_hex_color(*next.string())->a, weight);
        value = to_hex_color16({*numbers[0].number(), *numbers[1].number(), *numbers[2].number(), alpha}, encoding);
    }
    return with_origin(std::move(value), key_value.origin());
}

}  // namespace

Json animate(const Json& document, const std::vector<Track>& tracks, double time) {
    Json json = document;
    Patcher patcher(json);
    for (const Track& track : tracks) patcher.apply({track.target, value_at(track, time, encoding_of(document))});
    return json;
}

Diagnostics check_targets(const Json& document, const std::vector<Track>& tracks, Diagnostics& errors) {
    Json json = document;
    Patcher patcher(json);
    std::vector<std::string> pointers;
    pointers.reserve(tracks.size());
    try {
        for (const Track& track : tracks)
            pointers.push_back(patcher.apply({track.target, track.keys[0].array()->back()}));
    } catch (const Failure& failure) {
        errors.push_back(failure.diagnostics().front());
        return {};
    }
    ParsedScene parsed = read_scene(json);
    const std::set<std::string> fixed_pointers(parsed.fixed_pointers.begin(), parsed.fixed_pointers.end());
    const auto is_fixed = [&](std::string pointer) {
        while (!pointer.empty() && !fixed_pointers.contains(pointer)) pointer.erase(pointer.rfind('/'));
        return !pointer.empty();
    };
    for (std::size_t i = 0; i < tracks.size() && parsed.errors.size() < Reader::max_errors; ++i)
        if (is_fixed(pointers[i]))
            parsed.errors.push_back(
                tracks[i].location.error(tracks[i].target + " cannot be animated: it is fixed for the whole sequence",
                                         R"(to change a mesh's size, animate the object's "scale")"));
    std::ranges::move(parsed.errors, std::back_inserter(errors));
    return std::move(parsed.warnings);
}

}  // namespace tintype
