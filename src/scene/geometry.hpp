#pragma once

#include "base/fields.hpp"

// Effects that geometry shaders apply to an object.
namespace tintype {

struct Explode {
    static constexpr auto type_name = "explode";
    static constexpr auto doc = "Moves each triangle along its own normal.";

    double distance = 0.1;

    void describe(Fields& f);
};

struct Morph {
    static constexpr auto type_name = "morph";
    static constexpr auto doc = "Moves the vertices toward a sphere around the mesh's centre.";

    double amount = 0.5;
    double radius = 0.5;

    void describe(Fields& f);
};

struct Cull {
    static constexpr auto type_name = "cull";
    static constexpr auto doc = "Discards triangles by the position of their centres. For levels of detail, give two "
                                "objects adjoining distance ranges.";

    glm::dvec3 normal{0};
    glm::dvec3 point{0};
    double min_distance = 0;
    std::optional<double> max_distance{};

    void describe(Fields& f);
};

struct NormalLines {
    static constexpr auto type_name = "normals";
    static constexpr auto doc = "Adds a line along each vertex's normal.";

    double length = 0.1;
    glm::vec3 color{1, 0.8F, 0};

    void describe(Fields& f);
};

struct Strands {
    int count;
    double length;
    double width;
    double droop;
    double wind;
    std::optional<glm::vec3> color{};

    void describe(Fields& f);
};

struct Grass : Strands {
    static constexpr auto type_name = "grass";
    static constexpr auto doc = "Adds blades that grow upward and bend in the wind.";

    Grass() : Strands{4000, 0.2, 0.012, 0.25, 0.4, glm::vec3(0.16F, 0.42F, 0.05F)} {}
};

struct Fur : Strands {
    static constexpr auto type_name = "fur";
    static constexpr auto doc = "Adds hairs that grow along the normals and hang down.";

    Fur() : Strands{20000, 0.1, 0.004, 0.5, 0} {}
};

struct Particles {
    static constexpr auto type_name = "particles";
    static constexpr auto doc = "Replaces the mesh with round sprites that are emitted from its surface. They are "
                                "simulated in steps of 1/120 s from time 0.";

    static constexpr double steps_per_second = 120;

    int count = 1000;
    double lifetime = 2;
    glm::dvec3 velocity{0, 2, 0};
    double spread = 0.5;
    glm::dvec3 gravity{0, -2, 0};
    double drag = 0;
    double size = 0.05;

    void describe(Fields& f);
};

struct GeometryEffect {
    std::variant<Explode, Morph, Cull, NormalLines, Grass, Fur, Particles> type{};
    SourceLocation location{};

    const Strands* strands() const;
    double bounds_padding() const;  // How far the effect extends beyond the mesh, in metres.
    void describe(Fields& f) { f.keep_location(location); }
};

struct Wireframe {
    glm::vec3 color{0};
    double width = 1;
    bool fill = true;

    void describe(Fields& f);
};

}  // namespace tintype
