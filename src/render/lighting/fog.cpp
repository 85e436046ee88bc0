#include "render/lighting/fog.hpp"

#include "base/overloaded.hpp"

namespace tintype {

void add_fog(ShaderOptions& options, const std::optional<Fog>& fog) {
    options.set("u_fog_color", fog && fog->color ? fog->color->linear : glm::vec3(0));
    if (!fog) return;
    options.define_if(!fog->color, "FOG_TO_BACKGROUND").define_if(fog->distance == FogDistance::radial, "FOG_RADIAL");
    std::visit(
        Overloaded{[&](const LinearFog& linear) {
                       options.define("FOG_LINEAR").set("u_fog", glm::dvec2(linear.start, linear.end));
                   },
                   [&](const ExpFog& exp) { options.define("FOG_EXP").set("u_fog", glm::dvec2(exp.density)); },
                   [&](const Exp2Fog& exp2) { options.define("FOG_EXP2").set("u_fog", glm::dvec2(exp2.density)); }},
        fog->type);
}

}  // namespace tintype
