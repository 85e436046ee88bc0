#pragma once

#include "image/primaries.hpp"

#include <string_view>

namespace tintype {

// The header of a Radiance HDR file, by Ward's "Radiance File Formats".
struct RadianceHeader {
    glm::ivec2 stored_size{0};  // The length of a scanline, and their number.
    int orientation = 1;        // See apply_orientation().
    glm::dvec3 exposure{1};     // What the values have been multiplied by.
    Primaries primaries{};
    std::string_view data{};
};

bool is_radiance(std::string_view bytes);
std::optional<RadianceHeader> read_radiance_header(std::string_view bytes);  // None if it is damaged.

}  // namespace tintype
