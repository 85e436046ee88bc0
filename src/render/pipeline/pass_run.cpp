#include "render/pipeline/pass_run.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "render/pipeline/inspected_run.hpp"
#include "render/pipeline/material_draw.hpp"
#include "render/pipeline/pass_attachments.hpp"
#include "render/pipeline/pass_checks.hpp"
#include "render/pipeline/pass_view.hpp"
#include "render/pipeline/pipeline_resources.hpp"
#include "render/user_shaders/mesh_draw.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace tintype {
namespace {

template <class Values>
std::string hash_of(const Values& values) {
    return content_hash({reinterpret_cast<const char*>(values.data()), std::span(values).size_bytes()});
}

gl::Blend material_blend(UserBlend blend) {
    using enum gl::BlendFactor;
    constexpr std::array<gl::Blend, 4> modes{{gl::Blend::none,
                                              {{src_alpha, one_minus_src_alpha}, gl::Blend::over.alpha},
                                              gl::Blend::over,
                                              {{src_alpha, one}, {zero, one}}}};
    return modes.at(std::size_t(blend));
}

// One repeat of a pass, at one mip level.
class PassRun {
public:
    PassRun(PipelineState& state, const CompiledPass& compiled, const UserPass& settings, const PipelineFrame& frame,
            int repeat, int level)
        : state_(state), host_(state.host), gpu_(state.host.resources.gpu), compiled_(compiled),
          layout_(compiled.layout), pass_(settings), frame_(frame), repeat_(repeat), level_(level),
          resources_(host_.resources.with(*frame.snapshot->scene, state.outputs)),
          writes_(gpu_, state.outputs, compiled.access.inputs, compiled.is_top_down()) {}

    void run() {
        for (const ResourceName& name : pass_.clear.buffers) {
            resources_.outputs.buffer(name.reference(), name.location);
            if (!is_rehearsal())
                state_.outputs.buffers[name.reference()] =
                    make_buffer(state_.pipeline.buffers.at(name.name), resources_.files);
        }
        if (compiled_.program) bind_stores();
        if (pass_.is_compute()) {
            const InspectedRun inspected(inspector(), state_, compiled_, pass_, {repeat_, level_, 0});
            dispatch();
            inspected.end();

        } else {
            PassAttachments attachments(state_, compiled_, pass_, frame_);
            gl::Target target = attachments.attach(level_, writes_);
            for (const std::optional<int>& layer : layout_.layers) {
                target.layer = layer;
                if (layer >= layout_.spec.size_at(level_).z) continue;
                const InspectedRun inspected(inspector(), state_, compiled_, pass_,
                                             {repeat_, level_, layer.value_or(0)});
                attachments.clear(target);
                draw_slice(target);
                inspected.end();
            }
            check_capture();
        }
        if (!is_rehearsal()) writes_.commit();
        gpu_.keep_alive();
    }

private:
    bool is_rehearsal() const { return state_.rehearsal != nullptr; }

    Inspector* inspector() const { return resources_.state.inspector; }

    UserInputs with_host_images(UserInputs inputs, ColorSpace color_space) {
        inputs.image_names = host_.image_names();
        inputs.find_image = [this, color_space](const std::string& name,
                                                const SourceLocation& location) -> const StoredTexture* {
            const std::string key = name + std::to_string(int(color_space));
            if (state_.host_images.contains(key)) return &state_.host_images.at(key);
            // The scene's own images follow from the scene and its camera, so a rehearsal need not draw them.
            const bool is_skipped =
                is_rehearsal() && host_.effect_view() == nullptr && std::ranges::count(host_.image_names(), name) > 0;
            const auto image =
                is_skipped ? gl::Texture() : host_.find_image(name, location, color_space, frame_, state_.outputs);
            return image ? &(state_.host_images[key] = StoredTexture(*image)) : nullptr;
        };
        return inputs;
    }

    // What the program writes other than its outputs.
    void bind_stores() {
        const UserProgram& program = *compiled_.program;
        inputs_.emplace(with_host_images({pass_.inputs, program.interface(), pass_.inputs.color_space, resources_},
                                         pass_.inputs.color_space));
        std::map<std::string, std::vector<gl::BoundTexture>> images;
        for (const auto& [uniform, element, binding, is_written] : compiled_.images) {
            const std::string name = binding.target.reference();
            const gl::Texture texture =
                is_written ? writes_.texture(name, binding.level.has_value(), false)
                           : state_.outputs.textures.at(name).get(compiled_.is_top_down(), binding.level > 0);
            images[uniform.name].resize(uniform.count);
            images[uniform.name][element] = {
                .texture = texture, .level = binding.level.value_or(0), .layer = binding.layer};
            if (is_written && pass_.is_compute() && pass_.clear.clears_color.value_or(false) && !is_rehearsal())
                gpu_.device().clear({.colors = {texture}, .layer = binding.layer, .level = binding.level.value_or(0)},
                                    {.color = pass_.clear.colors.empty() ? glm::dvec4(0) : pass_.clear.colors[0]});
        }
        for (auto& [name, elements] : images) given_.set_value(name, std::move(elements));
        for (const gl::Block& block : program.as_written().storage_blocks)
            if (const ResourceName* name = inputs_->buffer_of(block.name);
                name != nullptr && compiled_.access.inputs.contains(name->reference()) &&
                compiled_.access.stores.contains(name->reference()) &&
                program.interface()->access_to_block(block.name).writes)
                given_.set_value(block.name, writes_.buffer(*name));
        for (const auto& [buffer, stride] : compiled_.capture.destinations)
            capture_.destinations.push_back({writes_.buffer(buffer), stride});
    }

    BuiltInUniforms built_ins_for(const ViewSettings& view, int slice) const {
        BuiltInUniforms built_ins = BuiltInUniforms::of(*frame_.snapshot, view, frame_.time);
        built_ins.draws_a_cube = layout_.draws_a_cube();
        built_ins.repeat = repeat_;
        built_ins.level = level_;
        built_ins.face = built_ins.draws_a_cube ? slice % 6 : 0;
        built_ins.layer = built_ins.draws_a_cube ? slice / 6 : slice;
        return built_ins;
    }

    ViewSettings view_for(glm::ivec2 size, int slice) const {
        const View* of_effect = host_.effect_view();
        if (of_effect == nullptr) return pass_view(pass_, layout_, frame_, size, slice % 6);
        ViewSettings view = *of_effect;
        if (compiled_.program->is_vulkan()) view.order = DepthOrder::standard;
        if (!layout_.draws_image()) view.whole_size = size;
        return view;
    }

    void draw_slice(const gl::Target& target) {
        const int slice = target.layer.value_or(0);
        const ViewSettings view =
            view_for(pass_.viewport ? glm::ivec2(pass_.viewport->z, pass_.viewport->w) : target.size(), slice);
        const BuiltInUniforms built_ins = built_ins_for(view, slice);
        if (!compiled_.program) return draw_own_materials(target, view, built_ins);
        if (pass_.draws != DrawKind::objects) return draw_without_mesh(target, view, built_ins);

        UserProgram& program = *compiled_.program;
        const gl::Draw draw = program_draw(program.finished(), target);
        for (const MeshInstance* instance : drawn_instances(pass_, *frame_.snapshot))
            UserMeshDraw(*instance, pass_, program, *inputs_, resources_)
                .for_each_call(draw, built_ins, submitter(program, {}));
    }

    gl::Draw program_draw(const gl::Program& finished, const gl::Target& target) {
        const UserProgram& program = *compiled_.program;
        gl::Draw draw = draw_with_state(finished, target, pass_, compiled_.depth_state(pass_));
        draw.bindings = {&given_};
        draw.depth.zero_to_one = program.is_vulkan();
        draw.is_target_top_down = compiled_.is_top_down();
        draw.clockwise = draw.clockwise != draw.is_target_top_down;
        draw.clip_distances = pass_.state.clip_distances.value_or(program.clip_distances());
        draw.rasterizes = program.has(glsl::Stage::fragment) || !layout_.depth.empty();
        if (!capture_.destinations.empty()) draw.capture = &capture_;
        return draw;
    }

    void draw_without_mesh(const gl::Target& target, const ViewSettings& view, const BuiltInUniforms& built_ins) {
        UserProgram& program = *compiled_.program;
        const gl::Geometry geometry = pass_.draws == DrawKind::screen
                                          ? screen_geometry(pass_, program, resources_)
                                          : vertex_geometry(pass_.vertices, pass_, program, resources_);
        // In a tile, the default vertex shader's matrix puts its triangle where the whole image's would be.
        const glm::ivec2 size = target.size(), whole = view.whole_size.value_or(size);
        const glm::ivec2 corner(view.corner.x, compiled_.is_top_down() && view.whole_size
                                                   ? whole.y - view.corner.y - size.y
                                                   : view.corner.y);
        const glm::dvec2 scale = glm::dvec2(whole) / glm::dvec2(size),
                         offset = glm::dvec2(whole - 2 * corner) / glm::dvec2(size) - 1.0;
        const bool flips = pass_.as_window && !program.is_vulkan();
        gl::Bindings wrapper = frag_coord_bindings(corner, whole.y, flips);
        wrapper.set("tintype_model", glm::dmat4(1))
            .set("tintype_model_view_projection",
                 glm::dmat4({scale.x, 0, 0, 0}, {0, scale.y, 0, 0}, {0, 0, 1, 0}, {offset, 0, 1}));

        const FragmentEpilogue epilogue{.moves_frag_coord = flips || corner != glm::ivec2(0), .negates_dfdy = flips};
        gl::Draw draw = program_draw(program.finished(epilogue), target);
        draw.flips_y = flips;
        draw.bindings.push_back(&wrapper);
        const gl::Bindings fed = inputs_->feed(draw.program, built_ins, draw.bindings);
        gl::FixedFunction classic;
        if (pass_.draws == DrawKind::vertices)
            classic = {.model_view = built_ins.view, .projection = built_ins.projection};
        draw.bindings.push_back(&fed);
        draw.geometry = &geometry;
        draw.fixed_function = &classic;
        submitter(program, epilogue)(draw, *inputs_, built_ins);
    }

    void draw_own_materials(const gl::Target& target, const ViewSettings& view, const BuiltInUniforms& built_ins) {
        std::vector<const MeshInstance*> instances = drawn_instances(pass_, *frame_.snapshot);
        const auto has_program = [](const MeshInstance* instance) {
            return instance->material->as<GlslMaterial>() != nullptr;
        };
        // Built-in materials that are next to each other in the order are drawn together, so they shadow each other.
        for (auto next = instances.begin(); next != instances.end();) {
            const auto end = has_program(*next) ? next + 1 : std::find_if(next, instances.end(), has_program);
            const bool is_first = next == instances.begin();
            if (has_program(*next))
                draw_glsl_material(**next, target, built_ins);
            else if (!is_rehearsal())
                draw_built_in_materials(
                    host_, frame_, state_.outputs, {next, end},
                    {pass_, target, view, compiled_.depth_state(pass_),
                     layout_.draws_image() && pass_.inputs.color_space == ColorSpace::display &&
                         resources_.textures.encoding == Encoding::srgb,
                     is_first && !layout_.draws_image() && CompiledPass::clears(pass_, pass_.clear.clears_color)});
            next = end;
        }
    }

    void draw_glsl_material(const MeshInstance& instance, const gl::Target& target, const BuiltInUniforms& built_ins) {
        const Material& material = *instance.material;
        const auto& own = *material.as<GlslMaterial>();
        std::unique_ptr<UserProgram>& program = state_.material_programs[material.location.pointer];
        if (!program) program = std::make_unique<UserProgram>(own, resources_, UserProgram::Options{});
        if (!layout_.colors.empty()) check_outputs(pass_, layout_, state_.pipeline, *program, false);

        const bool flips = program->is_vulkan() && !layout_.draws_a_cube();
        const gl::Bindings wrapper = frag_coord_bindings({0, 0}, target.size().y, flips);
        gl::Target written = target;
        for (int i = 0; i < std::ssize(written.colors); ++i)
            if (std::ranges::none_of(program->outputs(), [&](const ColorOutput& output) {
                    return output.location == i || output.location < 0;
                }))
                written.colors[i] = {};
        const FragmentEpilogue epilogue{.moves_frag_coord = flips, .negates_dfdy = flips};
        gl::Draw draw = draw_with_state(program->finished(epilogue), written, pass_, compiled_.depth_state(pass_));
        draw.bindings = {&wrapper};
        draw.depth.zero_to_one = program->is_vulkan();
        draw.flips_y = flips;
        draw.clip_distances = pass_.state.clip_distances.value_or(program->clip_distances());
        draw.cull = pass_.state.cull.value_or(material.double_sided ? gl::Cull::none : gl::Cull::back);
        if (pass_.state.blend.empty()) draw.blend = material_blend(own.blend);
        const UserInputs inputs =
            with_host_images(material_inputs(material, *program, resources_), own.inputs.color_space);
        UserMeshDraw(instance, own, *program, inputs, resources_)
            .for_each_call(draw, built_ins, submitter(*program, epilogue));
    }

    UserMeshDraw::Submit submitter(const UserProgram& program, const FragmentEpilogue& epilogue) {
        return [this, &program, epilogue](gl::Draw& draw, const UserInputs& inputs, const BuiltInUniforms& built_ins) {
            gl::Geometry widened;
            if (pass_.state.line_width) {
                widened = *draw.geometry;
                widened.line_width = float(*pass_.state.line_width);
                draw.geometry = &widened;
            }
            if (is_rehearsal()) return rehearse(draw);
            const View* tile = layout_.draws_image() ? host_.effect_view() : nullptr;
            const UserCall call{
                .object = built_ins.instance != nullptr ? built_ins.instance->object->label() : "",
                .size = {tile != nullptr ? tile->whole_size.value_or(tile->size) : draw.target.size(), 1},
                .corner = tile != nullptr ? tile->corner : glm::ivec2(0)};
            inputs.draw(draw, built_ins, call, [&]() -> const ProbedProgram& { return program.probed(epilogue); });
        };
    }

    void rehearse(const gl::Draw& draw) {
        record(draw.bindings);
        const gl::Geometry& geometry = *draw.geometry;
        if (draw.program.output_vertices == 0 && geometry.primitive <= gl::Primitive::triangles)
            capture_.wanted +=
                std::size_t(geometry.count - geometry.count % gl::vertices_in(geometry.primitive)) * geometry.instances;
    }

    void check_capture() const {
        for (std::size_t i = 0; i < capture_.destinations.size(); ++i) {
            const auto& [name, location] = compiled_.capture.destinations[i].buffer;
            const auto& [buffer, stride] = capture_.destinations[i];
            if (capture_.wanted * stride > buffer.bytes())
                throw bad_input(
                    location.error(fmt::format("the buffer {} is too short: it has {} bytes, and the draw captures {}",
                                               in_quotes(name), buffer.bytes(), capture_.wanted * stride)));
        }
    }

    void dispatch() {
        const gl::Program& program = compiled_.program->finished();
        glm::ivec3 extent = pass_.invocations.value_or(glm::ivec3(0));
        for (const auto& [key, binding] : pass_.images) {
            const glm::ivec3 size =
                state_.outputs.textures.at(binding.target.reference()).spec().size_at(binding.level.value_or(0));
            if (!pass_.invocations) extent = glm::max(extent, {size.x, size.y, binding.layer ? 1 : size.z});
        }
        const glm::ivec3 groups = pass_.dispatch.value_or((extent - 1) / program.work_group + 1);
        if (std::max({groups.x, groups.y, groups.z}) > limits::work_groups)
            throw bad_input(pass_.location().error(
                fmt::format("it needs more than {} work groups", limits::work_groups), "raise local_size_x"));
        const BuiltInUniforms built_ins =
            built_ins_for(view_for(extent.x > 0 ? glm::ivec2(extent) : host_.image_size, 0), 0);
        const gl::Bindings fed = inputs_->feed(program, built_ins, {&given_});
        if (is_rehearsal()) return record({&fed});
        const UserCall call{.size = groups * program.work_group};
        const auto with_probes = [&]() -> const ProbedProgram& { return compiled_.program->probed(); };
        const ProbedProgram* probed = inspector() != nullptr ? inspector()->take(call, with_probes) : nullptr;
        if (probed == nullptr) return gpu_.device().dispatch(program, {&given_, &fed}, groups);
        const gl::Bindings more = inputs_->feed_probes(*probed->program, built_ins, {&given_, &fed});
        inspector()->dispatch(gpu_.device(), {&given_, &fed, &more}, groups, *probed, call);
    }

    void record(const std::vector<const gl::Bindings*>& all_bindings) const {
        std::string text;
        for (const gl::Bindings* bindings : all_bindings)
            for (const auto& [name, value] : bindings->values())
                if (const auto* numbers = std::get_if<gl::Bindings::Numbers>(&value)) text += hash_of(*numbers);
        *state_.rehearsal += content_hash(text);
    }

    PipelineState& state_;
    PipelineHost& host_;
    RenderContext& gpu_;
    const CompiledPass& compiled_;
    const PassLayout& layout_;
    const UserPass& pass_;
    const PipelineFrame& frame_;
    int repeat_;
    int level_;
    ShaderResources resources_;
    PassWrites writes_;
    std::optional<UserInputs> inputs_;
    gl::Bindings given_;
    gl::Capture capture_;
};

// What the pass depends on, other than the numbers that it is fed.
std::string outside_influences(const PipelineState& state, const CompiledPass& compiled, const UserPass& settings,
                               const PipelineFrame& frame) {
    std::string text;
    for (const auto& [key, texture] : settings.inputs.textures) text += texture ? texture->digest : "";
    if (settings.draws == DrawKind::objects || compiled.access.inputs.contains("@render"))
        text += hash_of(std::array{frame.camera.to_world});
    for (const std::string& name : compiled.access.inputs) {
        const std::string key = name + std::to_string(int(settings.inputs.color_space));
        const auto& outside = state.host.resources.outputs.textures;
        const StoredTexture* texture = state.host_images.contains(key) ? &state.host_images.at(key)
                                       : outside.contains(name) && !state.pipeline.targets.contains(name.substr(1))
                                           ? &outside.at(name)
                                           : nullptr;
        for (int layer = 0; texture != nullptr && *texture && layer < texture->spec().layers; ++layer)
            text += hash_of(
                (texture->spec().layout == gl::TextureType::multisample ? texture->resolved(false) : texture->get())
                    .read(0, layer)
                    .pixels());
    }
    return text;
}

}  // namespace

void run_pass(PipelineState& state, const CompiledPass& compiled, const UserPass& settings,
              const PipelineFrame& frame) {
    for (int repeat = 0; repeat < (state.rehearsal != nullptr ? 1 : settings.repeat); ++repeat)
        for (const int level : compiled.layout.levels) PassRun(state, compiled, settings, frame, repeat, level).run();
    if (state.rehearsal != nullptr) *state.rehearsal += outside_influences(state, compiled, settings, frame);
}

}  // namespace tintype
