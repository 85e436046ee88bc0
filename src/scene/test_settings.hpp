#pragma once

#include "scene/shader_inputs.hpp"

namespace tintype {

// A pixel of the image, a texel of a target, or numbers in a buffer.
struct Expectation {
    enum class Numbers { value, floats, ints, uints };

    std::optional<glm::ivec2> pixel{};
    std::optional<glm::vec4> color{};
    ResourceName target{};
    int layer = 0;
    int level = 0;
    ResourceName buffer{};
    int offset = 0;
    std::vector<double> numbers{};
    Numbers kind = Numbers::value;
    std::optional<double> within{};
    SourceLocation location{};

    bool is_of_image() const { return color.has_value(); }
    double allowed_error() const { return within.value_or(is_of_image() ? 2 : kind <= Numbers::floats ? 1e-6 : 0); }
    void describe(Fields& f);
};

// Where goldens lie outside the golden folder. It may hold wildcards and placeholders.
struct GoldenPattern {
    std::string text;
    SourceLocation location;
};

struct TestSettings {
    std::optional<double> tolerance{};
    std::vector<glm::ivec4> ignore{};
    FileRef mask{};
    std::vector<GoldenPattern> golden{};
    std::optional<std::string> known_failure{};  // Its reason.
    std::vector<Expectation> expect{};
    bool allow_blank = false;
    bool allow_nan_pixels = false;
    bool allow_nan_positions = false;
    SourceLocation location{};

    void describe(Fields& f);
};

}  // namespace tintype
