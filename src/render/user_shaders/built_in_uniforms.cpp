#include "render/user_shaders/built_in_uniforms.hpp"

#include "base/text.hpp"
#include "base/vectors.hpp"
#include "render/user_shaders/light_view.hpp"
#include "scene/hosts/shadertoy.hpp"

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

glm::dmat4 api_projection(const BuiltInUniforms& built_ins) {
    return built_ins.conventions.from_opengl(built_ins.slice.is_cube) * built_ins.projection;
}

glm::dmat4 clip_of_light(const BuiltInUniforms& built_ins, const Light& light) {
    const ViewSettings view = light_view(light, built_ins.snapshot.bounds);
    return built_ins.conventions.from_opengl() * projection_of(view) * view.viewpoint.from_world();
}

// The light of the first pass that takes a light's view, or else the first that one map covers, or else the first.
std::vector<glm::dmat4> shadow_light_clip(const BuiltInUniforms& built_ins) {
    const SceneSnapshot& snapshot = built_ins.snapshot;
    if (built_ins.light_clip) return {built_ins.conventions.from_opengl() * *built_ins.light_clip};
    for (const UserPass& pass : snapshot.scene->pipeline.passes)
        if (const auto& [name, location] = pass.camera_light; !name.empty())
            return {clip_of_light(built_ins, find_light(snapshot, name, location))};
    auto light = std::ranges::find_if(snapshot.lights, fits_one_map);
    if (light == snapshot.lights.end()) light = std::ranges::find(snapshot.lights, false, &Light::is_ambient);
    return light == snapshot.lights.end() ? std::vector<glm::dmat4>() : std::vector{clip_of_light(built_ins, *light)};
}

// To the (u, v, depth) of the map.
glm::dmat4 shadow_matrix(const BuiltInUniforms& built_ins) {
    const std::vector<glm::dmat4> clip = shadow_light_clip(built_ins);
    return clip.empty() ? glm::dmat4(1) : built_ins.conventions.to_map() * clip[0];
}

UniformValue cube_view_projections(const BuiltInUniforms& built_ins) {
    std::vector<glm::dmat4> matrices;
    for (int face = 0; face < 6; ++face) {
        const ViewSettings view{
            cube_map_face(glm::inverse(built_ins.view)[3], face), {1, 1}, built_ins.depth_range, DepthOrder::standard};
        matrices.push_back(built_ins.conventions.from_opengl(true) * projection_of(view) * view.viewpoint.from_world());
    }
    return quantity(matrices);
}

template <class Get>
UniformValue of_material(const BuiltInUniforms& built_ins, Get get) {
    if (built_ins.instance == nullptr) return {};
    static const Pbr plain;
    const Material& material = referred_material(*built_ins.instance);
    return single(get(material, material.as<Pbr>() != nullptr ? *material.as<Pbr>() : plain));
}

using ValueSource = UniformValue (*)(const BuiltInUniforms&);
using P = const BuiltInUniforms&;
using M = const Material&;

const std::map<std::string, ValueSource>& built_in_sources() {
    static const std::map<std::string, ValueSource> sources{
        {"identity", [](P) { return single(glm::dmat4(1)); }},
        {"model", [](P p) { return single(p.model); }},
        {"view", [](P p) { return single(p.view); }},
        {"projection", [](P p) { return single(api_projection(p)); }},
        {"model_view", [](P p) { return single(p.view * p.model); }},
        {"view_projection", [](P p) { return single(api_projection(p) * p.view); }},
        {"model_view_projection", [](P p) { return single(api_projection(p) * (p.view * p.model)); }},
        {"normal_matrix", [](P p) { return single(glm::transpose(glm::inverse(glm::dmat3(p.view * p.model)))); }},
        {"world_normal_matrix", [](P p) { return single(glm::transpose(glm::inverse(glm::dmat3(p.model)))); }},
        {"inverse_view", [](P p) { return single(glm::inverse(p.view)); }},
        {"inverse_projection", [](P p) { return single(glm::inverse(api_projection(p))); }},
        {"inverse_view_projection", [](P p) { return single(glm::inverse(api_projection(p) * p.view)); }},
        {"view_rotation", [](P p) { return single(glm::dmat4(glm::dmat3(p.view))); }},
        {"cube_view_projections", cube_view_projections},
        {"near", [](P p) { return single(p.depth_range.x); }},
        {"far", [](P p) { return single(p.depth_range.y); }},
        {"repeat", [](P p) { return single(p.slice.repeat); }},
        {"face", [](P p) { return single(p.slice.face); }},
        {"layer", [](P p) { return single(p.slice.layer); }},
        {"level", [](P p) { return single(p.slice.level); }},
        {"joint_matrices",
         [](P p) {
             return p.instance != nullptr && p.instance->skin ? quantity(p.instance->skin->joints)
                                                              : single(glm::dmat4(1));
         }},
        {"material.color",
         [](P p) { return of_material(p, [&](M m, const Pbr&) { return material_color(m, p.color_space); }); }},
        {"material.metallic", [](P p) { return of_material(p, [](M, const Pbr& pbr) { return pbr.metallic; }); }},
        {"material.roughness", [](P p) { return of_material(p, [](M, const Pbr& pbr) { return pbr.roughness; }); }},
        {"material.alpha_cutoff", [](P p) { return of_material(p, [](M m, const Pbr&) { return m.alpha_cutoff; }); }},
        {"material.emissive",
         [](P p) {
             return of_material(p, [](M m, const Pbr&) {
                 return m.lit() != nullptr ? glm::dvec3(m.lit()->emissive) * m.lit()->emissive_strength : glm::dvec3(0);
             });
         }},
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
        {"channel_resolution",
         [](P p) {
             return quantity(std::vector{p.size_of("iChannel0"), p.size_of("iChannel1"), p.size_of("iChannel2"),
                                         p.size_of("iChannel3")});
         }},
        {"color", [](P p) { return single(p.color); }},
        {"shadow_matrix", [](P p) { return single(shadow_matrix(p)); }},
        {"light_view_projection", [](P p) { return quantity(shadow_light_clip(p)); }},
        {"light_view_projections",
         [](P p) { return of_lights(p, [&](const Light& light) { return clip_of_light(p, light); }); }},
        {"model_shadow_matrix", [](P p) { return single(shadow_matrix(p) * p.model); }},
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

glm::dvec4 material_color(const Material& material, ColorSpace color_space) {
    // A model's colours are linear numbers, which stay as they are.
    const bool is_written = !material.location.pointer.empty();
    return {is_written ? color_in(color_space, {material.color, material.written_color}) : material.color,
            material.opacity};
}

const Material& referred_material(const MeshInstance& instance) {
    return instance.material->as<GlslMaterial>() != nullptr && instance.model_material ? *instance.model_material
                                                                                       : *instance.material;
}

BuiltInUniforms BuiltInUniforms::of(const SceneSnapshot& snapshot, const ViewSettings& view, double time) {
    return {.snapshot = snapshot,
            .view = view.viewpoint.from_world(),
            .projection = projection_of(view),
            .resolution = view.whole_size.value_or(view.size),
            .time = time,
            .depth_range = view.depth_range,
            .slice = view.slice};
}

BuiltInUniforms BuiltInUniforms::of(const SceneSnapshot& snapshot, const Pass& pass, const MeshInstance& instance) {
    BuiltInUniforms built_ins = of(snapshot, pass.view, snapshot.time);
    built_ins.model = instance.transform;
    built_ins.instance = &instance;
    if (pass.user_shadow_map != nullptr && pass.user_shadow_map->map)
        built_ins.light_clip = pass.user_shadow_map->to_clip;
    return built_ins;
}

std::optional<UniformValue> BuiltInUniforms::find(const std::string& name, const SourceLocation& location) const {
    if (name.starts_with("size:")) return single(size_of(name.substr(5)));
    const std::size_t end = std::min(name.find_first_of("[: %*/"), name.size());
    std::string base = name.substr(0, end);
    const std::string suffix = name.substr(end);
    if (base == "light_view_projection" && !suffix.empty()) base += 's';
    const auto source = built_in_sources().find(base);
    if (source == built_in_sources().end()) return std::nullopt;
    UniformValue found = source->second(*this);
    if (suffix.empty()) return found;

    const std::string packed = replace_all(suffix, " ", "");
    double number = 0;
    const std::string_view rest =
        packed.empty() ? "?" : std::from_chars(packed.data() + 1, packed.data() + packed.size(), number).ptr;
    if (packed.find_first_of("%*/") == 0 && rest.empty() && number != 0) {
        for (double& value : found.numbers)
            value = packed[0] == '%' ? std::fmod(value, number) : packed[0] == '*' ? value * number : value / number;
        return found;
    }
    if (suffix.starts_with(':') && base.starts_with("light_"))
        number = double(std::ranges::count(snapshot.lights.data(), &find_light(snapshot, suffix.substr(1), location),
                                           false, &Light::is_ambient));
    else if (!suffix.starts_with('[') || rest != "]" || !(number >= 0) || number != std::floor(number))
        return std::nullopt;
    const double skipped = std::min(double(found.numbers.size()), number * found.rows * found.columns);
    found.numbers.erase(found.numbers.begin(), found.numbers.begin() + std::ptrdiff_t(skipped));
    return found;
}

const std::vector<std::string>& BuiltInUniforms::names() {
    static const auto all = vector_of(built_in_sources(), [](const auto& entry) { return '@' + entry.first; });
    return all;
}

std::string BuiltInUniforms::implicit_source(const std::string& uniform) {
    for (const ShadertoyUniform& known : shadertoy_uniforms)
        if (known.name == uniform) return std::string(known.source);
    if (uniform.starts_with("tintype_")) return uniform.substr(8);
    const bool is_ours =
        uniform.starts_with("u_") && uniform != "u_color" && built_in_sources().contains(uniform.substr(2));
    return is_ours ? uniform.substr(2) : "";
}

bool BuiltInUniforms::replaces_initialiser(const std::string& source) {
    return std::ranges::count(std::array<std::string_view, 7>{"", "near", "far", "repeat", "face", "layer", "level"},
                              source) == 0;
}

}  // namespace tintype
