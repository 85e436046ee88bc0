#include "render/drawables/scene_builder.hpp"

#include "render/drawables/glsl_drawable.hpp"
#include "render/lighting/environment.hpp"
#include "render/textures/maps.hpp"

namespace tintype {
namespace {

// Floats are finest near the origin. Rays need that where they bounce, which is far from a camera with a long lens.
glm::dvec3 origin_of(const SceneSnapshot& snapshot, const Viewpoint& camera) {
    const Scene& scene = *snapshot.scene;
    if (!scene.trace && !(scene.environment && scene.environment->shadows)) return camera.position();
    const double view_height = (camera.high.y - camera.low.y) * (camera.orthographic ? 1 : camera.focus_distance);
    const double ahead = std::max(camera.focus_distance - 10 * view_height, 0.0);
    const glm::dvec3 origin = camera.position() + camera.forward() * ahead;
    const Bounds around = snapshot.bounds.padded(snapshot.bounds.diagonal());
    return around.empty() ? origin : glm::clamp(origin, around.low, around.high);
}

ViewGlobals globals_of(const SceneSnapshot& snapshot, const Viewpoint& camera, int height) {
    const double pixel = (camera.high.y - camera.low.y) / height;
    return {origin_of(snapshot, camera), snapshot.time, camera.position(),
            camera.orthographic ? glm::dvec2(pixel, 0) : glm::dvec2(0, pixel)};
}

ShaderOptions sky_background(const Scene& scene, TextureLoader& textures) {
    ShaderOptions options;
    if (scene.background.as<EnvironmentBackground>() == nullptr || scene.environment->file.empty()) return options;
    const ImageTexture image = sky_texture(*scene.environment);
    return options.define("SKY_IMAGE")
        .set("u_sky", textures.get(image, texel_options(image, MapKind::color, textures.encoding)).texture,
             image.sampler)
        .set("u_sky_intensity", scene.environment->intensity);
}

void add_drawables(RenderScene& render_scene, const SceneLightmaps& lightmaps, const ShaderResources& resources) {
    const SceneSnapshot& snapshot = render_scene.snapshot;
    const ViewGlobals& globals = render_scene.globals;
    LightmapBinder lightmap_binder(snapshot, lightmaps, resources.textures, resources.outputs);
    std::map<const Material*, std::shared_ptr<const MaterialShader>> shaders;
    GlslDrawableFactory glsl_factory;
    int number = 0;
    for (const MeshInstance& instance : snapshot.instances) {
        ++number;
        if (instance.material->as<GlslMaterial>() != nullptr) {
            render_scene.drawables.push_back(glsl_factory.drawable(snapshot, instance, number, resources));
            continue;
        }
        InstanceSetup setup{snapshot, instance, number, globals};
        lightmap_binder.bind(instance, setup);
        std::shared_ptr<const MaterialShader>& shader = shaders[instance.material.get()];
        if (!shader)
            shader = std::make_shared<MaterialShader>(make_material_shader(*instance.material, resources, globals));
        for (GeometryVariant& variant : geometry_variants(setup.instance, {shader->displaced, shader->tessellated},
                                                          globals, resources.gpu, resources.meshes)) {
            setup.drawable_number = render_scene.drawables.size() + 1;
            render_scene.drawables.push_back(std::make_unique<BuiltInDrawable>(setup, shader, std::move(variant)));
        }
    }
}

}  // namespace

std::unique_ptr<const RenderScene> build_scene(const ShaderResources& job, const SceneSnapshot& snapshot,
                                               const Viewpoint& camera, int height, const PassOutputs& outputs,
                                               const SceneLightmaps& lightmaps) {
    job.gpu.device();  // Meshes are uploaded without asking for it.
    auto render_scene = std::make_unique<RenderScene>(
        RenderScene{snapshot, globals_of(snapshot, camera, height), job.textures.samples, outputs});
    add_drawables(*render_scene, lightmaps, job.with(*snapshot.scene, render_scene->outputs));
    render_scene->sky_background = sky_background(*snapshot.scene, job.textures);
    return render_scene;
}

}  // namespace tintype
