#include "render/pipeline/user_inputs.hpp"

#include "base/text.hpp"
#include "render/pipeline/user_textures.hpp"
#include "render/textures/maps.hpp"
#include "scene/color_text.hpp"
#include "scene/format/read_scene.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace tintype {
namespace {

// "lights[2].color" gives "lights.color".
std::string without_indices(std::string name) {
    for (std::size_t open = name.find('['); open != std::string::npos; open = name.find('['))
        name.erase(open, name.find(']', open) - open + 1);
    return name;
}

std::string last_name(const std::string& name) {
    return split(without_indices(name), '.').back();
}

// If the key names the uniform `name`, returns the array element that it starts at. A block's member may be prefixed by
// the block's name, by its instance name, or by neither.
std::optional<int> element_named(std::string key, const std::string& name, bool is_in_block) {
    int element = 0;
    if (const std::size_t open = key.rfind('['); key.ends_with(']') && open != std::string::npos) {
        std::from_chars(key.data() + open + 1, key.data() + key.size(), element);
        key.erase(open);
    }
    const auto member = [](const std::string& text) { return text.substr(text.find('.') + 1); };
    const bool matches =
        key == name || (is_in_block && (member(key) == name || key == member(name) || member(key) == member(name)));
    return matches && element >= 0 ? std::optional(element) : std::nullopt;
}

std::string type_text(const gl::Variable& uniform) {
    const int width = uniform.rows * uniform.columns;
    return counted(width, "number") + (uniform.is_array ? " for each element" : "");
}

// For hints: the built-in value whose name ends the uniform's, such as "@time" for uTime. Empty if there is none.
std::string likely_source(const std::string& uniform) {
    const auto letters = [](const std::string& text) {
        return replace_all(replace_all(lowercase(text), "_", ""), "matrix", "");
    };
    std::string best = letters(uniform).ends_with("mvp") ? "@model_view_projection" : "";
    for (const std::string& name : BuiltInUniforms::names())
        if (letters(uniform).ends_with(letters(name.substr(1))) && name.size() > best.size() && name != "@color")
            best = name;
    return best;
}

std::string feeding_hint(const gl::Variable& uniform, const std::string& name, const SourceLocation& location) {
    if (const std::string source = likely_source(name); !source.empty())
        return how_to_set(location, "uniforms", name, in_quotes(source));
    return fmt::format(R"({} with {}, or with a name such as "{}")", how_to_set(location, "uniforms", name, "..."),
                       type_text(uniform), uniform.columns > 1 ? "@model_view_projection" : "@time");
}

}  // namespace

bool is_on_command_line(const SourceLocation& location) {
    return location.origin.source && !location.origin.source->has_lines;
}

std::string how_to_set(const SourceLocation& location, std::string_view section, const std::string& key,
                       std::string_view value) {
    if (is_on_command_line(location))
        return "add --set " + shell_word(fmt::format("{}/{}/{}={}", location.pointer, section, key, value));
    return fmt::format(R"(add "{}": {{"{}": {}}})", section, key, value);
}

UserInputs::UserInputs(const ShaderInputs& inputs, std::string source, ColorSpace color_space,
                       const ShaderResources& resources)
    : inputs_(inputs), source_(std::move(source)), declarations_(gl::find_declarations(source_)),
      color_space_(color_space), resources_(resources) {
    for (const auto& [key, value, location] : inputs.uniforms) add_setting(key, value, location);
    for (const Setting& setting : settings_) check_key(setting.key, setting.location);
    for (const auto& [key, texture] : inputs.textures) check_key(key, texture->location);
}

void UserInputs::add_setting(const std::string& key, const Json& value, const SourceLocation& location) {
    const Json::Array* items = value.array();
    if (const Json::Object* members = value.object()) {
        for (const auto& [name, member] : *members)
            add_setting(fmt::format("{}.{}", key, name), member,
                        {member.origin(), child_pointer(location.pointer, name)});
    } else if (items != nullptr && !items->empty() && items->front().object() != nullptr) {
        for (std::size_t i = 0; i < items->size(); ++i)
            add_setting(fmt::format("{}[{}]", key, i), (*items)[i],
                        {(*items)[i].origin(), child_pointer(location.pointer, i)});
    } else {
        settings_.push_back({key, value, location});
    }
}

void UserInputs::check_key(const std::string& key, const SourceLocation& location) const {
    std::vector<std::string> names;
    for (const gl::Declaration& declaration : declarations_) {
        const bool is_input = declaration.is_member || declaration.type == "uniform" || declaration.type == "buffer" ||
                              std::ranges::any_of(std::array{"uniform", "in", "attribute", "varying", "buffer"},
                                                  [&](const char* word) { return declaration.has(word); });
        if (is_input && !declaration.is_function) names.push_back(declaration.name);
    }
    for (const std::string& name : split(without_indices(key), '.')) {
        // A macro may declare it, which the scanner cannot see.
        const bool is_hidden =
            gl::has_word(source_, name) && std::ranges::any_of(split(source_, '\n'), [&](const std::string& line) {
                return gl::has_word(line, name) && line.find('(') < line.find(name) &&
                       line.find_first_of("=;") > line.find(name) && std::isupper(line[0]) != 0;
            });
        if (std::ranges::count(names, name) == 0 && !is_hidden)
            throw bad_input(
                location.error("the shader declares no input named " + in_quotes(name), suggest(name, names)));
    }
}

bool UserInputs::assigns_texture(const std::string& name) const {
    return std::ranges::any_of(inputs_.textures,
                               [&](const auto& entry) { return element_named(entry.first, name, false).has_value(); });
}

const gl::Variable* UserInputs::lone_unassigned_sampler(const gl::Program& program) const {
    const auto is_unassigned = [&](const gl::Variable& uniform) {
        return uniform.kind == gl::Variable::Kind::sampler && uniform.layout == gl::TextureType::texture_2d &&
               !uniform.is_array && !assigns_texture(uniform.name);
    };
    return std::ranges::count_if(program.uniforms, is_unassigned) == 1
               ? &*std::ranges::find_if(program.uniforms, is_unassigned)
               : nullptr;
}

bool UserInputs::refers_to(const std::string& reference) const {
    return std::ranges::any_of(inputs_.textures, [&](const auto& entry) {
        const auto* found = std::get_if<TextureReference>(&entry.second->type);
        return found != nullptr && found->name == reference;
    });
}

// Drivers report every member of a struct or block as active, and every element of an array of structs, even unused
// ones.
bool UserInputs::may_stay_unfed(const std::string& name) const {
    const std::string last = last_name(name);
    const auto is_initialised = [&](const gl::Declaration& declaration) {
        return declaration.is_initialised && declaration.has("uniform") &&
               split(without_indices(name), '.')[0] == declaration.name;
    };
    const auto is_sibling = [&](const Setting& setting) {
        return without_indices(setting.key) == without_indices(name);
    };
    return gl::count_word(source_, last) == std::ranges::count(declarations_, last, &gl::Declaration::name) ||
           std::ranges::any_of(declarations_, is_initialised) || std::ranges::any_of(settings_, is_sibling);
}

std::vector<double> UserInputs::numbers_of(const Setting& setting, const gl::Variable& uniform,
                                           const BuiltInUniforms& built_ins) const {
    const auto refuse = [&](std::string message, std::string hint = {}) {
        throw bad_input(setting.location.error(std::move(message), std::move(hint)));
    };
    std::vector<double> numbers;
    bool is_built_in = false;
    const std::function<void(const Json&)> add = [&](const Json& value) {
        const std::string text = value.string() != nullptr ? *value.string() : "";
        std::optional<UniformValue> found = text.starts_with('@') ? built_ins.find(text.substr(1)) : std::nullopt;
        is_built_in = is_built_in || found;
        if (std::optional<glm::vec4> color = parse_hex_color(text); color && uniform.rows >= 3) {
            if (color_space_ == ColorSpace::linear) color = decode_color(*color, resources_.textures.encoding);
            found = UniformValue{{color->r, color->g, color->b, color->a}, 4};
        }
        if (found && (found->columns > 1) != (uniform.columns > 1))
            refuse(fmt::format("{} does not suit this uniform, which takes {}", text, type_text(uniform)));
        if (found)
            std::ranges::copy(found->shaped_like(uniform), std::back_inserter(numbers));
        else if (value.array() != nullptr)
            std::ranges::for_each(*value.array(), add);
        else if (value.number() != nullptr || value.boolean() != nullptr)
            numbers.push_back(value.number() != nullptr ? *value.number() : *value.boolean() ? 1 : 0);
        else
            refuse(fmt::format("expected {}, not {}", type_text(uniform), to_compact_json(value)),
                   text.starts_with('@') ? suggest(text, BuiltInUniforms::names()) : "");
    };
    add(setting.value);
    if (is_built_in) {
        if (numbers.empty() && !uniform.is_array) refuse("the scene has no such light", R"(add one to "lights")");
        return numbers;
    }
    const std::size_t width = uniform.rows * uniform.columns;
    if (numbers.empty() || numbers.size() % width != 0 || (!uniform.is_array && numbers.size() != width))
        refuse(fmt::format("expected {}, not {}", type_text(uniform), numbers.size()));
    const bool is_whole = uniform.kind == gl::Variable::Kind::ints || uniform.kind == gl::Variable::Kind::uints;
    const double least = uniform.kind == gl::Variable::Kind::uints ? 0 : -0x1p31;
    if (is_whole && std::ranges::any_of(numbers, [&](double number) {
            return number != std::floor(number) || number < least || number >= least + 0x1p32;
        }))
        refuse("this uniform takes whole numbers within its type's range");
    return numbers;
}

std::vector<double> UserInputs::numbers_for(const gl::Variable& uniform, const std::string& name,
                                            const BuiltInUniforms& built_ins) const {
    std::vector<double> numbers = uniform.initial;
    const auto store = [&](const std::vector<double>& values, std::size_t first) {
        for (std::size_t i = 0; i < values.size() && first + i < numbers.size(); ++i) numbers[first + i] = values[i];
    };
    bool is_fed = false;
    for (const Setting& setting : settings_) {
        if (const std::optional<int> element = element_named(setting.key, name, uniform.block >= 0)) {
            store(numbers_of(setting, uniform, built_ins), std::size_t(*element) * uniform.rows * uniform.columns);
            is_fed = true;
        }
    }
    if (is_fed) return numbers;
    if (const std::optional<UniformValue> found =
            built_ins.find(BuiltInUniforms::implicit_source(uniform.block >= 0 ? last_name(name) : name)))
        store(found->shaped_like(uniform), 0);
    else if (!may_stay_unfed(name))
        throw bad_input(inputs_.location.error("nothing feeds the uniform " + in_quotes(name),
                                               feeding_hint(uniform, name, inputs_.location)));
    return numbers;
}

gl::BoundTexture UserInputs::texture_for(const Texture& texture, const gl::Variable& sampler) const {
    const auto* reference = std::get_if<TextureReference>(&texture.type);
    if (reference == nullptr) return user_texture(texture, sampler, color_space_, resources_);
    std::optional<gl::Texture> found =
        find_reference ? find_reference(reference->name, texture.location) : std::nullopt;
    if (!found) found = compute_texture(reference->name, resources_.compute, texture.location);
    if (!*found) return blank_texture(sampler, resources_.gpu);
    const bool is_shadow = sampler.kind == gl::Variable::Kind::shadow_sampler;
    if (sampler.layout != gl::TextureType::texture_2d || (is_shadow && found->spec().format != gl::Format::depth32f) ||
        texture.scale != glm::dvec2(1) || texture.offset != glm::dvec2(0) || texture.rotation != 0)
        throw bad_input(
            texture.location.error(reference->name + " needs a sampler2D, and takes no scale, offset or rotation"));
    if (reference->sampler.mips != Mips::none && found->spec().levels > 1) found->generate_mips();
    return {*found, reference->sampler, is_shadow ? std::optional(gl::Compare::less_equal) : std::nullopt};
}

std::vector<gl::BoundTexture> UserInputs::textures_for(const gl::Variable& sampler, const std::string& name) const {
    if (sampler.kind == gl::Variable::Kind::image)
        throw bad_input(
            inputs_.location.error("the uniform " + in_quotes(name) + " is of a type that cannot be fed here"));
    if (!assigns_texture(name) && !may_stay_unfed(name))
        throw bad_input(inputs_.location.error("nothing feeds the sampler " + in_quotes(name),
                                               how_to_set(inputs_.location, "textures", name, R"("FILE.png")")));
    std::vector<gl::BoundTexture> textures(sampler.count);
    for (const auto& [key, texture] : inputs_.textures)
        if (const std::optional<int> element = element_named(key, name, false); element && *element < sampler.count)
            textures[*element] = texture_for(*texture, sampler);
    for (gl::BoundTexture& texture : textures)
        if (!texture.texture) texture = blank_texture(sampler, resources_.gpu);
    return textures;
}

std::string UserInputs::subroutine_for(const gl::SubroutineUniform& uniform) const {
    std::vector<std::string> choices;
    choices.reserve(uniform.choices.size());
    for (const auto& [name, index] : uniform.choices) choices.push_back(name);
    const auto setting = std::ranges::find(settings_, uniform.name, &Setting::key);
    if (setting == settings_.end())
        throw bad_input(inputs_.location.error(
            "nothing feeds the subroutine uniform " + in_quotes(uniform.name),
            fmt::format(R"(add "uniforms": {{"{}": NAME}}, with one of {})", uniform.name, join(choices, ", "))));
    std::string chosen = setting->value.string() != nullptr ? *setting->value.string() : "";
    if (!uniform.choices.contains(chosen))
        throw bad_input(
            setting->location.error("expected the name of a subroutine that suits it", suggest(chosen, choices)));
    return chosen;
}

gl::Bindings UserInputs::feed(const gl::Program& program, BuiltInUniforms built_ins,
                              const std::vector<const gl::Bindings*>& given) const {
    built_ins.color_space = color_space_;
    const auto is_given = [&](const std::string& name) {
        return std::ranges::any_of(given, [&](const gl::Bindings* set) { return set->find(name) != nullptr; });
    };
    gl::Bindings bindings;
    Diagnostics errors;
    for (const gl::Variable& uniform : program.uniforms) {
        const bool is_renamed = uniform.name.starts_with(renamed_prefix) && !gl::has_word(source_, uniform.name);
        const std::string name = uniform.name.substr(is_renamed ? renamed_prefix.size() : 0);
        try {
            if (name == "tintype_three")
                bindings.set(name, 3).set_value("TintypeLoops", resources_.gpu.loop_flag());
            else if (is_given(uniform.name))
                continue;
            else if (uniform.kind == gl::Variable::Kind::unsupported)
                throw bad_input(
                    inputs_.location.error("the uniform " + in_quotes(name) + " is of a type that cannot be fed",
                                           "see the samplers in docs/shaders.md"));
            else if (uniform.is_texture())
                bindings.set_value(uniform.name, textures_for(uniform, name));
            else
                bindings.set_value(uniform.name, numbers_for(uniform, name, built_ins));
        } catch (const Failure& failure) {
            if (failure.status() != Status::bad_input) throw;
            std::ranges::copy(failure.diagnostics(), std::back_inserter(errors));
        }
    }
    throw_if_any(std::move(errors));
    for (const gl::SubroutineUniform& uniform : program.subroutines)
        bindings.set_value(uniform.name, subroutine_for(uniform));
    for (const gl::Block& block : program.storage_blocks)
        if (!is_given(block.name) && bindings.find(block.name) == nullptr)
            throw bad_input(inputs_.location.error(
                "nothing feeds the storage block " + in_quotes(block.name),
                fmt::format(R"(in a glsl material, add "buffers": {{"{}": "@compute:NAME"}})", block.name)));
    return bindings;
}

}  // namespace tintype
