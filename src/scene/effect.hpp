#pragma once

#include "base/fields.hpp"

namespace tintype {

enum class Curve { neutral, aces, agx, reinhard };

struct Tonemap {
    static constexpr auto type_name = "tonemap";
    static constexpr auto doc = "Brings bright light into the display's range.";

    Curve curve = Curve::neutral;
    double exposure = 0;

    void describe(Fields& f);
};

struct Grayscale {
    static constexpr auto type_name = "grayscale";
    static constexpr auto doc = "0.299 R + 0.587 G + 0.114 B, on display values.";

    void describe(Fields&) {}
};

struct Effect {
    std::variant<Tonemap, Grayscale> type{};
    std::string name{};
    Place place{};

    void describe(Fields& f);
};

}  // namespace tintype
