#pragma once

#include "world/import/common/model_files.hpp"
#include "world/model/model.hpp"

namespace tintype {

// In lower case, with the dot. Of several formats in an archive, the first is taken.
const std::vector<std::string>& model_extensions();
bool is_model_file(const Path& path);

// Throws bad input that names the file and the cause.
Model import_model(const FileData& file, ModelFiles& files);

}  // namespace tintype
