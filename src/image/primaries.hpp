#pragma once

#include <glm/glm.hpp>

#include <optional>

namespace tintype {

// CIE xy chromaticities. The defaults are those of sRGB and Rec. 709.
struct Primaries {
    glm::dvec2 red{0.64, 0.33}, green{0.3, 0.6}, blue{0.15, 0.06}, white{0.3127, 0.329};

    bool operator==(const Primaries&) const = default;
};

// Converts linear colour to sRGB's primaries, and keeps white white. There is none for primaries that make no sense.
std::optional<glm::dmat3> to_srgb_primaries(const Primaries& primaries);

}  // namespace tintype
