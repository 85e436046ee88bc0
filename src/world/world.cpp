#include "world/world.hpp"

#include "base/hash.hpp"
#include "scene/format/animation.hpp"
#include "scene/format/read_scene.hpp"
#include "world/framing.hpp"
#include "world/ineffective_options.hpp"
#include "world/ineffective_settings.hpp"
#include "world/scene_size.hpp"
#include "world/snapshot_builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace tintype {

namespace {

bool is_camera_track(const Track& track) {
    return track.target.starts_with("/camera/");
}

bool changes_between(const Track& track, double from, double to) {
    return track.keys.size() > 1 && from < track.time_of(track.keys.size() - 1) && to > track.time_of(0);
}

// Whether its shaders read the time, or may do so.
bool is_animated_by_shaders(const MeshInstance& instance) {
    const auto moves = [](const GeometryEffect& effect) {
        return std::holds_alternative<Particles>(effect.type) ||
               (effect.strands() != nullptr && effect.strands()->wind != 0);
    };
    return instance.material->traits().may_read_time || std::ranges::any_of(instance.object->geometry, moves);
}

bool may_simulate(const Scene& scene) {
    const auto is_shadertoy = [](const Effect& effect) { return std::holds_alternative<Shadertoy>(effect.type); };
    return scene.has_pipeline() || std::ranges::any_of(scene.effects, is_shadertoy);
}

std::string hash_without_time(Json document) {
    document.erase("time");
    if (Json* camera = document.find("camera"); camera != nullptr && camera->object() != nullptr) camera->erase("turn");
    return content_hash(to_compact_json(document));
}

}  // namespace

World::World(std::shared_ptr<const Scene> scene, const Json& document, const std::optional<RunTimes>& run,
             Assets& assets, ModelAccess access, Inputs& inputs)
    : assets_(assets), access_(std::move(access)), inputs_(inputs), unanimated_(std::move(scene)) {
    if (!unanimated_->animation.empty()) {
        document_ = document;
        document_.erase("animation");  // Otherwise each snapshot would copy and read all the tracks again.
    }
    if (may_simulate(*unanimated_)) timeless_hash_ = hash_without_time(document);
    check_scene_size(*unanimated_, *this);
    snapshot_ = snapshot_at(unanimated_->time);
    find_framing_times(run.value_or(RunTimes{unanimated_->time, unanimated_->time}));
    viewpoint_ = viewpoint_in(snapshot_);
    std::ranges::move(ineffective_settings(snapshot_), std::back_inserter(warnings_));
    std::ranges::move(ineffective_options(snapshot_, document, inputs_), std::back_inserter(warnings_));
}

std::string World::sequence_key() const {
    std::string key = timeless_hash_ + framing_key();
    for (const auto& [path, hash] : inputs_.hashes()) key += path.string() + hash;
    return content_hash(key);
}

SceneSnapshot World::snapshot_at(double time) {
    const std::vector<Track>& tracks = unanimated_->animation;
    return make_snapshot(*this,
                         tracks.empty()
                             ? unanimated_
                             : std::make_shared<const Scene>(read_valid_scene(animate(document_, tracks, time))),
                         time);
}

void World::find_framing_times(const RunTimes& run) {
    std::set<double> keys;
    for (const Track& track : unanimated_->animation) {
        moves_ = moves_ || !is_camera_track(track);
        for (std::size_t i = 0; i < track.keys.size(); ++i) keys.insert(track.time_of(i));
    }
    for_each_object(unanimated_->objects, [&](const Object& object) {
        if (const AnimationClip* clip = object.model.empty() ? nullptr : chosen_clip(object, model(object))) {
            keys.insert({0, clip->duration()});
            moves_ = true;
        }
    });
    if (keys.empty()) return;
    constexpr int steps = 24;
    const double half_shutter = unanimated_->camera.shutter / 2;
    std::set<double> times{run.first - half_shutter, run.last + half_shutter};
    const auto add_span = [&](double from, double to, int count) {
        for (int i = 0; i <= count; ++i) times.insert(std::lerp(from, to, double(i) / std::max(count, 1)));
    };
    add_span(run.first, run.last, std::min(run.count - 1, steps));
    // A longer run is sampled more closely for one length of the animation, and at its keys.
    if (const double start = std::max(run.first, *keys.begin()); run.count - 1 > steps && start < run.last) {
        add_span(start, std::min(run.last, start + *keys.rbegin() - *keys.begin()), steps);
        if (keys.size() <= steps) times.insert(keys.lower_bound(run.first), keys.upper_bound(run.last));
    }
    framing_times_.assign(times.begin(), times.end());
}

std::string World::framing_key() const {
    const Camera& camera = unanimated_->camera;
    const auto* orthographic = std::get_if<Orthographic>(&camera.type);
    const bool is_fitted = camera.is_framed() || (camera.position && orthographic != nullptr && !orthographic->height);
    if (!moves_ || (!is_fitted && !unanimated_->ground)) return {};
    return fmt::format("{} {} {}", framing_times_.front(), framing_times_.back(), framing_times_.size());
}

Viewpoint World::viewpoint_in(const SceneSnapshot& snapshot) {
    const auto is_about = [&](std::string_view start) {
        return std::ranges::any_of(unanimated_->animation,
                                   [&](const Track& track) { return track.target.starts_with(start); });
    };
    const auto framed = [&](const std::function<void(const SceneSnapshot&)>& visit) {
        if (framing_times_.empty()) visit(snapshot_);
        for (const double time : framing_times_) time == snapshot_.time ? visit(snapshot_) : visit(snapshot_at(time));
    };
    // Framing is slow, and it gives the same result unless the camera is animated.
    if (&snapshot != &snapshot_ && !is_about("/camera") && !snapshot.scene->camera.is_from_model()) return viewpoint_;
    const auto warn = [&](const Object& object, std::size_t count) {
        if (!models_with_strays_.insert(object.model.path).second) return;
        warnings_.push_back(warning_at({object.model.path},
                                       fmt::format("{} far from the rest of the model, and {} not framed",
                                                   count == 1 ? "1 vertex lies" : fmt::format("{} vertices lie", count),
                                                   count == 1 ? "is" : "are"),
                                       "delete them from the model, or give the camera a \"position\""));
    };
    return resolve_camera(snapshot, {framed, snapshot.scene->camera.turn || is_about("/camera/azimuth"), warn});
}

double World::ground_height() {
    if (!moves_) return framed_bounds(snapshot_).low.y;
    double lowest = std::numeric_limits<double>::infinity();
    for (const double time : framing_times_) lowest = std::min(lowest, framed_bounds(snapshot_at(time)).low.y);
    return std::isfinite(lowest) ? lowest : framed_bounds(snapshot_).low.y;
}

bool World::contents_change(double from, double to) {
    bool changes = !unanimated_->compute.empty() || !unanimated_->pipeline.passes.empty() ||
                   std::ranges::any_of(snapshot_.instances, is_animated_by_shaders);
    for (const Track& track : unanimated_->animation)
        changes = changes || (!is_camera_track(track) && changes_between(track, from, to));
    for_each_object(unanimated_->objects, [&](const Object& object) {
        const AnimationClip* clip = object.model.empty() ? nullptr : chosen_clip(object, model(object));
        changes = changes || (clip != nullptr && (object.loop || (from < clip->duration() && to > 0)));
    });
    return changes;
}

bool World::camera_moves(double from, double to) const {
    return std::ranges::any_of(unanimated_->animation, [&](const Track& track) {
        return is_camera_track(track) && changes_between(track, from, to);
    });
}

std::pair<Camera, Viewpoint> World::camera_at(double time) {
    Json document = Json::Object{};
    for (const char* key : {"image", "camera"})
        if (const Json* value = document_.find(key)) document.set(key, *value);
    std::vector<Track> tracks;
    std::ranges::copy_if(unanimated_->animation, std::back_inserter(tracks), is_camera_track);
    const SceneSnapshot snapshot{.scene =
                                     std::make_shared<const Scene>(read_valid_scene(animate(document, tracks, time))),
                                 .time = time,
                                 .cameras = snapshot_.cameras};
    return {snapshot.scene->camera, viewpoint_in(snapshot)};
}

const Model& World::model(const Object& object) {
    ModelAccess access = access_;
    access.splits_parts = access.splits_parts || object.names_parts();
    std::shared_ptr<const Model>& model = models_[{object.model.path, access.splits_parts}];
    if (!model) {
        model = assets_.model(object.model, access, inputs_);
        warnings_.insert(warnings_.end(), model->warnings.begin(), model->warnings.end());
    }
    return *model;
}

const Object& World::unanimated(const Object& object) const {
    const Object* found = &object;
    if (!object.parts.empty() && !unanimated_->animation.empty())
        for_each_object(unanimated_->objects, [&](const Object& other) {
            if (other.location.pointer == object.location.pointer) found = &other;
        });
    return *found;
}

std::optional<World> World::split_into_parts() const {
    if (std::ranges::none_of(models_, [](const auto& entry) { return entry.second->has_merged_parts; }))
        return std::nullopt;
    World split = *this;
    split.access_.splits_parts = true;
    for (const auto& [key, model] : models_)
        if (!model->has_merged_parts) split.models_[{key.first, true}] = model;
    split.snapshot_ = split.snapshot_at(snapshot_.time);
    return split;
}

MeshPtr World::shape(const Shape& shape) {
    const auto* terrain = std::get_if<Terrain>(&shape.type);
    MeshPtr& mesh = meshes_[shape.digest + (terrain != nullptr ? terrain->file.path.string() : "")];
    if (!mesh) mesh = assets_.shape(shape, inputs_);
    return mesh;
}

MeshPtr World::with_attributes(const MeshPtr& mesh, const RequiredAttributes& needs) {
    if (!needs.normals || (!mesh->normals.empty() && (!needs.tangents_from || !mesh->tangents.empty()))) return mesh;
    MeshPtr& result = meshes_[fmt::format("{}+{}", mesh->key, needs.tangents_from.value_or(-1))];
    if (!result) result = assets_.with_attributes(mesh, needs);
    return result;
}

}  // namespace tintype
