#include "batch/outputs/camera_file.hpp"

#include "image/mark.hpp"
#include "world/framing.hpp"

#include <glm/gtc/type_ptr.hpp>

namespace tintype {
namespace {

// The bounds of some pixels.
struct PixelBox {
    glm::ivec2 low{std::numeric_limits<int>::max()};
    glm::ivec2 high{-1};

    void add(glm::ivec2 pixel) { std::tie(low, high) = std::pair(glm::min(low, pixel), glm::max(high, pixel)); }
    Json to_json() const { return Json::Array{low.x, low.y, high.x - low.x + 1, high.y - low.y + 1}; }
};

// Only what shows in the first eye's `size` gets a box.
void add_boxes(Json& file, const Aovs& data, const SceneSnapshot& snapshot, glm::ivec2 size) {
    std::map<int, PixelBox> objects;
    std::map<int, std::pair<int, PixelBox>> copies;
    for (glm::ivec2 at(0); at.y < size.y; ++at.y) {
        for (at.x = 0; at.x < size.x; ++at.x) {
            const MeshInstance* instance = labelled_instance(snapshot, data.instance.at(at.x, at.y));
            if (instance == nullptr) continue;
            objects[*instance->object->id].add(at);
            if (data.copy.count() > 0)
                copies.try_emplace(data.copy.at(at.x, at.y), *instance->object->id, PixelBox())
                    .first->second.second.add(at);
        }
    }
    Json::Object boxes, instances;
    for (const auto& [id, box] : objects) boxes.push_back({std::to_string(id), box.to_json()});
    for (const auto& [number, copy] : copies)
        instances.push_back({std::to_string(number), Json::Object{{"id", copy.first}, {"box", copy.second.to_json()}}});
    file.set("boxes", std::move(boxes));
    if (data.copy.count() > 0) file.set("instances", std::move(instances));
}

Json part_names(const SceneSnapshot& snapshot) {
    Json::Object parts;
    for (const std::string& name : snapshot.parts) parts.push_back({std::to_string(parts.size() + 1), name});
    return parts;
}

}  // namespace

std::string camera_file(const World& world, const Rendering& rendering, const std::string& note) {
    const Viewpoint& view = world.viewpoint();
    const glm::ivec2 size = eye_size(world.scene());
    const glm::dvec2 focal = glm::dvec2(size) / (view.high - view.low);
    const double* matrix = glm::value_ptr(view.to_world);
    std::map<int, std::string> names;
    for (const MeshInstance& instance : world.snapshot().instances)
        names.emplace(*instance.object->id, instance.object->name);
    Json::Object ids;
    for (const auto& [id, name] : names) ids.push_back({std::to_string(id), name});

    const bool is_panorama = world.scene().camera.is_panorama();
    Json file = Json::Object{{"type", is_panorama         ? "panorama"
                                      : view.orthographic ? "orthographic"
                                                          : "perspective"},
                             {"width", size.x},
                             {"height", size.y},
                             {"time", world.snapshot().time}};
    if (!is_panorama)
        file.set("intrinsics",
                 Json::Object{
                     {"fx", focal.x}, {"fy", focal.y}, {"cx", -view.low.x * focal.x}, {"cy", view.high.y * focal.y}});
    file.set("matrix", json_array(std::vector<double>(matrix, matrix + 16)));
    file.set("ids", std::move(ids));
    if (rendering.parts.snapshot.scene) file.set("parts", part_names(rendering.parts.snapshot));
    add_boxes(file, rendering.data, world.snapshot(), size);
    file.set("checksum", note);
    return sealed(to_pretty_json(file));
}

}  // namespace tintype
