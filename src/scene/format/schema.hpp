#pragma once

#include "base/json.hpp"

namespace tintype {

// JSON Schema, draft 2020-12.
Json scene_schema();
Json project_schema();

// The texts of docs/scene-reference.md and docs/project-reference.md.
std::string scene_reference();
std::string project_reference();

}  // namespace tintype
