#include "regress/models/content_changes.hpp"

#include "base/text.hpp"
#include "regress/models/clip_changes.hpp"
#include "regress/models/fixture_changes.hpp"
#include "regress/models/shown_steps.hpp"

namespace tintype {
namespace {

void add_first_lines(std::vector<std::string>& all, const std::vector<std::string>& lines, const std::string& subject) {
    constexpr std::size_t most = 6;
    const std::size_t shown = lines.size() > most + 1 ? most : lines.size();
    all.insert(all.end(), lines.begin(), lines.begin() + std::ptrdiff_t(shown));
    if (shown < lines.size())
        all.push_back(counted(std::int64_t(lines.size() - shown), "more change") + " to " + subject);
}

double uv_extent(const ComparedModel& side) {
    Bounds box;
    for (const auto& [mesh, steps] : side.steps)
        for (const std::vector<glm::vec2>& uvs : mesh->uvs)
            for (const glm::vec2& uv : uvs) box.add(glm::dvec3(uv, 0));
    return std::max({box.size().x, box.size().y, 0.0});
}

// Where the surfaces have parted, only names tell which materials belong together.
void add_materials_by_name(SurfaceChanges& surfaces, const ModelFacts& before, const ModelFacts& after,
                           MaterialChanges& materials) {
    std::map<std::string_view, const Material*> unpaired;
    for (const MaterialPtr& material : before.materials) unpaired[material->name] = material.get();
    for (const auto& [old, now] : surfaces.materials) unpaired.erase(old->name);
    for (const MaterialPtr& material : after.materials)
        if (unpaired.contains(material->name))
            std::ranges::copy(materials.between(*unpaired[material->name], *material),
                              std::back_inserter(surfaces.of_materials));
}

}  // namespace

ContentChanges content_changes(const ModelVersion& before, const ModelVersion& after, double tolerance) {
    ComparedModel old{before.model, before.facts.upright,
                      shown_steps(before.model, before.may_hold_decimals, after.model)};
    ComparedModel now{after.model, after.facts.upright,
                      shown_steps(after.model, after.may_hold_decimals, before.model)};
    const glm::dvec3 size = before.facts.bounds.size();
    old.size = now.size = std::max({size.x, size.y, size.z});
    for (const ComparedModel* side : {&old, &now})
        for (const auto& [mesh, steps] : side->steps)
            old.weight_step = now.weight_step = std::max<double>(old.weight_step, steps.weight);
    for (ComparedModel* side : {&old, &now}) side->uv_extent = uv_extent(*side);
    const std::vector<std::string>& names = after.model.variants;
    std::vector<bool> is_paired(names.size());
    for (std::size_t i = 0; i < before.model.variants.size(); ++i) {
        std::size_t k = 0;
        while (k < names.size() && (is_paired[k] || names[k] != before.model.variants[i])) ++k;
        if (k == names.size()) continue;
        is_paired[k] = true;
        old.variants.push_back(i);
        now.variants.push_back(k);
    }

    Leniency leniency(tolerance);
    MaterialChanges materials(leniency);
    const PosedScene old_scene(old), new_scene(now);
    match_joints(old_scene, new_scene, leniency);
    const ScenePair at_rest{old_scene, new_scene, materials, leniency};
    SurfaceChanges surfaces = surface_changes(at_rest);
    if (surfaces.has_other_shape) add_materials_by_name(surfaces, before.facts, after.facts, materials);

    ContentChanges changes{.has_other_shape = surfaces.has_other_shape,
                           .has_other_materials = !surfaces.of_materials.empty(),
                           .has_left_out_cameras = has_left_out_cameras(old_scene, new_scene)};
    add_first_lines(changes.lines, surfaces.of_parts, "parts");
    add_first_lines(changes.lines, surfaces.of_materials, "materials");
    add_first_lines(changes.lines, fixture_changes(old_scene, new_scene, leniency), "lights and cameras");
    changes.is_exact = changes.lines.empty() && leniency.is_exact();
    changes.has_excused = leniency.has_excused();
    add_first_lines(changes.lines, clip_changes(at_rest, surfaces), "clips");
    if (after.model.scenes.size() < before.model.scenes.size())
        changes.lines.push_back("scenes lost: " +
                                std::to_string(before.model.scenes.size() - after.model.scenes.size()));
    return changes;
}

}  // namespace tintype
