#pragma once

#include "regress/models/pieces.hpp"

namespace tintype {

// Lights that are lost, added or changed, and cameras that are lost or moved. Their names do not count.
std::vector<std::string> fixture_changes(const PosedScene& before, const PosedScene& after, Leniency& leniency);

}  // namespace tintype
