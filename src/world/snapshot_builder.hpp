#pragma once

#include "world/world.hpp"

namespace tintype {

// Flattens the hierarchy of objects, and of their models' nodes, at one time.
SceneSnapshot make_snapshot(World& world, std::shared_ptr<const Scene> scene, double time);

// An index into the model's scenes.
std::size_t chosen_scene(const Object& object, const Model& model);
// Null for the rest pose.
const AnimationClip* chosen_clip(const Object& object, const Model& model);

}  // namespace tintype
