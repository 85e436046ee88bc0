#pragma once

#include "base/fields.hpp"

// The types of an object's `mesh`.
namespace tintype {

struct Quad {
    static constexpr auto type_name = "quad";
    static constexpr auto doc = "A rectangle facing +Z, with u along +X and v along +Y. Its triangles meet on the "
                                "diagonal from uv (0, 0) to (1, 1).";

    glm::dvec2 size{1};
    int segments = 1;

    void describe(Fields& f);
};

struct Plane : Quad {
    static constexpr auto type_name = "plane";
    static constexpr auto doc = "A `quad` turned to face +Y, with v along −Z.";
};

struct Box {
    static constexpr auto type_name = "box";
    static constexpr auto doc = "A box. Each of its six faces shows the whole texture.";

    glm::dvec3 size{1};
    int segments = 1;

    void describe(Fields& f);
};

struct Sphere {
    static constexpr auto type_name = "sphere";
    static constexpr auto doc = "A sphere with its poles on the Y axis. The centre of the texture faces +Z.";

    double radius = 0.5;
    int segments = 64;

    void describe(Fields& f);
};

struct Cylinder {
    static constexpr auto type_name = "cylinder";
    static constexpr auto doc = "A cylinder along the Y axis, closed at both ends.";

    double radius = 0.5;
    double height = 1;
    int segments = 64;

    void describe(Fields& f);
};

struct Cone : Cylinder {
    static constexpr auto type_name = "cone";
    static constexpr auto doc = "A cone with its tip toward +Y and a closed base.";
};

struct Torus {
    static constexpr auto type_name = "torus";
    static constexpr auto doc = "A ring that lies flat, around the Y axis.";

    double radius = 0.35;
    double tube_radius = 0.15;
    int segments = 64;

    void describe(Fields& f);
};

struct Terrain {
    static constexpr auto type_name = "terrain";
    static constexpr auto doc = "A `plane` raised into hills, by noise or by an image.";

    glm::dvec2 size{10};
    double height = 2;
    FileRef file{};
    int segments = 128;
    double frequency = 3;
    int octaves = 5;
    int seed = 0;

    void describe(Fields& f);
};

struct Vertices {
    std::vector<glm::dvec3> positions{};
    std::vector<glm::dvec3> normals{};
    std::vector<glm::dvec2> uvs{};
    std::vector<glm::vec4> colors{};
    std::vector<int> indices{};

    void describe(Fields& f, int vertices_per_primitive);
};

struct Triangles : Vertices {
    static constexpr auto type_name = "triangles";
    static constexpr auto doc = "A list of triangles, with three vertices each, anticlockwise seen from the front. "
                                "They are flat-shaded without `normals`.";

    void describe(Fields& f) { Vertices::describe(f, 3); }
};

struct Lines : Vertices {
    static constexpr auto type_name = "lines";
    static constexpr auto doc = "A list of line segments, with two vertices each. They are unlit without `normals`.";

    double width = 1;

    void describe(Fields& f);
};

struct Points : Vertices {
    static constexpr auto type_name = "points";
    static constexpr auto doc = "A list of points, each drawn as a square. They are unlit without `normals`.";

    double size = 1;

    void describe(Fields& f);
};

struct Shape {
    std::variant<Quad, Plane, Box, Sphere, Cylinder, Cone, Torus, Terrain, Triangles, Lines, Points> type{};
    std::string digest{};

    void describe(Fields& f) { f.keep_digest(digest); }
};

}  // namespace tintype
