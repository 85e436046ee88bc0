#include "scene/object.hpp"

#include "base/limits.hpp"
#include "base/slots.hpp"

namespace tintype {
namespace {

Slot material_ref_slot(MaterialRef& target) {
    const form::Text name{[&target](const std::string& text, const SourceLocation& location) {
        target.name = text;
        target.location = location;
    }};
    return slot::either({{name}, material_slot(target.value)});
}

Slot instances_slot(Object& object) {
    const auto copy = [&object] {
        Copy& item = object.instances->emplace_back();
        return slot::either({slot::vector(item.transform.position), slot::record("instance", item)});
    };
    return slot::either({{form::List{copy, [&object] { object.instances.emplace(); }}},
                         slot::typed("instance pattern", object.instance_pattern)});
}

}  // namespace

void Copy::describe(Fields& f) {
    transform.describe(f);
    f.add("color", slot::color_with_alpha(color), "Multiplies the material's.");
}

void GridOfCopies::describe(Fields& f) {
    f.add("count", slot::vector(count, {.min = 1, .max = limits::instances}), "Along X, Y and Z.").fixed();
    f.add("spacing", slot::number_or_vector(spacing), "From one to the next, in metres.");
    f.rule("count", [this] {
        const bool is_too_many = double(count.x) * count.y * count.z > limits::instances;
        return is_too_many ? "more instances than the limit of " + std::to_string(limits::instances) : "";
    });
}

void ScatterOfCopies::describe(Fields& f) {
    f.add("count", slot::integer(count, {.min = 1, .max = limits::instances}), "In all.").fixed();
    f.add("size", slot::number_or_vector(size, not_negative), "Of the box, in metres.");
    f.add("scales", slot::vector(scales), "The smallest and the largest scale.");
    f.add("seed", slot::integer(seed, {.min = 0, .max = 1e9}), "Chooses other places.").fixed();
}

void Transform::describe(Fields& f) {
    f.add("position", slot::vector(position), "In metres. Applied last.");
    f.add("rotation", slot::vector(rotation), "Degrees about the fixed X, then Y, then Z axis.");
    f.add("scale", slot::number_or_vector(scale), "Applied first.");
}

void Object::describe(Fields& f) {
    constexpr double largest_id = 1 << 24;  // The id AOV stores ids as floats.
    f.keep_location(location);
    f.add("name", slot::text(name), "Stands for the object in pointers and reports.");
    f.add("id", slot::integer(id, {.min = 0, .max = largest_id}),
          "Its value in id images. Defaults to its place in the file, depth first from 1.")
        .fixed();
    f.add("mesh", slot::typed("mesh", mesh), "A built-in shape, or explicit vertices.")
        .hint_for_file(R"(a file goes in "model", in place of "mesh")")
        .fixed();
    f.add("model", slot::file(model), "A model file.");
    f.add("up_axis", slot::word(up_axis, {"y", "z", "x"}), "The model's axis that is turned to point up.");
    f.add("clip", clip.slot(true),
          "The model's animation, by name or index: the first by default, `false` for the rest pose.")
        .fixed();
    f.add("loop", slot::flag(loop), "Whether the clip starts again at its end, or else holds its last pose.").fixed();
    f.add("fit", slot::number(fit, positive),
          "Scales the model so that its longest side is this many metres, and stands it on the object's origin.");
    f.add("scene", scene.slot(false), "One of the model's scenes, in place of its default.").fixed();
    f.add("variant", variant.slot(false), "One of the model's material variants.").fixed();
    f.add("lights", slot::flag(lights), "Whether the model's own lights shine.");
    for (ModelChoice* choice : {&clip, &scene, &variant}) f.keep_location(choice->location);
    f.add("material", material_ref_slot(material),
          "A name in `materials`, or a material. It replaces all of a model's own. A mesh without one takes its "
          "parent's.");
    transform.describe(f);
    f.add("children", slot::records("object", children), "Objects that move with this one.");
    f.add("instances", instances_slot(*this),
          "Copies of it and its children, placed in its own space and drawn in one call.");
    f.add("wireframe", slot::flag_or_record("wireframe", wireframe), "Draws its triangles' edges over the surface.");
    f.add("geometry", slot::list(geometry, [](GeometryEffect& item) { return slot::typed("geometry effect", item); }),
          "What geometry shaders do to it.");
    f.add("cast_shadows", slot::flag(cast_shadows), "Also for its children.");
    f.add("receive_shadows", slot::flag(receive_shadows), "Also for its children.");
    f.add("lightmap", texture_slot(lightmap),
          "What `tintype bake` made for it. Unlike a material's, it spans all of a model's meshes.");
    f.add(
         "lightmap_layout", slot::integer(lightmap_layout, {.min = 1, .max = lightmap_layout_version}),
         "How that lightmap is spread over the meshes. `tintype bake` writes 2, which is the only layout that is read.")
        .fixed();
    f.forbid(
        "lightmap", [this] { return lightmap && lightmap_layout != lightmap_layout_version; },
        "this lightmap has a layout that tintype no longer reads",
        R"(bake again from the original scene; a lightmap from another program goes in the material's "lightmap")");
    f.forbid(
        "model",
        [this] {
            return model.empty() &&
                   (clip.which.index() + scene.which.index() + variant.which.index() > 0 || !lights || loop || fit);
        },
        R"("clip", "loop", "fit", "scene", "variant" and "lights" need a "model")");
    f.forbid(
        "model", [this] { return mesh && !model.empty(); }, R"(an object takes "mesh" or "model", not both)",
        R"(put one of them in "children")");
    f.forbid(
        "up_axis", [this] { return up_axis != UpAxis::y && model.empty(); }, R"("up_axis" needs a "model")",
        R"(turn a mesh with "rotation")");
}

}  // namespace tintype
