#pragma once

#include "regress/models/pieces.hpp"

namespace tintype {

// Blender exports no camera unless it is asked to, so their absence after a first trip through it is no edit.
bool has_left_out_cameras(const PosedScene& before, const PosedScene& after);

// Lights that are lost, added or changed, and cameras that are lost or moved. Their names do not count.
std::vector<std::string> fixture_changes(const PosedScene& before, const PosedScene& after, Leniency& leniency);

}  // namespace tintype
