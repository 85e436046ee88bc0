#pragma once

#include "render/workshop.hpp"
#include "scene/material.hpp"

namespace tintype {

// A built-in material as its share of a program.
struct Surfacing {
    Recipe recipe;
    bool translucent = false;  // Its opacity or its texture is somewhere below 1.
};

Surfacing make_surfacing(const Material& material, Workshop& workshop);

}  // namespace tintype
