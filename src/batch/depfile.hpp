#pragma once

#include "base/files.hpp"

#include <vector>

namespace tintype {

// One rule in the syntax that Make and Ninja share.
std::string dependency_rule(const std::vector<Path>& outputs, const std::vector<Path>& inputs);

}  // namespace tintype
