#include "render/shadows/masks.hpp"

#include "world/mesh/adjacency.hpp"

#include <algorithm>

namespace tintype {
namespace {

void draw_volumes(RenderContext& gpu, MeshCache& meshes, const RenderScene& render_scene, const glm::dvec4& light,
                  const View& view, const gl::Target& target) {
    const glm::dvec4 origin(render_scene.globals.origin, 0);
    const bool reversed = view.order == DepthOrder::reversed;
    const StageFiles files{{gl::Stage::vertex, "shadows/volume.vert"},
                           {gl::Stage::geometry, "shadows/volume.geom"},
                           {gl::Stage::fragment, "shadows/black.frag"}};
    gpu.device().clear(target, {.stencil = 0});
    for (const Drawable* caster : render_scene.select(
             [](const Drawable& drawable) { return drawable.casts_shadows && drawable.is_plain_opaque_mesh; })) {
        const Mesh& mesh = *caster->instance.mesh;
        const GeometryPtr geometry = meshes.get(mesh.key + " welded adjacency", [&] {
            gl::Geometry made = *meshes.get(mesh);
            made.primitive = gl::Primitive::triangles_adjacency;
            made.indices = gl::Buffer::of(triangles_with_adjacency(mesh, true));
            made.count *= 2;
            return made;
        });
        glm::dmat4 to_render = caster->instance.transform;
        to_render[3] -= origin;
        ShaderOptions options;
        options.set("u_mesh_to_render", to_render)
            .set("u_light", light - origin * light.w)
            .set("u_gap", 2e-4 * mesh.bounds.transformed_by(to_render).diagonal() + position_error(render_scene));
        // Depth-fail counting stays right when the camera is inside a volume.
        gpu.device().draw({.program = gpu.program(files, {&view.shader_options()}),
                           .target = target,
                           .geometry = with_instances(geometry, caster->instance).get(),
                           .bindings = bindings_of({&options, &view.shader_options()}),
                           .depth = {.test = reversed ? gl::Compare::greater : gl::Compare::less,
                                     .clamp = true,
                                     .zero_to_one = reversed,
                                     .offset = glm::vec2(0.03F, 8) * (reversed ? -1.0F : 1.0F)},
                           .stencil = gl::Stencil{.front = {.depth_fail = gl::StencilOp::decrement_wrap},
                                                  .back = {.depth_fail = gl::StencilOp::increment_wrap}},
                           .color_mask = glm::bvec4(false)});
    }
    gpu.device().draw({.program = gpu.program(
                           {{gl::Stage::vertex, "fullscreen.vert"}, {gl::Stage::fragment, "shadows/black.frag"}}, {}),
                       .target = target,
                       .stencil = gl::Stencil{{.test = gl::Compare::not_equal}}});
}

// What lies in the ground's plane, such as a rug or another tile of the floor, casts nothing onto it.
Drawables above_ground(const RenderScene& render_scene, const ShadowMask& mask) {
    const glm::dvec4 raised = mask.plane - glm::dvec4(0, 0, 0, mask.thickness);
    return render_scene.select([&](const Drawable& drawable) {
        return drawable.casts_shadows && drawable.number != mask.ground->number && !is_outside(drawable.bounds, raised);
    });
}

// Light is multiplied by what each caster lets pass, so overlapping shadows are no darker than one.
void draw_planar(RenderContext& gpu, const RenderScene& render_scene, const ShadowMask& mask, const View& view,
                 const gl::Target& target) {
    if (glm::dot(mask.plane, mask.light) <= 0) return;
    ViewSettings settings = view;
    settings.order = DepthOrder::reversed;
    settings.planar_projection = {mask.plane, mask.light};
    const View flattened(settings, render_scene.globals);
    ShaderOptions options;
    const Pass pass{Output::shadow,      flattened,     target, {}, {&options.define("PLANAR_SHADOW")},
                    gl::Blend::multiply, gl::Cull::none};
    for (const Drawable* caster : above_ground(render_scene, mask)) caster->draw(gpu, pass);
}

struct Blob {
    glm::vec4 disc;
    float strength;
};

// The blob is as wide as the box. It spreads and fades as the box rises.
Blob blob_under(const Bounds& box, const ShadowMask& mask, glm::dvec3 origin) {
    const glm::dvec3 up = mask.plane;
    const double height = glm::dot(mask.plane, {box.centre(), 1});
    const double clearance = std::max(height - glm::dot(box.size() / 2.0, glm::abs(up)), 0.0);
    const double radius = std::max(0.55 * glm::length(box.size() * (1.0 - glm::abs(up))), 1e-30);
    return {{box.centre() - up * height - origin, radius + 0.25 * clearance},
            float(0.9 / (1 + 0.5 * clearance / radius))};
}

void draw_blobs(RenderContext& gpu, const RenderScene& render_scene, const ShadowMask& mask, const View& view,
                const gl::Target& target) {
    std::map<int, Bounds> objects;  // By id, for a fixed order.
    std::vector<Blob> blobs;
    for (const Drawable* caster : above_ground(render_scene, mask)) {
        const MeshInstance& instance = caster->instance;
        if (!instance.copies) objects[*instance.object->id].add(instance.bounds);
        if (instance.copies)
            instance.for_each_copy([&](const glm::dmat4& matrix) {
                blobs.push_back(
                    blob_under(instance.mesh->bounds.transformed_by(matrix), mask, render_scene.globals.origin));
            });
    }
    for (const auto& [id, box] : objects) blobs.push_back(blob_under(box, mask, render_scene.globals.origin));
    if (blobs.empty()) return;

    const gl::Buffer buffer = gl::Buffer::of(blobs);
    const gl::Geometry sprites{.count = 6,
                               .attributes = {{"a_blob", {buffer, 4, sizeof(Blob), 0, true}},
                                              {"a_strength", {buffer, 1, sizeof(Blob), sizeof(Blob::disc), true}}},
                               .instances = int(blobs.size())};
    ShaderOptions options;
    options.set("u_ground_normal", glm::dvec3(mask.plane));
    gpu.device().draw({.program = gpu.program(
                           {{gl::Stage::vertex, "shadows/blob.vert"}, {gl::Stage::fragment, "shadows/blob.frag"}}, {}),
                       .target = target,
                       .geometry = &sprites,
                       .bindings = bindings_of({&options, &view.shader_options()}),
                       .depth = {.zero_to_one = view.order == DepthOrder::reversed},
                       .blend = gl::Blend::multiply});
}

}  // namespace

ShadowMask plan_mask(const RenderScene& render_scene, ShadowKind kind, const glm::dvec4& light) {
    const Drawables receivers =
        render_scene.select([](const Drawable& drawable) { return drawable.is_lit && drawable.has_faces; });
    if (kind == ShadowKind::volume || receivers.empty()) return {kind, light};
    // The ground is the receiver that covers the largest area when seen from above.
    const Drawable* ground = std::ranges::max(receivers, {}, [](const Drawable* drawable) {
        return std::pair(drawable->instance.copies ? 0 : drawable->bounds.size().x * drawable->bounds.size().z,
                         drawable->bounds.diagonal());
    });
    return {kind, light, ground, ground->facing_plane(light),
            2e-5 * ground->bounds.diagonal() + 30 * position_error(render_scene)};
}

gl::Texture draw_masks(RenderContext& gpu, MeshCache& meshes, const RenderScene& render_scene,
                       const std::vector<ShadowMask>& masks, const View& view, const Drawables& opaque) {
    gl::Texture layers = gpu.scratch(
        {.size = view.size, .format = gl::Format::r32f, .layout = gl::TextureType::array, .layers = int(masks.size())});
    gl::Target depth_only;
    for (int i = 0; i < int(masks.size()); ++i) {
        const ShadowMask& mask = masks[i];
        const gl::Target target{.colors = {layers}, .layer = i};
        gpu.device().clear(target, {.color = glm::vec4(1)});
        if (mask.kind == ShadowKind::planar && mask.ground != nullptr)
            draw_planar(gpu, render_scene, mask, view, target);
        if (mask.kind == ShadowKind::blob && mask.ground != nullptr) draw_blobs(gpu, render_scene, mask, view, target);
        if (mask.kind != ShadowKind::volume) continue;
        if (!depth_only.depth) {
            depth_only.depth = gpu.scratch({.size = view.size, .format = gl::Format::depth32f_stencil8});
            gpu.device().clear(depth_only, {.depth = view.farthest_depth()});
            for (const Drawable* drawable : opaque)
                drawable->draw(gpu, {Output::shadow, view, depth_only, view.depth_test(true)});
        }
        draw_volumes(gpu, meshes, render_scene, mask.light, view,
                     {.colors = {layers}, .depth = depth_only.depth, .layer = i});
    }
    return layers;
}

}  // namespace tintype
