#pragma once

#include "world/assets.hpp"
#include "world/snapshot.hpp"
#include "world/viewpoint.hpp"

namespace tintype {

// The evenly spaced times of all frames of a run, whichever of them this job or its shard draws.
struct RunTimes {
    double first = 0;
    double last = 0;
    int count = 1;
};

// One job's scene with its meshes and models loaded. The constructor throws bad input for any fault in those.
class World {
public:
    // `scene` is what was read from `document`. A still has no `run`.
    World(std::shared_ptr<const Scene> scene, const Json& document, const std::optional<RunTimes>& run, Assets& assets,
          ModelAccess access, Inputs& inputs);

    // At the scene's `time`, with its tracks applied and removed.
    const Scene& scene() const { return *snapshot_.scene; }
    const SceneSnapshot& snapshot() const { return snapshot_; }
    const Viewpoint& viewpoint() const { return viewpoint_; }

    // Whether anything but the camera is animated.
    bool moves() const { return moves_; }
    bool is_animated() const { return !framing_times_.empty(); }  // Anything, the camera included.

    // The height of the lowest point that is framed, in any frame of the run.
    double ground_height();

    // These two give the scene and its camera at any other time.
    SceneSnapshot snapshot_at(double time);
    Viewpoint viewpoint_in(const SceneSnapshot& snapshot);
    // Whether anything but the camera may look different at two times between these.
    bool contents_change(double from, double to);
    bool camera_moves(double from, double to) const;
    // The camera at another time, for a scene whose contents are still. It is much cheaper than snapshot_at().
    std::pair<Camera, Viewpoint> camera_at(double time);

    // For a scene with passes or a Shadertoy: a hash of the scene and of the files read so far, which is the same for
    // all frames of a sequence.
    std::string sequence_key() const;

    // What the image depends on besides the scene and its files: framing follows the run's frames.
    std::string framing_key() const;

    // The same object before any track is applied.
    const Object& unanimated(const Object& object) const;

    // The same scene and camera with a mesh for each part, unless it has that already. See ModelAccess::splits_parts.
    std::optional<World> split_into_parts() const;

    Inputs& inputs() { return inputs_; }
    const Diagnostics& warnings() const { return warnings_; }

    // These keep their results until the job ends, even if the caches evict them.
    const Model& model(const Object& object);
    MeshPtr shape(const Shape& shape);
    MeshPtr with_attributes(const MeshPtr& mesh, const RequiredAttributes& needs);

private:
    void find_framing_times(const RunTimes& run);

    Assets& assets_;
    ModelAccess access_;
    Inputs& inputs_;
    Json document_;  // Empty unless the scene is animated.
    std::shared_ptr<const Scene> unanimated_;
    std::map<std::pair<Path, bool>, std::shared_ptr<const Model>> models_;  // By file, and whether it is split.
    std::map<std::string, MeshPtr> meshes_;
    std::string timeless_hash_;
    Diagnostics warnings_;
    bool moves_ = false;
    std::vector<double> framing_times_;  // Framing keeps each in view. There are none if nothing is animated.
    std::set<Path> models_with_strays_;
    SceneSnapshot snapshot_;
    Viewpoint viewpoint_;
};

}  // namespace tintype
