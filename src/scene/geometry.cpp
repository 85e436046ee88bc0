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
    f.add("distance", slot::number(distance), "In metres.");
}

void Morph::describe(Fields& f) {
    f.add("amount", slot::number(amount, zero_to_one), "0 for the mesh, 1 for the sphere.");
    f.add("radius", slot::number(radius, positive), "The sphere's, in metres.");
}

void Cull::describe(Fields& f) {
    f.add("normal", slot::vector(normal),
          "Of a plane in world space. What lies on the side that it points to is discarded.");
    f.add("point", slot::vector(point), "On that plane.");
    f.add("min_distance", slot::number(min_distance, not_negative),
          "What is nearer to the camera is discarded, in metres.");
    f.add("max_distance", slot::number(max_distance, not_negative), "What is as far or farther is discarded.");
}

void NormalLines::describe(Fields& f) {
    f.add("length", slot::number(length, positive), "In metres.");
    f.add("color", slot::color(color), "The lines' colour.");
}

void Strands::describe(Fields& f) {
    f.add("count", slot::integer(count, {.min = 1, .max = 2e6}), "Spread evenly over the object.").fixed();
    f.add("length", slot::number(length, positive), "Of the longest, in metres.");
    f.add("width", slot::number(width, positive), "At the root, in metres.");
    f.add("droop", slot::number(droop, {.min = 0, .max = 4}), "How far they bend under their weight.");
    f.add("wind", slot::number(wind, {.min = -4, .max = 4}),
          "How far gusts along +X bend them. The gusts move with `time`.");
    f.add("color", slot::color(color), "In place of the material's colour.");
}

void Particles::describe(Fields& f) {
    f.add("count", slot::integer(count, {.min = 1, .max = 2e6}), "Alive at once.").fixed();
    f.add("lifetime", slot::number(lifetime, {.min = 0.02, .max = 1000}),
          "In seconds. Each fades out, then starts again.")
        .fixed();
    f.add("velocity", slot::vector(velocity), "At the start, in metres a second.").fixed();
    f.add("spread", slot::number(spread, not_negative), "The most random speed that is added to it.").fixed();
    f.add("gravity", slot::vector(gravity), "In metres a second squared.").fixed();
    f.add("drag", slot::number(drag, {.min = 0, .max = 100}), "The share of speed that is lost each second.").fixed();
    f.add("size", slot::number(size, positive), "A sprite's diameter, in metres.");
}

const Strands* GeometryEffect::strands() const {
    const Strands* grass = std::get_if<Grass>(&type);
    return grass != nullptr ? grass : std::get_if<Fur>(&type);
}

double GeometryEffect::reach() const {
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
    f.add("width", slot::number(width, {.min = 0, .max = 64, .exclusive_min = true}), "In pixels.");
    f.add("fill", slot::flag(fill), "Whether the surface is drawn too.");
}

}  // namespace tintype
