#include "render/lighting/fog.hpp"

#include "base/overloaded.hpp"

namespace tintype {

void add_fog(Recipe& recipe, const std::optional<Fog>& fog) {
    recipe.set("u_fog_color", fog && fog->color ? fog->color->linear : glm::vec3(0));
    if (!fog) return;
    recipe.define_if(!fog->color, "FOG_FADES").define_if(fog->distance == FogDistance::radial, "FOG_RADIAL");
    std::visit(
        Overloaded{[&](const LinearFog& linear) {
                       recipe.define("FOG_LINEAR").set("u_fog", glm::dvec2(linear.start, linear.end));
                   },
                   [&](const ExpFog& exp) { recipe.define("FOG_EXP").set("u_fog", glm::dvec2(exp.density)); },
                   [&](const Exp2Fog& exp2) { recipe.define("FOG_EXP2").set("u_fog", glm::dvec2(exp2.density)); }},
        fog->type);
}

}  // namespace tintype
