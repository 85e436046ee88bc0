#include "world/world.hpp"

#include "scene/read_scene.hpp"
#include "world/framing.hpp"
#include "world/idle_settings.hpp"
#include "world/poser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace tintype {

World::World(const Json& document, Assets& assets, Inputs& inputs)
    : assets_(assets), inputs_(inputs), unanimated_(std::make_shared<const Scene>(read_valid_scene(document))) {
    if (!unanimated_->animation.empty()) document_ = document;
    check_targets(document, unanimated_->animation);
    present_ = pose_at(unanimated_->time);
    find_moments();
    viewpoint_ = viewpoint_in(present_);
    std::ranges::move(idle_settings(present_), std::back_inserter(warnings_));
}

Pose World::pose_at(double time) {
    const std::vector<Track>& tracks = unanimated_->animation;
    return make_pose(*this,
                     tracks.empty() ? unanimated_
                                    : std::make_shared<const Scene>(read_valid_scene(animate(document_, tracks, time))),
                     time);
}

void World::find_moments() {
    std::set<double> keys;
    for (const Track& track : unanimated_->animation) {
        moves_ = moves_ || !track.target.starts_with("/camera");
        for (std::size_t i = 0; i < track.keys.size(); ++i) keys.insert(track.time_of(i));
    }
    for_each_object(unanimated_->objects, [&](const Object& object) {
        if (const Clip* clip = object.model.empty() ? nullptr : chosen_clip(object, model(object.model))) {
            keys.insert({0, clip->duration()});
            moves_ = true;
        }
    });
    if (keys.empty()) return;
    constexpr int steps = 24;
    const double first = *keys.begin(), last = *keys.rbegin();
    if (keys.size() > steps) keys.clear();
    for (int i = 0; i <= steps; ++i) keys.insert(std::lerp(first, last, double(i) / steps));
    moments_.assign(keys.begin(), keys.end());
}

Viewpoint World::viewpoint_in(const Pose& pose) {
    const auto is_about = [&](std::string_view start) {
        return std::ranges::any_of(unanimated_->animation,
                                   [&](const Track& track) { return track.target.starts_with(start); });
    };
    const auto framed = [&](const std::function<void(const Pose&)>& visit) {
        if (moments_.empty()) visit(present_);
        for (const double moment : moments_) visit(pose_at(moment));
    };
    // Framing is dear, and while nothing about the camera moves it comes out the same.
    if (&pose != &present_ && !is_about("/camera") && !pose.scene->camera.is_from_model()) return viewpoint_;
    return place_camera(pose, {framed, pose.scene->camera.turn || is_about("/camera/azimuth")});
}

const Model& World::model(const FileRef& file) {
    std::shared_ptr<const Model>& model = models_[file.path];
    if (!model) {
        model = assets_.model(file, inputs_);
        warnings_.insert(warnings_.end(), model->warnings.begin(), model->warnings.end());
    }
    return *model;
}

MeshPtr World::shape(const Shape& shape) {
    const auto* terrain = std::get_if<Terrain>(&shape.type);
    MeshPtr& mesh = meshes_[shape.digest + (terrain != nullptr ? terrain->file.path.string() : "")];
    if (!mesh) mesh = assets_.shape(shape, inputs_);
    return mesh;
}

MeshPtr World::equipped(const MeshPtr& mesh, const MeshNeeds& needs) {
    if (!needs.normals || (!mesh->normals.empty() && (!needs.tangents_from || !mesh->tangents.empty()))) return mesh;
    MeshPtr& result = meshes_[fmt::format("{}+{}", mesh->key, needs.tangents_from.value_or(-1))];
    if (!result) result = assets_.equipped(mesh, needs);
    return result;
}

}  // namespace tintype
