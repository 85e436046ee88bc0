#include "scene/format/read_scene.hpp"

#include "base/slots.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"
#include "scene/format/patch.hpp"
#include "scene/format/reader.hpp"

#include <algorithm>

namespace tintype {
namespace {

// A name in `materials` takes precedence over the name of a material type.
void link_material(MaterialRef& ref, const Scene& scene, Reader& reader) {
    if (const auto named = scene.materials.find(*ref.name); named != scene.materials.end()) {
        ref.value = named->second;
        return;
    }
    const Slot slot = material_slot(ref.value);
    auto known = vector_of(std::get<form::Typed>(slot.form).types,
                           [](const form::Typed::Type& type) { return std::string(type.name); });
    if (std::ranges::count(known, lowercase(*ref.name)) > 0) {
        reader.read(with_origin(*ref.name, ref.location.origin), slot, ref.location.pointer);
    } else if (reader.errors.size() < Reader::max_errors) {
        for (const auto& [name, material] : scene.materials) known.push_back(name);
        reader.errors.push_back({ref.location.origin.of_value(), ref.location.pointer,
                                 "unknown material " + in_quotes(*ref.name), suggest(*ref.name, known)});
    }
}

void pass_to_children(std::vector<Object>& objects, const std::shared_ptr<Material>& inherited) {
    for (Object& object : objects) {
        const std::shared_ptr<Material> material = object.material.value ? object.material.value : inherited;
        if (object.mesh) object.material.value = material;
        for (Object& child : object.children) {
            child.uniforms.insert(child.uniforms.begin(), object.uniforms.begin(), object.uniforms.end());
            child.cast_shadows = child.cast_shadows && object.cast_shadows;
            child.receive_shadows = child.receive_shadows && object.receive_shadows;
        }
        pass_to_children(object.children, material);
    }
}

}  // namespace

ParsedScene read_scene(const Json& document) {
    Scene scene;
    Reader reader(encoding_of(document));
    reader.read(document, slot::record("scene", scene), "");

    for (const auto& [name, material] : scene.materials)
        if (material) material->name = name;
    int number = 0;
    for_each_object(scene.objects, [&](Object& object) {
        ++number;
        object.id = object.id.value_or(number);
        if (object.material.name) link_material(object.material, scene, reader);
        for (PartPatch& part : object.parts)
            if (part.material.name) link_material(part.material, scene, reader);
    });
    pass_to_children(scene.objects, std::make_shared<Material>());
    if (!scene.environment && !scene.lights) scene.environment.emplace();
    // Samples cost little beside paths, and the edges within a reflection need more than four.
    constexpr int traced_samples = 8;
    // With these, the gallery's lens, shutter and soft light are within a level of 512 samples, on average. With 64,
    // the pattern in time would be that of the pixel's rows.
    constexpr int many_samples = 63;
    if (!scene.image.states_samples && (scene.trace || scene.needs_many_samples()))
        scene.image.samples = scene.needs_many_samples() ? many_samples : traced_samples;

    return {std::move(scene),        std::move(reader.errors),  std::move(reader.warnings),
            std::move(reader.files), std::move(reader.folders), std::move(reader.fixed_pointers)};
}

Scene read_valid_scene(const Json& document) {
    ParsedScene parsed = read_scene(document);
    throw_if_any(std::move(parsed.errors));
    return std::move(parsed.scene);
}

void throw_if_any(Diagnostics errors) {
    if (errors.empty()) return;
    std::ranges::stable_sort(errors, {}, [](const Diagnostic& error) {
        return std::tie(error.where.file, error.where.line, error.where.column);
    });
    if (errors.size() >= Reader::max_errors)
        errors.push_back({.where = {errors.back().where.file}, .message = "reading stopped; more errors may follow"});
    throw Failure(Status::bad_input, std::move(errors));
}

Encoding encoding_of(const Json& document) {
    const Json* image = document.find("image");
    const Json* encoding = image != nullptr ? image->find("encoding") : nullptr;
    const bool none = encoding != nullptr && encoding->string() != nullptr && lowercase(*encoding->string()) == "none";
    return none ? Encoding::none : Encoding::srgb;
}

}  // namespace tintype
