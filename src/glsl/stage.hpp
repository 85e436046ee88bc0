#pragma once

#include <array>
#include <string_view>

namespace tintype::glsl {

enum class Stage { vertex, tess_control, tess_evaluation, geometry, fragment, compute };

constexpr std::string_view stage_name(Stage stage) {
    constexpr std::array names{"vertex", "tess_control", "tess_evaluation", "geometry", "fragment", "compute"};
    return names.at(std::size_t(stage));
}

}  // namespace tintype::glsl
