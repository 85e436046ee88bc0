#pragma once

#include "world/assets.hpp"
#include "world/pose.hpp"
#include "world/viewpoint.hpp"

namespace tintype {

// One job's scene with its meshes and models. All that can be wrong with those is thrown as bad input by the
// constructor.
class World {
public:
    World(const Json& document, Assets& assets, Inputs& inputs);

    const Scene& scene() const { return *present_.scene; }
    const Pose& pose() const { return present_; }  // At the scene's `time`.
    const Viewpoint& viewpoint() const { return viewpoint_; }

    Inputs& inputs() { return inputs_; }
    const Diagnostics& warnings() const { return warnings_; }

private:
    class Poser;

    const Model& model(const FileRef& file);
    MeshPtr shape(const Shape& shape);
    MeshPtr equipped(const MeshPtr& mesh, const Material& material);

    Assets& assets_;
    Inputs& inputs_;
    // These hold on to what the job uses, which may be more than the caches keep.
    std::map<Path, std::shared_ptr<const Model>> models_;
    std::map<std::string, MeshPtr> meshes_;
    Diagnostics warnings_;
    Pose present_;
    Viewpoint viewpoint_;
};

}  // namespace tintype
