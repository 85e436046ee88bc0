#include "render/pipeline/compiled_pass.hpp"

#include "render/pipeline/pass_checks.hpp"
#include "render/pipeline/pipeline_resources.hpp"
#include "scene/material_maps.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
namespace {

void add_reference(const OptionalTexture& texture, std::set<std::string>& names) {
    if (const auto* reference = texture ? std::get_if<TextureReference>(&texture->type) : nullptr)
        names.insert(reference->name);
}

void add_references(const ShaderInputs& inputs, std::set<std::string>& names) {
    for (const auto& [key, texture] : inputs.textures) add_reference(texture, names);
    for (const auto& [key, buffer] : inputs.buffers) names.insert(buffer.reference());
}

void add_vertex_buffers(const ProgramSettings& settings, std::set<std::string>& names) {
    for (const auto& [key, source] : settings.attributes)
        if (!source.buffer.name.empty()) names.insert(source.buffer.reference());
}

void add_references(const MaterialRef& given, std::set<std::string>& names) {
    if (!given.value) return;
    const Material& material = *given.value;
    for (const MapSlot& slot : map_slots(material)) add_reference(slot.texture, names);
    if (const Lit* lit = material.lit(); lit != nullptr && lit->hooks) add_references(lit->hooks->inputs, names);
    if (const auto* own = material.as<GlslMaterial>()) {
        add_references(own->inputs, names);
        add_vertex_buffers(*own, names);
    }
}

// A patch is read only together with a model's material, so this takes any string that looks like a reference.
void add_patch_references(const Json& changes, std::set<std::string>& names) {
    if (const std::string* text = changes.string(); text != nullptr && text->starts_with('@')) names.insert(*text);
    if (const Json::Object* members = changes.object())
        for (const Json::Member& member : *members) add_patch_references(member.value, names);
}

std::unique_ptr<UserProgram> compile_pass(const UserPass& pass, const ShaderResources& resources, bool prefers_vulkan) {
    if (!pass.has_shaders()) return nullptr;
    UserProgram::Options options{prefers_vulkan};
    for (const auto& [name, binding] : pass.capture) options.captured.push_back(name);
    return std::make_unique<UserProgram>(pass, resources, options);
}

}  // namespace

void add_material_references(const Scene& scene, std::set<std::string>& names) {
    for_each_object(scene.objects, [&](const Object& object) {
        add_reference(object.lightmap, names);
        add_references(object.material, names);
        for (const PartPatch& part : object.parts) add_references(part.material, names);
        for (const MaterialPatch& patch : object.materials) add_patch_references(patch.changes, names);
    });
}

CompiledPass::CompiledPass(const UserPass& settings, const Pipeline& pipeline, const ShaderResources& resources,
                           glm::ivec2 image_size, bool prefers_vulkan, const std::string& effect)
    : pass(settings), label(effect.empty() ? pass.label()
                            : pass.outputs ? effect + '.' + pass.name
                                           : effect),
      program(compile_pass(settings, resources, prefers_vulkan)) {
    const bool is_effect = !effect.empty();
    const std::vector<UserPass>& of_scene = resources.scene.pipeline.passes;
    for (std::size_t i = 0; i < of_scene.size() && !is_effect && !pass.is_frozen; ++i)
        if (of_scene[i].location().pointer == pass.location().pointer) index_in_scene_ = i;
    if (!pass.is_compute()) {
        const bool chooses_layer = program && program->chooses_layer();
        layout =
            lay_out(pass, pipeline, image_size, !program || is_effect || !program->outputs().empty(), chooses_layer);
        find_output_access();
        if (pass.once && layout.draws_image())
            pass.location().fail(R"(the image starts anew in each frame, so a pass that draws it cannot be "once")");
        if (pass.clear.colors.size() > 1 && pass.clear.colors.size() != layout.colors.size())
            pass.location().fail(R"("colors" must have an entry for each output)");
    }
    for (const ResourceName& buffer : pass.clear.buffers) {
        find_buffer(pipeline, buffer);
        access.writes.insert(buffer.reference());
    }
    if (!program) {
        if (uses_materials()) add_material_references(resources.scene, access.inputs);
    } else {
        if (is_effect)
            program->warn_about_dropped_outputs();
        else if (!pass.is_compute())
            check_outputs(pass, layout, pipeline, *program, true);
        capture = lay_out_capture(pass, program->as_written());
        program->lay_out_capture(capture.names);
        bind_images(pipeline, image_size);
        find_program_access(resources);
    }
    access.reads.insert(access.inputs.begin(), access.inputs.end());
    access.writes.insert(access.stores.begin(), access.stores.end());
    for (const ResourceName& buffer : pass.clear.buffers) access.reads.erase(buffer.reference());
}

void CompiledPass::offer_keys(DeclaredKeys& keys, const ShaderResources& resources) const {
    if (!program) return;
    UserInputs(pass.inputs, program->interface(), pass.inputs.color_space, resources).offer_keys(keys, pass.attributes);
    for (const auto& [key, binding] : pass.images)
        if (pass.inputs.unused == Unused::error) keys.offer(key, binding.target.location, *program->interface());
}

bool CompiledPass::reads_image(const std::string& name, bool has_probes) const {
    std::set<std::string> names = access.inputs;
    if (has_probes) add_references(pass.inputs, names);
    return names.contains(name);
}

void CompiledPass::bind_images(const Pipeline& pipeline, glm::ivec2 image_size) {
    const ShaderInterface& interface = *program->interface();
    for (const auto& [key, binding] : pass.images) find_target(pipeline, binding.target);
    for (const gl::Variable& uniform : program->as_written().uniforms) {
        for (int i = 0; i < uniform.count && uniform.kind == gl::Variable::Kind::image; ++i) {
            auto found = pass.images.find(fmt::format("{}[{}]", uniform.name, i));
            if (found == pass.images.end() && i == 0) found = pass.images.find(uniform.name);
            if (found == pass.images.end()) continue;
            const ImageBinding& binding = found->second;
            const std::string name = binding.target.reference();
            check_image(uniform, binding, texture_spec(find_target(pipeline, binding.target), image_size), interface);
            if (std::ranges::count(layout.colors, name) > 0)
                binding.target.location.fail("a target cannot be an image and an output of one pass");
            const glsl::Access used = interface.access_to_image(uniform.name);
            const bool is_cleared = pass.is_compute() && pass.clear.clears_color.value_or(false) && used.writes;
            images.push_back({uniform, i, binding, used.writes});
            if (used.reads && !is_cleared) access.reads.insert(name);
            if (used.writes) access.stores.insert(name);
        }
    }
}

void CompiledPass::find_program_access(const ShaderResources& resources) {
    const gl::Program& linked = program->as_written();
    const UserInputs inputs(pass.inputs, program->interface(), pass.inputs.color_space, resources);
    const auto add_buffer = [&](const std::string& name, glsl::Access used) {
        const ResourceName* buffer = inputs.buffer_of(name);
        if (buffer != nullptr && used.reads) (used.writes ? access.reads : access.inputs).insert(buffer->reference());
        if (buffer != nullptr && used.writes) access.stores.insert(buffer->reference());
    };
    for (const gl::Variable& uniform : linked.uniforms) {
        if (uniform.kind == gl::Variable::Kind::counter)
            add_buffer(uniform.name, program->interface()->access_to_image(uniform.name));
    }
    for (const Texture* texture : inputs.active_textures(linked))
        if (const auto* reference = std::get_if<TextureReference>(&texture->type))
            access.inputs.insert(sampled.emplace(reference->name, texture->location).first->first);
    for (const gl::Block& block : linked.uniform_blocks) add_buffer(block.name, {.reads = true});
    for (const gl::Block& block : linked.storage_blocks)
        add_buffer(block.name, program->interface()->access_to_block(block.name));
    add_vertex_buffers(pass, access.inputs);
    if (!pass.vertices.indices.name.empty()) access.inputs.insert(pass.vertices.indices.reference());
    for (const CaptureLayout::Destination& destination : capture.destinations)
        access.stores.insert(destination.buffer.reference());

    const auto is_drawn_from_materials = [](const std::string& name) {
        return name == "@render" || name.starts_with("@material.");
    };
    if (std::ranges::any_of(access.inputs, is_drawn_from_materials))
        add_material_references(resources.scene, access.inputs);
    // An entry of `compute` always runs in every frame.
    if (pass.is_frozen && pass.is_compute()) access.reads.insert(access.stores.begin(), access.stores.end());
}

void CompiledPass::find_output_access() {
    for (const std::string& color : layout.colors) {
        if (!color.starts_with('@')) continue;
        access.writes.insert(color);
        if (!replaces_color(pass)) access.reads.insert(color);
    }
    if (!layout.depth.starts_with('@')) return;
    if (reads_depth()) access.reads.insert(layout.depth);
    if (depth_state(pass).write || clears(pass, pass.clear.clears_depth) || clears(pass, pass.clear.clears_stencil) ||
        pass.state.stencil)
        access.writes.insert(layout.depth);
}

bool CompiledPass::reads_depth() const {
    const gl::Depth depth = depth_state(pass);
    return ((depth.test != gl::Compare::always || (depth.write && pass.draws != DrawKind::screen)) &&
            !clears(pass, pass.clear.clears_depth)) ||
           (pass.state.stencil && !clears(pass, pass.clear.clears_stencil));
}

gl::Depth CompiledPass::depth_state(const UserPass& settings) const {
    const bool names_depth = !settings.depth.name.empty();
    DepthState state{gl::Compare::always, false};
    if (settings.state.depth)
        state = *settings.state.depth;
    else if (settings.draws == DrawKind::objects || (names_depth && settings.has(glsl::Stage::vertex)))
        state = {};
    else if (settings.draws == DrawKind::screen && program->mentions("gl_FragDepth"))
        state.write = !layout.depth.empty();
    return {.test = state.test,
            .write = state.write,
            .clamp = state.clamp,
            .zero_to_one = false,
            .offset = settings.state.polygon_offset};
}

bool CompiledPass::covers_screen(const UserPass& settings) const {
    const PassState& state = settings.state;
    const auto blends = [](const gl::Blend& blend) { return blend != gl::Blend::none; };
    return settings.draws == DrawKind::screen && !settings.viewport && !state.stencil && !state.wireframe &&
           std::ranges::none_of(state.blend, blends) && depth_state(settings).test == gl::Compare::always &&
           !program->mentions("discard");
}

bool CompiledPass::replaces_color(const UserPass& settings) const {
    return clears(settings, settings.clear.clears_color) ||
           (covers_screen(settings) && glm::all(settings.state.color_mask));
}

bool CompiledPass::replaces_all_slices(const UserPass& settings) const {
    const bool has_all_layers = !layout.layers[0] || std::ssize(layout.layers) == layout.spec.layers;
    // A vertex shader of the pass's own may leave some of the target alone.
    return has_all_layers && replaces_color(settings) &&
           (clears(settings, settings.clear.clears_color) || !settings.has(glsl::Stage::vertex));
}

}  // namespace tintype
