#pragma once

#include "batch/jobs/plan.hpp"

namespace tintype {

// Makes one input of the files that are one program: a vertex shader stands for the other stages beside it, and an ISF
// file for its vertex shader. If a vertex shader and models are named together, it is drawn on each of the models.
std::vector<InputFile> group_shaders(const std::vector<InputFile>& files);

}  // namespace tintype
