#include "render/pipeline/pass_view.hpp"

#include "base/text.hpp"
#include "render/core/render_scene.hpp"
#include "render/user_shaders/light_view.hpp"
#include "world/framing.hpp"

namespace tintype {
namespace {

Viewpoint own_camera(const Camera& camera, const SceneSnapshot& snapshot, glm::ivec2 size) {
    const SceneSnapshot seen{.scene = std::make_shared<const Scene>(Scene{.image = {size.x, size.y}, .camera = camera}),
                             .time = snapshot.time,
                             .cameras = snapshot.cameras};
    return resolve_camera(seen, {[&](const auto& visit) { visit(snapshot); }, camera.turn.has_value()});
}

// A pass may draw vertices that belong to no object, so the planes leave much more room than the objects need.
glm::dvec2 generous_depth_range(const SceneSnapshot& snapshot, const Viewpoint& viewpoint) {
    constexpr double room = 50;
    const glm::dvec2 fitted = fitted_depth_range(snapshot, viewpoint, DepthOrder::standard, true);
    const double far = viewpoint.far.value_or(std::max(fitted.y, viewpoint.focus_distance * room));
    return {viewpoint.near.value_or(std::min({fitted.x, viewpoint.focus_distance / room, far / room})), far};
}

ViewSettings cube_view(const Viewpoint& centre, const SceneSnapshot& snapshot, glm::ivec2 size, int face) {
    const Bounds& bounds = snapshot.bounds;
    const double reach = bounds.empty() ? 10 : glm::distance(centre.position(), bounds.centre()) + bounds.diagonal();
    const double far = centre.far.value_or(std::max({reach, 1e-9, 2 * centre.near.value_or(0)}));
    return {
        cube_map_face(centre.position(), face), size, {centre.near.value_or(far / 1000), far}, DepthOrder::standard};
}

ViewSettings camera_view(const UserPass& pass, const PipelineFrame& frame, glm::ivec2 image_size, glm::ivec2 size,
                         const PassSlice& slice) {
    const SceneSnapshot& snapshot = frame.lit_snapshot();
    if (const auto& [name, location] = pass.camera_light; !name.empty()) {
        ViewSettings view = light_view(find_light(snapshot, name, location), snapshot.bounds);
        view.size = size;
        return slice.is_cube ? cube_view(view.viewpoint, snapshot, size, slice.face) : view;
    }
    if (slice.is_cube)
        return cube_view(pass.camera ? own_camera(*pass.camera, snapshot, size) : Viewpoint(), snapshot, size,
                         slice.face);
    const double aperture = (pass.camera ? *pass.camera : snapshot.scene->camera).aperture;
    const Viewpoint camera = (pass.camera ? own_camera(*pass.camera, snapshot, size) : frame.aim(frame.camera))
                                 .shifted(frame.lens * (aperture / 2));
    Sample sample = frame.sample;
    sample.jitter *= glm::dvec2(size) / glm::dvec2(image_size);
    return {camera, size, generous_depth_range(snapshot, camera), DepthOrder::standard, sample};
}

ViewSettings effect_view(const CompiledPass& compiled, ViewSettings view, glm::ivec2 size) {
    if (compiled.program->conventions().has_depth_from_zero) view.order = DepthOrder::standard;
    if (!compiled.layout.draws_image()) view.whole_size = size;
    return view;
}

}  // namespace

ViewSettings pass_view(const CompiledPass& compiled, const PipelineFrame& frame, glm::ivec2 image_size,
                       const gl::Target& target, int repeat) {
    const UserPass& pass = compiled.settings_in(*frame.snapshot->scene);
    const glm::ivec2 size = pass.viewport ? glm::ivec2(pass.viewport->z, pass.viewport->w) : target.size();
    const int faces = compiled.layout.draws_a_cube() ? 6 : 1, layer = target.layer.value_or(0);
    const PassSlice slice{repeat, layer % faces, layer / faces, target.level, faces == 6};
    ViewSettings view = frame.effect_view != nullptr ? effect_view(compiled, *frame.effect_view, size)
                                                     : camera_view(pass, frame, image_size, size, slice);
    view.slice = slice;
    return view;
}

std::vector<const MeshInstance*> drawn_instances(const UserPass& pass, const SceneSnapshot& snapshot) {
    std::vector<const MeshInstance*> drawn;
    const auto add = [&](const auto& is_wanted) {
        for (const MeshInstance& instance : snapshot.instances)
            if (is_wanted(instance.object) && (instance.object->cast_shadows || pass.camera_light.name.empty()))
                drawn.push_back(&instance);
    };
    if (!pass.objects) add([](const Object*) { return true; });
    for (const ResourceName& wanted : pass.objects.value_or(std::vector<ResourceName>())) {
        std::set<const Object*> chosen;
        std::vector<std::string> names;
        for_each_object(snapshot.scene->objects, [&](const Object& object) {
            if (object.name.empty()) return;
            names.push_back(object.name);
            if (object.name != wanted.name) return;
            chosen.insert(&object);
            for_each_object(object.children, [&](const Object& child) { chosen.insert(&child); });
        });
        if (chosen.empty())
            wanted.location.fail("no object is named " + in_quotes(wanted.name), suggest(wanted.name, names));
        add([&](const Object* object) { return chosen.contains(object); });
    }
    return drawn;
}

}  // namespace tintype
