#pragma once

#include "world/pose.hpp"

namespace tintype {

// Warnings about settings that are valid, but cannot do what their author must have meant.
Diagnostics idle_settings(const Pose& pose);

}  // namespace tintype
