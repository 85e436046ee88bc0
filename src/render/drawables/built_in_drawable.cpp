#include "render/drawables/built_in_drawable.hpp"

#include "render/core/table_texture.hpp"
#include "render/geometry/small_triangles.hpp"

#include <algorithm>

namespace tintype {
namespace {

ShaderOptions output_options(Output output) {
    ShaderOptions options;
    const auto use = [&](const char* name) -> ShaderOptions& {
        return options.include("output", std::string("outputs/") + name);
    };
    switch (output) {
    case Output::color: use("color.glsl").define("OUTPUT_COLOR"); break;
    case Output::data: use("data.glsl"); break;
    case Output::copy: use("copy.glsl").define("OUTPUT_COPY"); break;
    case Output::albedo: use("albedo.glsl"); break;
    case Output::motion: use("motion.glsl").define("OUTPUT_MOTION"); break;
    case Output::shadow: use("shadow.glsl"); break;
    case Output::gbuffer: use("gbuffer.glsl"); break;
    case Output::lightmap: use("lightmap.glsl").define("OUTPUT_LIGHTMAP"); break;
    case Output::triangles: options.define("OUTPUT_TRIANGLES"); break;
    }
    return options;
}

// One small depth-only program serves all plain opaque meshes, whatever their material.
const gl::Program& plain_program(RenderContext& gpu, bool is_instanced) {
    ShaderOptions options;
    options.define("INTERPOLATION", "smooth").define_if(is_instanced, "INSTANCED");
    return gpu.program({{gl::Stage::vertex, "geometry/surface.vert"}, {gl::Stage::fragment, "shadows/black.frag"}},
                       {&options});
}

bool has_translucent_colors(const MeshInstance& instance) {
    const auto is_translucent = [](const InstanceData& copy) { return copy.color.a < 1; };
    return instance.mesh->translucent || (instance.copies && std::ranges::any_of(*instance.copies, is_translucent));
}

// How far the flat triangles typically lie beneath the smooth surface that their normals describe. Shadow lookups are
// lifted by this much, which hides the shadow terminator's facets. An edge of length l, across which the normal turns
// by an angle a, lies l·a / 8 beneath its arc.
double terminator_offset(const Mesh& mesh) {
    constexpr std::size_t most_tried = 100;
    if (mesh.normals.empty() || mesh.triangle_count() == 0) return 0;
    std::vector<double> offsets;
    for (std::size_t i = 0; i < mesh.triangle_count(); i += mesh.triangle_count() / most_tried + 1) {
        const auto corners = mesh.triangle(i);
        double& offset = offsets.emplace_back(0);
        for (int k = 0; k < 3; ++k) {
            const std::uint32_t a = corners[k], b = corners[(k + 1) % 3];
            offset = std::max<double>(
                offset, glm::dot(mesh.positions[a] - mesh.positions[b], mesh.normals[a] - mesh.normals[b]) / 8);
        }
    }
    const auto typical = offsets.begin() + std::ssize(offsets) * 3 / 4;
    std::ranges::nth_element(offsets, typical);
    return *typical;
}

}  // namespace

BuiltInDrawable::BuiltInDrawable(const InstanceSetup& setup, std::shared_ptr<const MaterialShader> shader,
                                 GeometryVariant variant)
    : Drawable(setup.instance, setup.number), snapshot_(setup.snapshot), shader_(std::move(shader)),
      variant_(std::move(variant)), options_(setup.lightmaps) {
    const Material& material = *instance.material;
    const Mesh& mesh = *instance.mesh;
    const AlphaMode mode = material.alpha_mode;
    const bool is_overlay = variant_.kind == GeometryVariant::Kind::overlay;
    const bool is_surface = variant_.kind == GeometryVariant::Kind::surface;
    const bool is_tessellated = variant_.geometry->primitive == gl::Primitive::patches;
    const bool has_hooks = shader_->hooks.has_value();
    if (has_hooks && !instance.object->uniforms.empty())
        object_inputs_.emplace(shader_->hooks->inputs.for_object(*instance.object));
    const bool is_masked = mode == AlphaMode::mask && !is_overlay;

    const bool may_blend =
        !is_overlay && !material.traits().is_shadow_only && (mode == AlphaMode::automatic || mode == AlphaMode::blend);
    blended = may_blend && (shader_->translucent || has_translucent_colors(instance) || variant_.fades ||
                            (has_hooks && mode == AlphaMode::blend));
    refracts = shader_->refracts && !is_overlay;
    blurs_behind = refracts && (shader_->is_rough || has_hooks);
    reflects = material.traits().is_planar_reflector && !is_overlay;
    has_faces = has_faces && is_surface;
    is_convex = is_convex && is_surface && !shader_->displaced && !has_hooks && variant_.geometry_shader.empty();
    const bool keeps_vertices = !shader_->displaced && variant_.geometry_shader.empty();
    is_plain_opaque_mesh = has_faces && keeps_vertices && !has_hooks && !blended && !is_masked && !refracts;
    draws_mesh_as_it_is_ = has_faces && keeps_vertices && !has_hooks && !is_tessellated && !instance.copies &&
                           bool(variant_.geometry->indices) == !mesh.indices.empty();
    is_annotation = variant_.is_annotation;
    casts_shadows = casts_shadows && !is_annotation && shader_->casts_shadows;
    is_lit = !is_overlay && shader_->is_lit;
    index_count = double(variant_.geometry->count) * variant_.geometry->instances;
    if (!blended && !is_overlay && (has_faces || !is_surface)) deferred = shader_->deferred;
    is_unbounded = has_hooks && !material.lit()->hooks->vertex.empty();
    if (is_unbounded) bounds = bounds.padded(bounds.diagonal() / 2);
    const std::optional<Environment>& environment = snapshot_.scene->environment;
    const bool has_baked_environment = setup.object_lightmap && environment && environment->baked;
    if (has_baked_environment) deferred = DeferredKind::none;

    takes_traced_light = reflects || (is_lit && (has_faces || !is_surface || !mesh.normals.empty()));
    const bool has_surface_hook = has_hooks && is_surface && !material.lit()->hooks->surface.empty();
    for_rays = {.triangles = is_overlay || (is_surface && !has_faces) ? RayTraits::Triangles::none
                             : keeps_vertices && !is_unbounded        ? RayTraits::Triangles::of_mesh
                                                                      : RayTraits::Triangles::from_shaders,
                .is_displaced =
                    is_surface && shader_->displaced && (material.lit() == nullptr || material.lit()->displacement),
                .has_user_surface = has_surface_hook,
                .may_discard = has_surface_hook && shader_->hooks->may_discard,
                .is_generated = !is_surface,
                .is_round_sprite = variant_.is_round_sprite,
                .color = variant_.color,
                .alpha_mode = blended     ? AlphaMode::blend
                              : is_masked ? AlphaMode::mask
                                          : AlphaMode::opaque,
                .lightmap = setup.object_lightmap};

    files_ = {{gl::Stage::vertex, "geometry/surface.vert"}, {gl::Stage::fragment, "materials/surface.frag"}};
    if (is_tessellated)
        files_.insert({{gl::Stage::tess_control, "geometry/surface.tesc"},
                       {gl::Stage::tess_evaluation, "geometry/surface.tese"}});
    if (!variant_.geometry_shader.empty()) files_[gl::Stage::geometry] = variant_.geometry_shader;

    to_render_ = instance.transform;
    to_render_[3] -= glm::dvec4(setup.globals.origin, 0);
    options_.define_if(blended, "ALPHA_BLEND")
        .define_if(is_masked, "ALPHA_MASK")
        .define_if(is_tessellated, "TESSELLATED")
        .define_if(files_.contains(gl::Stage::geometry), "HAS_GEOMETRY_STAGE")
        .define_if(is_overlay, "OVERLAY")
        .define_if(has_baked_environment, "ENVIRONMENT_BAKED")
        .define_if(!is_surface, "NO_SURFACE_DETAIL")
        .define_if(mesh.topology == Topology::triangles || !is_surface, "TRIANGLES")
        .define_if(!mesh.normals.empty() || !is_surface, "HAS_NORMALS")
        .define_if(!mesh.colors.empty() || variant_.fades, "HAS_COLORS")
        .define_if(instance.copies != nullptr, "INSTANCED")
        .set("u_mesh_to_render", to_render_)
        .set("u_normal_to_render", normal_matrix(instance.transform))
        .set("u_handedness", instance.mirrored ? -1 : 1)
        .set("u_mesh_centre", mesh.bounds.centre())
        .set("u_thickness", refracting_thickness(material, mesh) * mean_scale(instance))
        .set("u_terminator_offset", !instance.object->receive_shadows ? -1
                                    : is_surface && !is_tessellated   ? terminator_offset(mesh) * mean_scale(instance)
                                                                      : 0)
        .set("u_instance_number", setup.number)
        .set("u_drawable_number", takes_traced_light ? setup.drawable_number : 0);
    if (instance.copy_motion)
        options_.set("u_copy_motion", table_texture(gl::Format::rgba32f, *instance.copy_motion), nearest_clamp);
    if (is_surface) add_projection();
}

void BuiltInDrawable::add_projection() {
    Projection projection = instance.material->projection;
    if (projection == Projection::automatic && shader_->has_maps && instance.mesh->uvs[0].empty() && has_faces)
        projection = Projection::triplanar;
    if (projection == Projection::automatic) return;
    for_rays.projection = projection;
    const glm::dvec3 size = instance.mesh->bounds.size();
    options_.define("PROJECTION")
        .define_if(projection == Projection::planar, "PROJECTION_PLANAR")
        .define_if(projection == Projection::spherical, "PROJECTION_SPHERICAL")
        .define_if(projection == Projection::triplanar, "PROJECTION_TRIPLANAR")
        .set("u_projection_box",
             glm::dvec4(instance.mesh->bounds.centre(), 1 / std::max({size.x, size.y, size.z, 1e-30})))
        .set("u_thinnest_axis", glm::dmat3(1)[thinnest_axis(instance)]);
}

const gl::Program& BuiltInDrawable::program_for(RenderContext& gpu, Output output,
                                                const ShaderOptionList& all_options) const {
    if (output == Output::shadow && is_plain_opaque_mesh) return plain_program(gpu, instance.copies != nullptr);
    if (output != Output::triangles) return gpu.program(files_, all_options);
    StageFiles files = files_;
    files.erase(gl::Stage::fragment);
    return gpu.program(files, all_options,
                       {.captured = {"Varyings.position", "Varyings.normal", "Varyings.uv", "Varyings.color"}});
}

bool BuiltInDrawable::can_cull_triangles(RenderContext& gpu, const Pass& pass) const {
    const auto is_multisampled = [](const gl::Texture& texture) {
        return texture && texture.spec().layout == gl::TextureType::multisample;
    };
    return draws_mesh_as_it_is_ && has_many_small_triangles(*instance.mesh, pass.view) &&
           gpu.device().context().info().is_cpu && pass.output != Output::lightmap && pass.capture == nullptr &&
           pass.target.size() == pass.view.size && !is_multisampled(pass.target.depth) &&
           std::ranges::none_of(pass.target.colors, is_multisampled);
}

ShaderOptionList BuiltInDrawable::options_for(const Pass& pass, const ShaderOptions& output) const {
    ShaderOptionList all_options{&variant_.options, &options_, &shader_->options, &pass.view.shader_options(), &output};
    all_options.insert(all_options.end(), pass.options.begin(), pass.options.end());
    return all_options;
}

void BuiltInDrawable::check(RenderContext& gpu, const Pass& pass) const {
    if (!shader_->hooks) return;
    const ShaderOptions output = output_options(pass.output);
    const ShaderOptionList all_options = options_for(pass, output);
    hook_inputs().feed(program_for(gpu, pass.output, all_options), BuiltInUniforms::of(snapshot_, pass, instance),
                       bindings_of(all_options));
}

void BuiltInDrawable::draw(RenderContext& gpu, const Pass& pass) const {
    const ShaderOptions output = output_options(pass.output);
    ShaderOptionList all_options = options_for(pass, output);
    const gl::Program& program = program_for(gpu, pass.output, all_options);

    gl::Depth depth = pass.depth;
    if (variant_.has_depth_bias)
        depth.offset = glm::vec2(1, 16) * (pass.view.order == DepthOrder::reversed ? 1.0F : -1.0F);
    const gl::Cull own_cull = instance.material->double_sided ? gl::Cull::none : gl::Cull::back;
    gl::Draw draw{.program = program,
                  .target = pass.target,
                  .geometry = variant_.geometry.get(),
                  .bindings = bindings_of(all_options),
                  .depth = depth,
                  .cull = variant_.cull.value_or(pass.cull.value_or(own_cull)),
                  .clockwise = instance.mirrored != pass.view.is_mirrored(),
                  .blend = pass.blend,
                  .scissor = pass.scissor,
                  .rasterizes = pass.capture == nullptr,
                  .capture = pass.capture};
    if (can_cull_triangles(gpu, pass)) {
        const auto kept = cull_small_triangles(*instance.mesh, to_render_, pass.view);
        if (kept.empty()) return;
        gl::Geometry culled = *draw.geometry;
        culled.count = int(kept.size());
        culled.indices = gl::Buffer::of(kept);
        draw.geometry = &culled;
        return gpu.device().draw(draw);
    }
    if (!shader_->hooks) return gpu.device().draw(draw);

    const UserInputs& inputs = hook_inputs();
    const BuiltInUniforms built_ins = BuiltInUniforms::of(snapshot_, pass, instance);
    const gl::Bindings fed = inputs.feed(program, built_ins, draw.bindings);
    draw.bindings.insert(draw.bindings.begin(), &fed);
    if (pass.capture != nullptr) return gpu.device().draw(draw);
    const UserCall call{.object = instance.object->label(),
                        .size = {pass.view.whole_size.value_or(pass.view.size), 1},
                        .corner = pass.view.corner,
                        .moves_frag_coord = false,
                        .is_main_view = pass.is_main_view(),
                        .can_change_probes = false};
    std::optional<ProbedProgram> probed;
    inputs.draw(draw, built_ins, call, [&]() -> const ProbedProgram& {
        if (probed) return *probed;
        all_options.insert(all_options.begin(), &shader_->hooks->probed_options);
        probed = shader_->hooks->probed;
        if (!probed->sites.empty()) probed->program = {gl::ProgramPtr(), &gpu.program(files_, all_options)};
        return *probed;
    });
}

}  // namespace tintype
