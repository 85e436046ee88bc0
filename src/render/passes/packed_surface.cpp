#include "render/passes/packed_surface.hpp"

#include <fmt/core.h>

namespace tintype {

std::string packed_surface_glsl() {
    constexpr std::array bodies{"uint v) {{ {0} = v; }}",
                                "float v) {{ {0} = floatBitsToUint(v); }}",
                                "vec3 v) {{ {0} = pack_direction(v); }}",
                                "vec2 v) {{ {0} = pack_halves(v); }}",
                                "vec4 v) {{ {0} = pack_halves(v.xy); {1} = pack_halves(v.zw); }}",
                                "vec4 v) {{ {0} = packUnorm4x8(v); }}"};
    const auto place = [](int word) { return fmt::format("o_surface[{}][{}]", word / 4, word % 4); };
    std::string text = fmt::format("layout(location = 1) out uvec4 o_surface[{}];\n", PackedSurface().size());
    for (const auto& [name, packing, word] : packed_fields)
        text += fmt::format("void pack_surface_{}(", name) +
                fmt::format(fmt::runtime(bodies.at(std::size_t(packing))), place(word), place(word + 1)) + '\n';
    return text;
}

}  // namespace tintype
