#pragma once

#include "batch/jobs/plan.hpp"
#include "world/assets.hpp"
#include "world/model/facts.hpp"

namespace tintype {

// Archives are left out, because most of those in a folder hold no model.
std::set<std::string> model_extensions_in_folders();

// A model that is given without a scene, read with all its parts and placed as `render` would place it.
class ModelInput {
public:
    // Throws bad input.
    ModelInput(const InputFile& file, const SceneOptions& options, Assets& assets, Inputs& inputs);

    const Model& model() const { return *model_; }
    const ModelAccess& access() const { return access_; }
    const Json& scene() const { return scene_; }

    // At the start of the first clip, or else at rest.
    ModelFacts facts(bool is_posed) const;

private:
    ModelAccess access_;
    Json scene_;
    Object object_;
    std::shared_ptr<const Model> model_;
};

}  // namespace tintype
