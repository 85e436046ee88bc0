#pragma once

#include "base/json.hpp"

namespace tintype {

// JSON Schema, draft 2020-12.
Json scene_schema();

// The text of docs/scene-reference.md.
std::string scene_reference();

}  // namespace tintype
