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
        InstanceSpec& item = object.instances->emplace_back();
        return slot::either({slot::vector(item.transform.position), slot::record("instance", item)});
    };
    return slot::either({{form::List{copy, [&object] { object.instances.emplace(); }}},
                         slot::typed("instance pattern", object.instance_pattern)});
}

}  // namespace

void PartPatch::describe(Fields& f) {
    f.keep_location(location);
    f.add("visible", slot::flag(visible),
          "Whether the part is drawn. A hidden part casts no shadow, and is not framed.");
    f.add("material", material_ref_slot(material),
          "A material, or the name of one in the scene's `materials`, which replaces the part's own.");
}

void InstanceSpec::describe(Fields& f) {
    transform.describe(f);
    f.add("color", slot::color_with_alpha(color), "Multiplies the material's colour for this instance.");
}

void InstanceGrid::describe(Fields& f) {
    f.add("count", slot::vector(count, {.min = 1, .max = limits::instances}),
          "The number of instances along X, Y and Z.")
        .fixed();
    f.add("spacing", slot::number_or_vector(spacing), "The distance between neighbouring instances, in metres.");
    f.rule("count", [this] {
        const bool is_too_many = double(count.x) * count.y * count.z > limits::instances;
        return is_too_many ? "more instances than the limit of " + std::to_string(limits::instances) : "";
    });
}

void InstanceScatter::describe(Fields& f) {
    f.add("count", slot::integer(count, {.min = 1, .max = limits::instances}), "The number of instances.").fixed();
    f.add("size", slot::number_or_vector(size, not_negative), "The size of the box, in metres.");
    f.add("scales", slot::vector(scales), "The minimum and maximum of each instance's random scale.");
    f.add("seed", slot::integer(seed, {.min = 0, .max = 1e9}),
          "The random seed. Each value gives a different arrangement.")
        .fixed();
}

void Transform::describe(Fields& f) {
    f.add("position", slot::vector(position),
          "The translation, in metres. It is applied after `scale` and `rotation`.");
    f.add("rotation", slot::vector(rotation),
          "The rotation in degrees about the fixed X, Y and Z axes, in that order.");
    f.add("scale", slot::number_or_vector(scale), "The scale factor. It is applied before `rotation` and `position`.");
}

void Object::describe(Fields& f) {
    constexpr double largest_id = 1 << 24;  // The id AOV stores ids as floats.
    f.keep_location(location);
    f.add("name", slot::text(name), "A name for the object in pointers and reports.");
    f.add("id", slot::integer(id, {.min = 0, .max = largest_id}),
          "The object's value in the `id` data image. By default, objects are numbered from 1 in the file's order, "
          "depth first.")
        .fixed();
    f.add("mesh", slot::typed("mesh", mesh), "A built-in shape, or explicit vertices.")
        .hint_for_file(R"(a file goes in "model", in place of "mesh")")
        .fixed();
    f.add("model", slot::file(model), "A model file.");
    f.add("up_axis", slot::word(up_axis, {"y", "z", "x", "auto"}),
          "The model's axis that is turned to point up. `auto` is `z` for STL, and otherwise `y`.");
    f.add("clip", clip.slot(true),
          "The model's animation clip to play, by name or index. Defaults to the first. `false` gives the rest pose.")
        .fixed();
    f.add("loop", slot::flag(loop), "Whether the clip repeats. Otherwise it holds its last pose.").fixed();
    f.add("fit", slot::number(fit, positive),
          "Scales the model so that its longest side is this many metres, and stands it on the object's origin.");
    f.add("scene", scene.slot(false),
          "Which of the model's scenes to show, by name or index, instead of its default scene.")
        .fixed();
    f.add("variant", variant.slot(false), "Which of the model's material variants to use, by name or index.").fixed();
    f.add("lights", slot::flag(lights), "Whether the lights in the model file are used.");
    for (ModelChoice* choice : {&clip, &scene, &variant}) f.keep_location(choice->location);
    f.add("material", material_ref_slot(material),
          "A material, or the name of one in `materials`. It replaces all of a model's own materials. A mesh without "
          "one inherits its parent's.");
    f.add(
        "materials", material_patches_slot(materials),
        "Changes to the model's own materials, by name or by a pattern such as `fabric*`. Keys that are left out "
        "keep the model's values, and `false` removes a map. See [Changing a model's parts and materials](parts.md).");
    const auto part = [this](const std::string& pattern) {
        return slot::record("part", parts.emplace_back(PartPatch{pattern}));
    };
    f.add("parts", {form::Map{part}},
          "Changes to the model's nodes and their children, by name or by a pattern. A later entry overrides an "
          "earlier one.");
    f.add("uniforms", settings_slot(uniforms, "any value"),
          "Values for uniforms, which add to those of the material or pass that draws the object. Its children get "
          "them too.");
    transform.describe(f);
    f.add("children", slot::records("object", children), "Child objects, whose transforms are relative to this one.");
    f.add("instances", instances_slot(*this),
          "Instances of the object and its children, positioned in the object's own space and drawn in one call.");
    f.add("wireframe", slot::flag_or_record("wireframe", wireframe), "Draws the triangles' edges over the surface.");
    f.add("geometry", slot::list(geometry, [](GeometryEffect& item) { return slot::typed("geometry effect", item); }),
          "Effects that geometry shaders apply to the object.");
    f.add("cast_shadows", slot::flag(cast_shadows),
          "Whether the object casts shadows. `false` applies to its children too.");
    f.add("receive_shadows", slot::flag(receive_shadows),
          "Whether shadows fall on the object. `false` applies to its children too.");
    f.add("lightmap", texture_slot(lightmap),
          "The lightmap that `tintype bake` made for the object. Unlike a material's `lightmap`, it covers all of a "
          "model's meshes.");
    f.add("lightmap_layout", slot::integer(lightmap_layout, {.min = 1, .max = lightmap_layout_version}),
          "The version of the layout that maps `lightmap` onto the meshes. `tintype bake` writes 2, which is the only "
          "layout that is read.")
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
        "model", [this] { return model.empty() && names_parts(); }, R"("materials" and "parts" need a "model")",
        R"(a mesh takes "material")");
    f.forbid(
        "materials", [this] { return !materials.empty() && (material.value || material.name); },
        R"("material" replaces the model's materials, so there are none to change)",
        R"(give "material" to some "parts" instead)");
    f.forbid(
        "model", [this] { return mesh && !model.empty(); }, R"(an object takes "mesh" or "model", not both)",
        R"(put one of them in "children")");
    f.forbid(
        "up_axis", [this] { return up_axis != UpAxis::y && model.empty(); }, R"("up_axis" needs a "model")",
        R"(turn a mesh with "rotation")");
}

}  // namespace tintype
