#include "render/materials/built_in.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace tintype {
namespace {

const Recipe& output_recipe(Output output) {
    static const std::vector<Recipe> recipes = [] {
        std::vector<Recipe> made;
        for (const std::string name : {"color", "next_layer", "data"})
            made.emplace_back().define("OUTPUT_" + uppercase(name)).include("output", "outputs/" + name + ".glsl");
        return made;
    }();
    return recipes.at(std::size_t(output));
}

bool has_translucent_colors(const Part& part) {
    const auto is_translucent = [](const Instance& instance) { return instance.color.a < 1; };
    return part.mesh->translucent || (part.instances && std::ranges::any_of(*part.instances, is_translucent));
}

}  // namespace

BuiltInDrawable::BuiltInDrawable(const Part& drawn, int number, std::shared_ptr<const Surfacing> surfacing,
                                 glm::dvec3 origin, Workshop& workshop)
    : Drawable(drawn), surfacing_(std::move(surfacing)), geometry_(workshop.stores.meshes.get(drawn)) {
    const AlphaMode mode = part.material->alpha_mode;
    blended = (mode == AlphaMode::automatic || mode == AlphaMode::blend) &&
              (surfacing_->translucent || has_translucent_colors(part));

    glm::dmat4 to_render = part.transform;
    to_render[3] -= glm::dvec4(origin, 0);
    const Mesh& mesh = *part.mesh;
    recipe_.define_if(blended, "ALPHA_BLEND")
        .define_if(mode == AlphaMode::mask, "ALPHA_MASK")
        .define_if(mesh.topology == Topology::triangles, "TRIANGLES")
        .define_if(!mesh.normals.empty(), "HAS_NORMALS")
        .define_if(!mesh.colors.empty(), "HAS_COLORS")
        .define_if(part.instances != nullptr, "INSTANCED")
        .set("u_mesh_to_render", to_render)
        .set("u_normal_to_render", normal_matrix(part.transform))
        .set("u_handedness", part.mirrored ? -1 : 1)
        .set("u_part_number", number);
}

void BuiltInDrawable::draw(Workshop& workshop, const Pass& pass) const {
    static const StageFiles files{{gl::Stage::vertex, "geometry/surface.vert"},
                                  {gl::Stage::fragment, "materials/surface.frag"}};
    Recipes recipes{&recipe_, &surfacing_->recipe, &pass.view.recipe(), &output_recipe(pass.output)};
    recipes.insert(recipes.end(), pass.recipes.begin(), pass.recipes.end());
    workshop.device().draw({.program = workshop.program(files, recipes),
                            .target = pass.target,
                            .geometry = geometry_.get(),
                            .bindings = bindings_of(recipes),
                            .depth = pass.depth,
                            .cull = pass.cull.value_or(part.material->double_sided ? gl::Cull::none : gl::Cull::back),
                            .clockwise = part.mirrored,
                            .blend = pass.blend});
}

}  // namespace tintype
