#pragma once

#include "base/files.hpp"

namespace tintype {

// Starts a project in `folder`: a scene, the schema for editors and a CI job. It writes nothing if one of them exists.
Status run_init(const Path& folder);

}  // namespace tintype
