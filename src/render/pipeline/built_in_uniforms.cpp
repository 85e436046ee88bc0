#include "render/pipeline/built_in_uniforms.hpp"

#include <algorithm>
#include <charconv>

namespace tintype {
namespace {

template <class Value>
UniformValue quantity(const std::vector<Value>& values) {
    gl::Bindings flattened;
    UniformValue result{std::get<gl::Bindings::Numbers>(*flattened.set("", values).find(""))};
    if constexpr (requires { typename Value::col_type; })
        result.rows = result.columns = Value::length();
    else if constexpr (!std::is_arithmetic_v<Value>)
        result.rows = Value::length();
    return result;
}

template <class Value>
UniformValue single(const Value& value) {
    return quantity(std::vector{value});
}

template <class Get>
UniformValue of_lights(const BuiltInUniforms& built_ins, Get get) {
    std::vector<decltype(get(Light{}))> values;
    for (const Light& light : built_ins.snapshot.lights)
        if (!light.is_ambient()) values.push_back(get(light));
    return quantity(values);
}

glm::dvec3 travel_direction(const Light& light) {
    return light.emitter().direction.value_or(glm::dvec3(0, -1, 0));
}

using ValueSource = UniformValue (*)(const BuiltInUniforms&);
using P = const BuiltInUniforms&;

const std::map<std::string, ValueSource>& built_in_sources() {
    static const std::map<std::string, ValueSource> sources{
        {"model", [](P p) { return single(p.model); }},
        {"view", [](P p) { return single(p.view); }},
        {"projection", [](P p) { return single(p.projection); }},
        {"model_view", [](P p) { return single(p.view * p.model); }},
        {"view_projection", [](P p) { return single(p.projection * p.view); }},
        {"model_view_projection", [](P p) { return single(p.projection * (p.view * p.model)); }},
        {"normal_matrix", [](P p) { return single(glm::transpose(glm::inverse(glm::dmat3(p.view * p.model)))); }},
        {"world_normal_matrix", [](P p) { return single(glm::transpose(glm::inverse(glm::dmat3(p.model)))); }},
        {"inverse_view", [](P p) { return single(glm::inverse(p.view)); }},
        {"inverse_projection", [](P p) { return single(glm::inverse(p.projection)); }},
        {"camera_position", [](P p) { return single(glm::inverse(p.view)[3]); }},
        {"time", [](P p) { return single(p.time); }},
        {"time_delta", [](P p) { return single(1 / p.snapshot.scene->fps); }},
        {"frame", [](P p) { return single(p.snapshot.scene->frame_at(p.time)); }},
        {"frame_rate", [](P p) { return single(p.snapshot.scene->fps); }},
        {"resolution", [](P p) { return single(glm::dvec3(p.resolution, 1)); }},
        {"mouse", [](P) { return single(glm::dvec4(0)); }},
        {"date", [](P p) { return single(glm::dvec4(2000, 0, 1, p.time)); }},
        {"sample_rate", [](P) { return single(44100); }},
        {"channel_time", [](P p) { return quantity(std::vector(4, p.time)); }},
        {"channel_resolution", [](P p) { return quantity(p.channel_sizes); }},
        {"color", [](P p) { return single(p.color); }},
        {"shadow_matrix", [](P p) { return single(p.shadow_matrix); }},
        {"model_shadow_matrix", [](P p) { return single(p.shadow_matrix * p.model); }},
        {"light_count",
         [](P p) { return single(double(std::ranges::count(p.snapshot.lights, false, &Light::is_ambient))); }},
        {"light_position",
         [](P p) { return of_lights(p, [](const Light& light) { return light.emitter().homogeneous_position(); }); }},
        {"light_eye_position",
         [](P p) {
             return of_lights(p, [&](const Light& light) { return p.view * light.emitter().homogeneous_position(); });
         }},
        {"light_direction", [](P p) { return of_lights(p, travel_direction); }},
        {"light_eye_direction",
         [](P p) {
             return of_lights(p, [&](const Light& light) { return glm::dmat3(p.view) * travel_direction(light); });
         }},
        {"light_color",
         [](P p) {
             return of_lights(p, [&](const Light& light) {
                 return glm::dvec3(color_in(p.color_space, light.color)) * light.intensity;
             });
         }},
        {"ambient_light", [](P p) {
             glm::dvec3 sum(0);
             for (const Light& light : p.snapshot.lights)
                 if (light.is_ambient()) sum += glm::dvec3(color_in(p.color_space, light.color)) * light.intensity;
             return single(sum);
         }}};
    return sources;
}

}  // namespace

std::vector<double> UniformValue::shaped_like(const gl::Variable& uniform) const {
    std::vector<double> shaped;
    for (std::size_t first = 0; first < numbers.size(); first += rows * columns)
        for (int column = 0; column < uniform.columns; ++column)
            for (int row = 0; row < uniform.rows; ++row)
                shaped.push_back(row < rows && column < columns      ? numbers[first + column * rows + row]
                                 : row == (columns > 1 ? column : 3) ? 1
                                                                     : 0);
    return shaped;
}

BuiltInUniforms BuiltInUniforms::of(const SceneSnapshot& snapshot, const Pass& pass, const glm::dmat4& model) {
    return {snapshot,
            model,
            pass.view.viewpoint.from_world(),
            pass.view.projection(),
            pass.view.whole_size.value_or(pass.view.size),
            snapshot.time,
            pass.user_shadow_map != nullptr ? pass.user_shadow_map->from_world : glm::dmat4(1)};
}

std::optional<UniformValue> BuiltInUniforms::find(const std::string& name) const {
    const std::size_t bracket = std::min(name.find('['), name.size());
    const auto source = built_in_sources().find(name.substr(0, bracket));
    if (source == built_in_sources().end()) return std::nullopt;
    UniformValue found = source->second(*this);
    if (bracket == name.size()) return found;
    unsigned index = 0;
    if (std::string_view(std::from_chars(name.data() + bracket + 1, name.data() + name.size(), index).ptr) != "]")
        return std::nullopt;
    found.numbers.erase(found.numbers.begin(),
                        found.numbers.begin() +
                            std::min(std::ssize(found.numbers), std::ptrdiff_t{index} * found.rows * found.columns));
    return found;
}

const std::vector<std::string>& BuiltInUniforms::names() {
    static const std::vector<std::string> all = [] {
        std::vector<std::string> list;
        for (const auto& [name, source] : built_in_sources()) list.push_back('@' + name);
        return list;
    }();
    return all;
}

std::string BuiltInUniforms::implicit_source(const std::string& uniform) {
    static const std::map<std::string, std::string> shadertoy{{"iResolution", "resolution"},
                                                              {"iTime", "time"},
                                                              {"iGlobalTime", "time"},
                                                              {"iTimeDelta", "time_delta"},
                                                              {"iFrameRate", "frame_rate"},
                                                              {"iFrame", "frame"},
                                                              {"iMouse", "mouse"},
                                                              {"iDate", "date"},
                                                              {"iSampleRate", "sample_rate"},
                                                              {"iChannelTime", "channel_time"},
                                                              {"iChannelResolution", "channel_resolution"}};
    if (shadertoy.contains(uniform)) return shadertoy.at(uniform);
    if (uniform.starts_with("tintype_")) return uniform.substr(8);
    const bool is_ours =
        uniform.starts_with("u_") && uniform != "u_color" && built_in_sources().contains(uniform.substr(2));
    return is_ours ? uniform.substr(2) : "";
}

}  // namespace tintype
