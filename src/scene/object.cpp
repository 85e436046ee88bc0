#include "scene/object.hpp"

#include "base/slots.hpp"

namespace tintype {
namespace {

Slot material_ref_slot(MaterialRef& target) {
    const form::Text name{[&target](const std::string& text, const Place& place) {
        target.name = text;
        target.place = place;
    }};
    return slot::either({{name}, material_slot(target.value)});
}

}  // namespace

void Transform::describe(Fields& f) {
    f.add("position", slot::vector(position), "In metres. Applied last.");
    f.add("rotation", slot::vector(rotation), "Degrees about the fixed X, then Y, then Z axis.");
    f.add("scale", slot::number_or_vector(scale), "Applied first.");
}

void Object::describe(Fields& f) {
    constexpr double largest_id = 1 << 24;  // Data images hold ids as floats.
    f.keep_place(place);
    f.add("name", slot::text(name), "Stands for the object in pointers and reports.");
    f.add("id", slot::integer(id, {.min = 0, .max = largest_id}),
          "Its value in id images. Defaults to its place in the file, depth first from 1.")
        .fixed();
    f.add("mesh", slot::typed("mesh", mesh), "A built-in shape, or explicit vertices.").fixed();
    f.add("model", slot::file(model), "A model file.");
    f.add("up_axis", slot::word(up_axis, {"y", "z", "x"}), "The model's axis that is turned to point up.");
    f.add("material", material_ref_slot(material),
          "A name in `materials`, or a material. It replaces all of a model's own. A mesh without one takes its "
          "parent's.");
    transform.describe(f);
    f.add("children", slot::records("object", children), "Objects that move with this one.");
    f.forbid(
        "model", [this] { return mesh && !model.empty(); }, R"(an object takes "mesh" or "model", not both)",
        R"(put one of them in "children")");
    f.forbid(
        "up_axis", [this] { return up_axis != UpAxis::y && model.empty(); }, R"("up_axis" needs a "model")",
        R"(turn a mesh with "rotation")");
}

}  // namespace tintype
