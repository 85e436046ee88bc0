#pragma once

#include "world/viewpoint.hpp"

namespace tintype {

// What an automatically framed camera must have in view.
struct Subject {
    std::function<void(const std::function<void(const SceneSnapshot&)>&)> for_each_snapshot;
    bool from_all_round = false;
    std::function<void(const Object&, std::size_t count)> on_strays{};  // Told of vertices that are left out.
};

// The scene's camera, before any stereo offset. Whatever the scene leaves open is chosen to frame the subject.
Viewpoint resolve_camera(const SceneSnapshot& snapshot, const Subject& subject);

// The box around the vertices that framing keeps in view.
Bounds framed_bounds(const SceneSnapshot& snapshot);

// How a named view turns the built-in studio.
glm::dmat3 studio_turn(const Camera& camera);

// The size of one eye's part of the image. If the image's size is odd, it is that of the left or upper eye.
glm::ivec2 eye_size(const Scene& scene);

}  // namespace tintype
