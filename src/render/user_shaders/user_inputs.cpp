#include "render/user_shaders/user_inputs.hpp"

#include "base/text.hpp"
#include "base/vectors.hpp"
#include "render/user_shaders/safeguards.hpp"
#include "render/user_shaders/uniform_values.hpp"
#include "render/user_shaders/user_textures.hpp"
#include "scene/common_names.hpp"
#include "scene/format/read_scene.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <utility>

namespace tintype {
namespace {

using Kind = gl::Variable::Kind;
using TextureMap = std::map<int, const OptionalTexture*>;

// "weights[2]" gives "weights" and 2.
std::pair<std::string, int> name_and_element(const std::string& key) {
    const std::size_t open = key.rfind('[');
    if (!key.ends_with(']') || open == std::string::npos) return {key, 0};
    int element = 0;
    std::from_chars(key.data() + open + 1, key.data() + key.size(), element);
    return {element < 0 ? key : key.substr(0, open), element};
}

}  // namespace

UserInputs::UserInputs(const ShaderInputs& inputs, std::shared_ptr<const ShaderInterface> interface,
                       ColorSpace color_space, const ShaderResources& resources)
    : default_texture(&inputs.default_texture), inputs_(inputs), interface_(std::move(interface)),
      color_space_(color_space), resources_(resources) {
    add_settings(flattened(inputs.uniforms));
    add_shared(resources.scene.uniforms, false);
}

UserInputs UserInputs::for_object(const Object& object) const {
    UserInputs copy = *this;
    copy.add_shared(object.uniforms, inputs_.unused == Unused::ignore);
    copy.add_shared(resources_.scene.uniforms, false);
    return copy;
}

void UserInputs::add_settings(const std::vector<Setting>& flat) {
    for (const Setting& setting : flat) {
        const auto [name, element] = name_and_element(setting.key);
        settings_.emplace(name, IndexedSetting{setting, element, settings_.size()});
        unindexed_keys_.insert(without_indices(setting.key));
    }
}

void UserInputs::add_shared(const std::vector<Setting>& uniforms, bool may_be_unused) {
    const std::vector<Setting> flat = flattened(uniforms);
    add_settings(flat);
    for (const Setting& setting : flat) {
        if (may_be_unused) resources_.state.shared_keys.excuse(setting.location);
        resources_.state.shared_keys.offer(setting.key, setting.location, *interface_);
    }
}

void UserInputs::offer_keys(DeclaredKeys& keys, const std::map<std::string, AttributeSource>& attributes) const {
    if (inputs_.unused == Unused::ignore) return;
    for (const Setting& setting : flattened(inputs_.uniforms)) keys.offer(setting.key, setting.location, *interface_);
    for (const auto& [key, texture] : inputs_.textures)
        if (texture) keys.offer(key, texture->location, *interface_);
    for (const auto& [key, buffer] : inputs_.buffers) keys.offer(key, buffer.location, *interface_);
    for (const auto& [key, sampler] : inputs_.samplers) keys.offer(key, sampler.location, *interface_);
    for (const auto& [key, source] : attributes) {
        const SourceLocation own{inputs_.location.origin, child_pointer(inputs_.location.pointer + "/attributes", key)};
        if (!key.starts_with("gl_")) keys.offer(key, source.constant ? own : source.location, *interface_);
    }
}

void UserInputs::check_keys(const std::map<std::string, AttributeSource>& attributes) const {
    DeclaredKeys keys;
    offer_keys(keys, attributes);
    keys.check();
}

std::vector<double> UserInputs::numbers_for(const gl::Variable& variable, const ShaderInterface::Uniform& uniform,
                                            const BuiltInUniforms& built_ins) const {
    std::vector<double> numbers = variable.initial;
    const auto store = [&](const std::vector<double>& values, std::size_t first) {
        for (std::size_t i = 0; i < values.size() && first + i < numbers.size(); ++i) numbers[first + i] = values[i];
    };
    std::map<std::size_t, const IndexedSetting*> found;
    for (const std::string& key : uniform.keys)
        for (auto [entry, end] = settings_.equal_range(key); entry != end; ++entry)
            found[entry->second.order] = &entry->second;
    const Encoding encoding = color_space_ == ColorSpace::linear ? resources_.textures.encoding : Encoding::none;
    for (const auto& [order, entry] : found)
        store(uniform_numbers(entry->setting, variable, built_ins, encoding),
              std::size_t(entry->first_element) * variable.rows * variable.columns);
    if (!found.empty()) return numbers;

    const std::string& name = uniform.keys[0];
    const std::string source =
        BuiltInUniforms::implicit_source(uniform.is_in_block ? split(without_indices(name), '.').back() : name);
    // The driver reports every element of an array of structs, so one that the scene feeds speaks for the others.
    const auto has_sibling = [&](const std::string& key) { return unindexed_keys_.contains(without_indices(key)); };
    if (uniform.is_initialised && !BuiltInUniforms::replaces_initialiser(source)) return numbers;
    if (const std::optional<UniformValue> value = built_ins.find(source, inputs_.location))
        store(value->shaped_like(variable), 0);
    else if (uniform.is_used && inputs_.unfed != Unfed::zero && std::ranges::none_of(uniform.keys, has_sibling))
        report_unfed("the uniform " + in_quotes(name), feeding_hint(variable, name, inputs_.location));
    return numbers;
}

std::map<int, const OptionalTexture*> UserInputs::textures_of(const gl::Variable& sampler,
                                                              const gl::Program& program) const {
    const std::string& name = interface_->uniform(sampler, program).keys[0];
    std::map<int, const OptionalTexture*> textures;
    for (auto entry = inputs_.textures.lower_bound(name);
         entry != inputs_.textures.end() && entry->first.starts_with(name); ++entry)
        if (const auto [key, element] = name_and_element(entry->first); key == name && element < sampler.count)
            textures[element] = &entry->second;
    return textures;
}

std::vector<const Texture*> UserInputs::active_textures(const gl::Program& program) const {
    std::vector<const Texture*> active;
    for (const gl::Variable& uniform : program.uniforms)
        for (const auto& [element, texture] : uniform.is_texture() ? textures_of(uniform, program) : TextureMap())
            if (*texture) active.push_back(&**texture);
    if (*default_texture && lone_unassigned_sampler(program) != nullptr) active.push_back(&**default_texture);
    return active;
}

const gl::Variable* UserInputs::lone_unassigned_sampler(const gl::Program& program) const {
    const auto is_unassigned = [&](const gl::Variable& uniform) {
        return uniform.kind == Kind::sampler && uniform.layout == gl::TextureType::texture_2d && !uniform.is_array &&
               textures_of(uniform, program).empty();
    };
    return std::ranges::count_if(program.uniforms, is_unassigned) == 1
               ? &*std::ranges::find_if(program.uniforms, is_unassigned)
               : nullptr;
}

const StoredTexture& UserInputs::find_stored(const std::string& name, const SourceLocation& location) const {
    std::vector<std::string> names;
    if (images != nullptr && !resources_.outputs.textures.contains(name)) {
        if (const auto found = images->find(name); found != images->end()) return found->second;
        for (const auto& [known, image] : *images) names.push_back(known);
    }
    return resources_.outputs.texture(name, location, names);
}

gl::BoundTexture UserInputs::texture_for(const Texture& texture, const gl::Variable& sampler,
                                         const SamplerChoice& choice, const MeshInstance* instance) const {
    const TextureUse use{color_space_, interface_->conventions().is_top_down, choice};
    const auto* reference = std::get_if<TextureReference>(&texture.type);
    if (reference == nullptr) return user_texture(texture, sampler, use, resources_);
    if (texture.scale != glm::dvec2(1) || texture.offset != glm::dvec2(0) || texture.rotation != 0)
        texture.location.fail(reference->name + " takes no scale, offset or rotation here");
    if (!reference->name.starts_with("@material."))
        return stored_texture(find_stored(reference->name, texture.location), texture, sampler, use, resources_);
    if (instance == nullptr) texture.location.fail(reference->name + " needs a pass that draws objects");
    return material_texture(referred_material(*instance), texture, sampler, use, resources_);
}

std::vector<gl::BoundTexture> UserInputs::textures_for(const gl::Variable& sampler, const gl::Program& program,
                                                       const BuiltInUniforms& built_ins) const {
    const ShaderInterface::Uniform& uniform = interface_->uniform(sampler, program);
    const std::string& name = uniform.keys[0];
    std::map<int, const OptionalTexture*> given = textures_of(sampler, program);
    if (given.empty() && *default_texture && lone_unassigned_sampler(program) == &sampler) given[0] = default_texture;
    if (sampler.kind == Kind::image && !given.empty())
        (*given.begin()->second)
            ->location.fail(in_quotes(name) + " is an image, not a sampler",
                            R"(in a pass, name its target in "images")");
    if (given.empty() && uniform.is_used && sampler.kind == Kind::image) {
        report_unfed("the image " + in_quotes(name),
                     fmt::format(R"(in a pass, add "images": {{"{}": "@TARGET"}})", name));
    } else if (given.empty() && uniform.is_used) {
        const std::string likely = built_ins.instance != nullptr ? likely_texture_source(name) : "";
        report_unfed(
            "the sampler " + in_quotes(name),
            how_to_set(inputs_.location, "textures", name, R"("FILE.png")") +
                (likely.empty() ? R"(, or "@TARGET")" : ", or " + in_quotes(likely) + " for the object's own"));
    }
    const auto choice = inputs_.samplers.find(uniform.separate_sampler);
    std::vector<gl::BoundTexture> textures;
    textures.reserve(sampler.count);
    for (int i = 0; i < sampler.count; ++i)
        textures.push_back(given.contains(i) && *given[i]
                               ? texture_for(**given[i], sampler,
                                             choice != inputs_.samplers.end() ? choice->second : SamplerChoice(),
                                             built_ins.instance)
                               : blank_texture(sampler, resources_));
    return textures;
}

// The texture need not be read by the shader, so it is loaded as the kind of texture that it is.
glm::dvec3 UserInputs::size_of(const std::string& key, const MeshInstance* instance) const {
    const auto entry = inputs_.textures.find(key);
    if (entry == inputs_.textures.end() && !key.starts_with("iChannel"))
        inputs_.location.fail(in_quotes("@size:" + key) + R"( needs that key in "textures")");
    if (entry == inputs_.textures.end() || !entry->second) return {0, 0, 1};
    const Texture& texture = *entry->second;
    const auto* reference = std::get_if<TextureReference>(&texture.type);
    const gl::Variable sampler{.kind = Kind::sampler,
                               .layout = std::holds_alternative<CubeTexture>(texture.type) ? gl::TextureType::cube
                                         : std::holds_alternative<VolumeTexture>(texture.type)
                                             ? gl::TextureType::texture_3d
                                             : gl::TextureType::texture_2d};
    gl::TextureSpec spec;
    if (reference == nullptr || reference->name.starts_with("@material."))
        spec = texture_for(texture, sampler, {}, instance).texture.spec();
    else if (const StoredTexture& stored = find_stored(reference->name, texture.location))
        spec = stored.spec();
    else
        spec.size = image_size;
    return {spec.size, spec.layout == gl::TextureType::cube ? 1 : spec.layers};
}

const ResourceName* UserInputs::buffer_of(const std::string& name) const {
    for (const std::string& key : interface_->keys_of_block(name))
        if (const auto found = inputs_.buffers.find(key); found != inputs_.buffers.end()) return &found->second;
    return nullptr;
}

gl::Buffer UserInputs::buffer_for(const std::string& name, std::size_t bytes, const char* kind) const {
    const ResourceName* given = buffer_of(name);
    const std::string key = interface_->keys_of_block(name).back();
    if (given == nullptr) {
        report_unfed(fmt::format("the {} {}", kind, in_quotes(key)),
                     how_to_set(inputs_.location, "buffers", key, R"("@BUFFER")"));
        return gl::Buffer::zeros(std::max<std::size_t>(bytes, 16));
    }
    const StoredBuffer& stored = resources_.outputs.buffer(given->reference(), given->location);
    if (stored.buffer.bytes() < bytes && stored.floats_per_vertex == 0)
        given->location.fail(fmt::format("the buffer {} has {}, and the {} needs {}", in_quotes(given->name),
                                         counted(std::int64_t(stored.buffer.bytes()), "byte"), kind, bytes));
    return stored.buffer;
}

std::string UserInputs::subroutine_for(const gl::SubroutineUniform& uniform) const {
    const auto choices = keys_of(uniform.choices);
    const Setting* setting = nullptr;
    for (auto [entry, end] = settings_.equal_range(name_and_element(uniform.name).first); entry != end; ++entry)
        if (entry->second.setting.key == uniform.name) setting = &entry->second.setting;
    if (setting == nullptr) {
        report_unfed(
            "the subroutine uniform " + in_quotes(uniform.name),
            fmt::format(R"(add "uniforms": {{"{}": NAME}}, with one of {})", uniform.name, join(choices, ", ")));
        return choices.at(0);
    }
    std::string chosen = setting->value.string() != nullptr ? *setting->value.string() : "";
    if (!uniform.choices.contains(chosen))
        setting->location.fail("expected the name of a subroutine that suits it", suggest(chosen, choices));
    return chosen;
}

void UserInputs::feed_uniform(const gl::Variable& variable, const gl::Program& program,
                              const BuiltInUniforms& built_ins, gl::Bindings& bindings) const {
    const std::string& name = variable.name;
    if (name.ends_with("tintype_three")) {
        bindings.set(name, 3);
    } else if (variable.kind == Kind::unsupported) {
        report_unfed("the uniform " + in_quotes(name),
                     "its type cannot be fed: docs/shaders.md lists those that can, under Textures");
    } else if (variable.kind == Kind::counter) {
        bindings.set_value(name, buffer_for(name, variable.offset + 4 * variable.count, "atomic counter"));
    } else if (variable.is_texture()) {
        bindings.set_value(name, textures_for(variable, program, built_ins));
    } else if (variable.block < 0 || bindings.find(program.uniform_blocks.at(variable.block).name) == nullptr) {
        bindings.set_value(name, numbers_for(variable, interface_->uniform(variable, program), built_ins));
    }
}

gl::Bindings UserInputs::feed(const gl::Program& program, BuiltInUniforms built_ins,
                              const std::vector<const gl::Bindings*>& given) const {
    built_ins.color_space = color_space_;
    built_ins.conventions = interface_->conventions();
    built_ins.size_of = [&](const std::string& key) { return size_of(key, built_ins.instance); };
    const auto is_given = [&](const std::string& name) {
        return std::ranges::any_of(given, [&](const gl::Bindings* set) { return set->find(name) != nullptr; });
    };
    gl::Bindings bindings;
    for (const gl::Block& block : program.uniform_blocks)
        if (buffer_of(block.name) != nullptr)
            bindings.set_value(block.name, buffer_for(block.name, block.bytes, "uniform block"));
    Diagnostics errors;
    for (const gl::Variable& variable : program.uniforms) {
        if (is_given(variable.name)) continue;
        if (const auto failure = bad_input_of([&] { feed_uniform(variable, program, built_ins, bindings); }))
            std::ranges::copy(failure->diagnostics(), std::back_inserter(errors));
    }
    if (!errors.empty() && !program.subroutines.empty())
        errors.back().hint += R"(; if only a subroutine that is not chosen uses it, add "unfed": "zero")";
    throw_if_any(std::move(errors));
    for (const gl::SubroutineUniform& uniform : program.subroutines)
        bindings.set_value(uniform.name, subroutine_for(uniform));
    for (const gl::Block& block : program.storage_blocks)
        if (!is_given(block.name) && block.name != glsl::probe_block)
            bindings.set_value(block.name, block.name == safeguard_block
                                               ? resources_.gpu.safeguard_flags()
                                               : buffer_for(block.name, block.bytes, "storage block"));
    return bindings;
}

gl::Bindings UserInputs::feed_probes(const gl::Program& program, const BuiltInUniforms& built_ins,
                                     const std::vector<const gl::Bindings*>& given) const {
    UserInputs lenient = *this;
    lenient.allows_unfed_ = true;
    return lenient.feed(program, built_ins, given);
}

void UserInputs::draw(const gl::Draw& draw, const BuiltInUniforms& built_ins, const UserCall& call,
                      const std::function<const ProbedProgram&()>& probed) const {
    Inspector*& inspector = resources_.state.inspector;
    gl::Device& device = resources_.gpu.device();
    if (inspector == nullptr || inspector->take(call, probed) == nullptr) return device.draw(draw);
    // The job's inspector decides which probes a program gets.
    const auto draw_with = [&](Inspector& any) {
        Inspector* own = std::exchange(inspector, &any);
        if (const ProbedProgram& program = probed(); program.program)
            any.draw(device, draw, program, feed_probes(*program.program, built_ins, draw.bindings), call);
        inspector = own;
    };
    draw_with(*inspector);
    inspector->follow_up(draw_with);
}

}  // namespace tintype
