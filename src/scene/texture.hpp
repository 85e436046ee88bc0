#pragma once

#include "base/fields.hpp"
#include "base/sampler.hpp"

#include <array>

namespace tintype {

struct ImageTexture {
    static constexpr auto type_name = "image";
    static constexpr auto doc = "A PNG, JPEG, WebP, BMP, TGA, Radiance HDR or OpenEXR file of any size.";

    FileRef file{};
    FileData from_model{};  // Set in place of `file` by model importers.
    Sampler sampler{};

    void describe(Fields& f);
};

struct Checker {
    static constexpr auto type_name = "checker";
    static constexpr auto doc = "A checkerboard.";

    double squares = 10;
    std::vector<glm::vec3> colors{glm::vec3(0), glm::vec3(1)};

    void describe(Fields& f);
};

struct Texture {
    std::variant<ImageTexture, Checker> type{};
    glm::dvec2 scale{1};
    glm::dvec2 offset{0};
    double rotation = 0;  // Degrees.
    int uv_set = 0;

    void describe(Fields& f);
};

using OptionalTexture = std::optional<Texture>;

// A path, a type's name or an object.
Slot texture_slot(OptionalTexture& target);

}  // namespace tintype
