#include "scene/shader_inputs.hpp"

#include "base/slots.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"

#include <algorithm>

namespace tintype {
namespace {

Slot folders_slot(std::vector<Path>& target) {
    return slot::list(target, [](Path& item) -> Slot {
        return {form::File{[&item](const FileRef& folder) { item = folder.path; }, true}};
    });
}

Slot version_slot(std::vector<std::string>& target) {
    const auto one = [&target] {
        const form::Number number{
            {.min = 100, .max = 460}, true, [&target](double value) { target.push_back(std::to_string(int(value))); }};
        const form::Text text{[&target](const std::string& value, const SourceLocation&) { target.push_back(value); }};
        return std::vector<Slot>{{number}, {text}};
    };
    std::vector<Slot> forms = one();
    forms.push_back({form::List{[one] { return slot::either(one()); }}});
    return slot::either(std::move(forms));
}

bool is_glsl_version(const std::string& text) {
    const std::vector<std::string> words = split(text, ' ');
    return words[0].size() == 3 && words[0].find_first_not_of("0123456789") == std::string::npos &&
           (words.size() == 1 ||
            (words.size() == 2 && (words[1] == "es" || words[1] == "core" || words[1] == "compatibility")));
}

Slot attribute_type_slot(AttributeSource& target) {
    using enum gl::Scalar;
    struct Type {
        std::string_view name;
        gl::Scalar scalar;
        int components;
    };
    static constexpr auto types = std::to_array<Type>(
        {{"float", float32, 1}, {"vec2", float32, 2},    {"vec3", float32, 3},   {"vec4", float32, 4},
         {"mat2", float32, 2},  {"mat3", float32, 3},    {"mat4", float32, 4},   {"int", int32, 1},
         {"ivec2", int32, 2},   {"ivec3", int32, 3},     {"ivec4", int32, 4},    {"uint", uint32, 1},
         {"uvec2", uint32, 2},  {"uvec3", uint32, 3},    {"uvec4", uint32, 4},   {"i16vec2", int16, 2},
         {"i16vec4", int16, 4}, {"u16vec2", uint16, 2},  {"u16vec4", uint16, 4}, {"i8vec4", int8, 4},
         {"u8vec4", uint8, 4},  {"f16vec2", float16, 2}, {"f16vec4", float16, 4}});
    return {form::Word{vector_of(types, &Type::name), [&target](std::size_t i) {
                           target.scalar = types.at(i).scalar;
                           target.components = types.at(i).components;
                       }}};
}

Slot attribute_slot(AttributeSource& target) {
    const form::Text name{[&target](const std::string& text, const SourceLocation& location) {
        target.location = location;
        if (text.starts_with('@'))
            target.buffer = {text.substr(1), location};
        else
            target.of_mesh = text;
    }};
    const form::Vector constant{1, 4, {}, false, [&target](std::span<const double> numbers) {
                                    std::ranges::copy(numbers, &target.constant.emplace(0, 0, 0, 1).x);
                                }};
    return slot::either({{name}, {constant}, slot::record("buffer attribute", target)});
}

}  // namespace

Slot settings_slot(std::vector<Setting>& target, std::string_view summary) {
    return {form::Map{[&target, summary](const std::string& key) -> Slot {
        return {form::Anything{summary, [&target, key](const Json& value, const SourceLocation& location) {
                                   target.push_back({key, value, location});
                               }}};
    }}};
}

Slot resource_name_slot(ResourceName& target) {
    return {form::Text{[&target](const std::string& text, const SourceLocation& location) {
        target = {text.substr(text.starts_with('@') ? 1 : 0), location};
    }}};
}

void ShaderInputs::describe(Fields& f) {
    f.keep_location(location);
    f.add("uniforms", settings_slot(uniforms, "any value"),
          "Values for uniforms, by their OpenGL names: numbers, arrays, colours, or `\"@name\"` for a built-in value.");
    f.add("textures", slot::map(textures, texture_slot), "Textures, by the names of their sampler uniforms.");
    f.add("defines", settings_slot(defines, "a number, a string or true"),
          "Preprocessor macros that are defined before the shader's source.")
        .fixed();
    f.add("include_paths", folders_slot(include_paths),
          "Folders to search for an `#include`, after the including file's own folder.");
    f.add("unfed", slot::word(unfed, {"error", "zero", "warn"}),
          "What happens to an input that the shader uses and nothing feeds. `zero` leaves it at zero, as OpenGL does, "
          "and `warn` also says so.");
    f.add("unused", slot::word(unused, {"error", "ignore"}),
          "What happens to a key, such as a uniform's name, that the shader does not declare.");
}

void ShaderInputs::describe_program(Fields& f) {
    describe(f);
    f.add("glsl_version", version_slot(glsl_versions),
          "The GLSL version for files without `#version`, such as 330 or `\"300 es\"`. Several are tried in turn.")
        .fixed();
    f.add("color_space", slot::word(color_space, {"display", "linear"}),
          "With `display`, the PNG holds exactly what the shader writes. With `linear`, the shader reads and writes "
          "linear light.");
    f.add("api", slot::word(api, {"auto", "opengl", "vulkan"}),
          "Whose conventions the shader follows. `auto` takes Vulkan's if it uses something that only Vulkan has.")
        .fixed();
    f.add("constants", settings_slot(constants, "a number, true or false"),
          "Values for Vulkan's specialisation constants, by their ids or names.")
        .fixed();
    f.add("samplers", slot::map(samplers, [](SamplerChoice& item) { return slot::record("sampler", item); }),
          "Settings for Vulkan's separate samplers, by their names. Without them, each texture keeps its own.");
    f.forbid(
        "glsl_version", [this] { return !std::ranges::all_of(glsl_versions, is_glsl_version); },
        R"(expected a version such as 330, "150 compatibility" or "300 es")");
}

void ShaderInputs::describe_buffers(Fields& f) {
    f.add("buffers", slot::map(buffers, resource_name_slot),
          "The buffer for each storage block, uniform block or atomic counter, as `\"@NAME\"`.");
}

void AttributeSource::describe(Fields& f) {
    constexpr double largest = std::numeric_limits<int>::max();
    f.keep_location(location);
    f.add("buffer", resource_name_slot(buffer), "The buffer that holds the values.").required();
    f.add("type", attribute_type_slot(*this), "The type of each value in the buffer. Defaults to the attribute's own.");
    f.add("normalized", slot::flag(normalized), "Whether integers are scaled to the range 0 to 1, or −1 to 1.");
    f.add("stride", slot::integer(stride, {.min = 0, .max = 2048}),
          "The distance from one value to the next, in bytes. With 0, they follow each other.");
    f.add("offset", slot::integer(offset, {.min = 0, .max = largest}), "Where the first value is, in bytes.");
    f.add("divisor", slot::integer(divisor, {.min = 0, .max = largest}),
          "With 0, each vertex has a value. With N, each N instances share one.");
}

bool ProgramSettings::has_shaders() const {
    return std::ranges::any_of(stages, [](const ShaderSource& source) { return !source.empty(); });
}

Field& ProgramSettings::describe_program(Fields& f) {
    using glsl::Stage;
    f.add("vertex", source_slot(stage(Stage::vertex)),
          "The vertex shader. Without it, a default one supplies the inputs that the next stage declares.");
    f.add("tess_control", source_slot(stage(Stage::tess_control)), "A tessellation control shader.");
    f.add("tess_evaluation", source_slot(stage(Stage::tess_evaluation)), "A tessellation evaluation shader.");
    f.add("geometry", source_slot(stage(Stage::geometry)),
          "A geometry shader. It receives the type of primitive that it declares, including those with adjacency.");
    const std::size_t fragment = f.fields.size();
    f.add("fragment", source_slot(stage(Stage::fragment)), "The fragment shader.");
    f.add("attributes", slot::map(attributes, attribute_slot),
          "The source of each vertex attribute: `position`, `normal`, `uv`, `uv1`, `color`, `tangent`, `bitangent`, "
          "`joints`, `weights`, `instance_matrix`, `instance_color`, a constant, or a buffer as `\"@NAME\"`.");
    inputs.describe_buffers(f);
    inputs.describe_program(f);
    f.add("primitive", slot::word(primitive, {"mesh", "points", "lines"}),
          "`points` draws the mesh's vertices, and `lines` its edges, instead of its faces.");
    f.add("patch_vertices", slot::integer(patch_vertices, {.min = 1, .max = 32}),
          "The number of vertices in a tessellation patch. 4 joins the two triangles of each grid cell into a quad.")
        .fixed();
    f.add("vertex_count", slot::integer(vertex_count, {.min = 1, .max = 1e8}),
          "Draws this many vertices in order, instead of the mesh's.")
        .fixed();
    f.add("instance_count", slot::integer(instance_count, {.min = 1, .max = 1e8}),
          "Draws each mesh this many times in one call, with `gl_InstanceID` counting them.")
        .fixed();
    f.forbid(
        "tess_control", [this] { return has(Stage::tess_control) && !has(Stage::tess_evaluation); },
        R"(it needs "tess_evaluation" too)");
    return f.fields[fragment];
}

}  // namespace tintype
