#include "batch/jobs/model_input.hpp"

#include "base/text.hpp"
#include "batch/jobs/load.hpp"
#include "world/import/import.hpp"

namespace tintype {

std::set<std::string> model_extensions_in_folders() {
    std::set<std::string> extensions(model_extensions().begin(), model_extensions().end());
    extensions.erase(".zip");
    return extensions;
}

ModelInput::ModelInput(const InputFile& file, const SceneOptions& options, Assets& assets, Inputs& inputs) {
    if (!is_model_file(file.path)) {
        read_file_start(file.path, 0);  // Throws if the file is missing, which is the likelier mistake.
        throw bad_file(file.path, "not a kind of model that can be read",
                       "give one of " + join(model_extensions(), ", "));
    }
    const Job job{.input = file.path,
                  .folder = file.folder,
                  .model_folders = file.model_folders,
                  .options = std::make_shared<const SceneOptions>(options)};
    access_ = model_access(job);
    access_.splits_parts = true;
    DocumentCache documents;
    const JobScene loaded = load_scene(job, documents, inputs);
    scene_ = loaded.json;
    object_ = loaded.scene->objects.front();
    model_ = assets.model(object_.model, access_, inputs);
}

ModelFacts ModelInput::facts(bool is_posed) const {
    return facts_of(*model_, object_.model.path, object_.up_axis,
                    is_posed && !model_->clips.empty() ? model_->clips.data() : nullptr);
}

}  // namespace tintype
