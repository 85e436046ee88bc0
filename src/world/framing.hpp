#pragma once

#include "world/viewpoint.hpp"

namespace tintype {

// What a camera that places itself must have in view.
struct Subject {
    std::function<void(const std::function<void(const SceneSnapshot&)>&)> for_each_snapshot;
    bool from_all_round = false;
};

// The camera of the pose's scene, before any stereo. What it leaves open is chosen so that the subject is in view.
Viewpoint resolve_camera(const SceneSnapshot& snapshot, const Subject& subject);

// Of the part of the image that one eye fills: the left or upper one, if the image's size is odd.
glm::ivec2 eye_size(const Scene& scene);

}  // namespace tintype
