#pragma once

#include "base/fields.hpp"

namespace tintype {

struct ExpFog {
    static constexpr auto type_name = "exp";
    static constexpr auto doc = "Exponential fog. At distance d, a surface's visibility is f = e^(−`density`·d).";

    double density = 0.1;

    void describe(Fields& f);
};

struct Exp2Fog : ExpFog {
    static constexpr auto type_name = "exp2";
    static constexpr auto doc =
        "Squared exponential fog. At distance d, a surface's visibility is f = e^(−(`density`·d)²).";
};

struct LinearFog {
    static constexpr auto type_name = "linear";
    static constexpr auto doc =
        "Linear fog. At distance d, a surface's visibility is f = (`end` − d) / (`end` − `start`), clamped to 0 to 1.";

    double start = 0;
    double end = 20;

    void describe(Fields& f);
};

enum class FogDistance { planar, radial };

struct Fog {
    std::variant<ExpFog, Exp2Fog, LinearFog> type{};
    std::optional<WrittenColor> color{};
    FogDistance distance = FogDistance::planar;

    double visibility(double metres) const;  // As in shaders/lib/fog.glsl.
    void describe(Fields& f);
};

}  // namespace tintype
