#include "scene/geometry.hpp"

#include "base/overloaded.hpp"
#include "base/slots.hpp"

#include <glm/geometric.hpp>

namespace tintype {
namespace {

// An upper bound on how far a particle has moved after `t` seconds. Drag reduces the launch and gravity terms by
// different factors, so with drag they cannot be assumed to cancel.
double max_particle_distance(const Particles& particles, double t) {
    const glm::dvec3 thrown = particles.velocity * t, fallen = particles.gravity * (t * t / 2);
    const double without_drag = glm::length(thrown + fallen);
    return particles.spread * t +
           (particles.drag > 0 ? std::max({without_drag, glm::length(thrown), glm::length(fallen)}) : without_drag);
}

}  // namespace

void Explode::describe(Fields& f) {
    f.add("distance", slot::number(distance), "How far each triangle moves, in metres.");
}

void Morph::describe(Fields& f) {
    f.add("amount", slot::number(amount, zero_to_one), "The blend between the mesh, at 0, and the sphere, at 1.");
    f.add("radius", slot::number(radius, positive), "The sphere's radius, in metres.");
}

void Cull::describe(Fields& f) {
    f.add("normal", slot::vector(normal),
          "The normal of a clipping plane, in world space. Triangles on the side that it points to are discarded.");
    f.add("point", slot::vector(point), "A point on the clipping plane.");
    f.add("min_distance", slot::number(min_distance, not_negative),
          "Triangles nearer to the camera than this many metres are discarded.");
    f.add("max_distance", slot::number(max_distance, not_negative),
          "Triangles at least this many metres from the camera are discarded.");
}

void NormalLines::describe(Fields& f) {
    f.add("length", slot::number(length, positive), "The lines' length, in metres.");
    f.add("color", slot::color(color), "The lines' colour.");
}

void Strands::describe(Fields& f) {
    f.add("count", slot::integer(count, {.min = 1, .max = 2e6}),
          "The number of strands. They are spread evenly over the object.")
        .fixed();
    f.add("length", slot::number(length, positive), "The length of the longest strands, in metres.");
    f.add("width", slot::number(width, positive), "A strand's width at its root, in metres.");
    f.add("droop", slot::number(droop, {.min = 0, .max = 4}), "How much the strands bend under their own weight.");
    f.add("wind", slot::number(wind, {.min = -4, .max = 4}),
          "How much gusts of wind along +X bend the strands. The gusts move with `time`.");
    f.add("color", slot::color(color), "The strands' colour, used instead of the material's.");
}

void Particles::describe(Fields& f) {
    f.add("count", slot::integer(count, {.min = 1, .max = 2e6}), "The number of particles that are alive at once.")
        .fixed();
    f.add("lifetime", slot::number(lifetime, {.min = 0.02, .max = 1000}),
          "How long a particle lives, in seconds. It fades out, and is then emitted again.")
        .fixed();
    f.add("velocity", slot::vector(velocity), "The initial velocity, in metres per second.").fixed();
    f.add("spread", slot::number(spread, not_negative),
          "The largest random velocity that is added to `velocity`, in metres per second.")
        .fixed();
    f.add("gravity", slot::vector(gravity), "The acceleration, in metres per second squared.").fixed();
    f.add("drag", slot::number(drag, {.min = 0, .max = 100}),
          "The rate at which particles lose speed, as a fraction per second.")
        .fixed();
    f.add("size", slot::number(size, positive), "A sprite's diameter, in metres.");
}

const Strands* GeometryEffect::strands() const {
    const Strands* grass = std::get_if<Grass>(&type);
    return grass != nullptr ? grass : std::get_if<Fur>(&type);
}

double GeometryEffect::bounds_padding() const {
    return std::visit(Overloaded{[](const Explode& explode) { return std::abs(explode.distance); },
                                 [](const Morph& morph) { return morph.radius * morph.amount; },
                                 [](const Cull&) { return 0.0; }, [](const NormalLines& lines) { return lines.length; },
                                 [](const Strands& strands) { return strands.length + strands.width; },
                                 [](const Particles& particles) {
                                     double farthest = 0;
                                     for (int step = 1; step <= 16; ++step) {
                                         const double t = particles.lifetime * step / 16;
                                         farthest = std::max(farthest, max_particle_distance(particles, t));
                                     }
                                     return farthest + particles.size;
                                 }},
                      type);
}

void Wireframe::describe(Fields& f) {
    f.add("color", slot::color(color), "The edges' colour.");
    f.add("width", slot::number(width, {.min = 0, .max = 64, .exclusive_min = true}), "The edges' width, in pixels.");
    f.add("fill", slot::flag(fill), "Whether the surface is drawn as well as its edges.");
}

}  // namespace tintype
