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

}  // namespace

ViewSettings pass_view(const UserPass& pass, const PassLayout& layout, const PipelineFrame& frame, glm::ivec2 size,
                       int face) {
    const SceneSnapshot& snapshot = *frame.snapshot;
    if (const auto& [name, location] = pass.camera_light; !name.empty()) {
        ViewSettings view = light_view(find_light(snapshot, name, location), snapshot.bounds);
        view.size = size;
        return layout.draws_a_cube() ? cube_view(view.viewpoint, snapshot, size, face) : view;
    }
    if (layout.draws_a_cube())
        return cube_view(pass.camera ? own_camera(*pass.camera, snapshot, size) : Viewpoint(), snapshot, size, face);
    const Viewpoint camera = pass.camera ? own_camera(*pass.camera, snapshot, size) : frame.camera;
    return {camera.cropped(frame.jitter, 1.0 + frame.jitter), size, generous_depth_range(snapshot, camera),
            DepthOrder::standard};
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
            throw bad_input(
                wanted.location.error("no object is named " + in_quotes(wanted.name), suggest(wanted.name, names)));
        add([&](const Object* object) { return chosen.contains(object); });
    }
    return drawn;
}

}  // namespace tintype
