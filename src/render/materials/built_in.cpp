#include "render/materials/built_in.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace tintype {
namespace {

const Recipe& output_recipe(Output output) {
    static const std::vector<Recipe> recipes = [] {
        std::vector<Recipe> made;
        for (const std::string name : {"color", "data", "motion", "shadow", "blocker", "gbuffer", "lightmap"})
            made.emplace_back().define("OUTPUT_" + uppercase(name)).include("output", "outputs/" + name + ".glsl");
        return made;
    }();
    return recipes.at(std::size_t(output));
}

// One small program serves every material whose triangles alone make its shadow.
const gl::Program& plain_program(Workshop& workshop, bool is_instanced) {
    Recipe recipe;
    recipe.define("INTERPOLATION", "smooth").define_if(is_instanced, "INSTANCED");
    return workshop.program({{gl::Stage::vertex, "geometry/surface.vert"}, {gl::Stage::fragment, "shadows/black.frag"}},
                            {&recipe});
}

bool has_translucent_colors(const Part& part) {
    const auto is_translucent = [](const Instance& instance) { return instance.color.a < 1; };
    return part.mesh->translucent || (part.instances && std::ranges::any_of(*part.instances, is_translucent));
}

double mean_scale(const Part& part) {
    const glm::dmat3 axes(part.instances ? part.transform * glm::dmat4(part.instances->front().transform)
                                         : part.transform);
    return (glm::length(axes[0]) + glm::length(axes[1]) + glm::length(axes[2])) / 3;
}

// An edge of length l across which the normal turns by an angle a lies l·a / 8 beneath the arc that it stands for.
double typical_sag(const Mesh& mesh) {
    constexpr std::size_t most_tried = 100;
    if (mesh.normals.empty() || mesh.triangle_count() == 0) return 0;
    std::vector<double> sags;
    for (std::size_t i = 0; i < mesh.triangle_count(); i += mesh.triangle_count() / most_tried + 1) {
        const auto corners = mesh.triangle(i);
        double& sag = sags.emplace_back(0);
        for (int k = 0; k < 3; ++k) {
            const std::uint32_t a = corners[k], b = corners[(k + 1) % 3];
            sag = std::max<double>(
                sag, glm::dot(mesh.positions[a] - mesh.positions[b], mesh.normals[a] - mesh.normals[b]) / 8);
        }
    }
    const auto typical = sags.begin() + std::ssize(sags) * 3 / 4;
    std::ranges::nth_element(sags, typical);
    return *typical;
}

}  // namespace

BuiltInDrawable::BuiltInDrawable(const PartSetup& setup, std::shared_ptr<const Surfacing> surfacing,
                                 Treatment treatment)
    : Drawable(setup.part, setup.number), pose_(setup.pose), surfacing_(std::move(surfacing)),
      treatment_(std::move(treatment)), recipe_(setup.lightmaps) {
    const Material& material = *part.material;
    const Mesh& mesh = *part.mesh;
    const AlphaMode mode = material.alpha_mode;
    const bool is_overlay = treatment_.kind == Treatment::Kind::overlay;
    const bool is_surface = treatment_.kind == Treatment::Kind::surface;
    const bool is_tessellated = treatment_.geometry->primitive == gl::Primitive::patches;
    const bool has_hooks = surfacing_->hook_inputs != nullptr;
    const bool is_masked = mode == AlphaMode::mask && !is_overlay;

    const bool may_blend =
        !is_overlay && !surfacing_->is_only_shadows && (mode == AlphaMode::automatic || mode == AlphaMode::blend);
    blended = may_blend && (surfacing_->translucent || has_translucent_colors(part) || treatment_.fades ||
                            (has_hooks && mode == AlphaMode::blend));
    refracts = surfacing_->refracts && !is_overlay;
    blurs_behind = refracts && (surfacing_->is_rough || has_hooks);
    reflects = surfacing_->reflects && !is_overlay;
    has_faces = has_faces && is_surface;
    is_convex = is_convex && is_surface && !surfacing_->displaced && !has_hooks && treatment_.geometry_shader.empty();
    keeps_its_shape = has_faces && !surfacing_->displaced && !has_hooks && treatment_.geometry_shader.empty() &&
                      !blended && !is_masked && !refracts;
    is_ornament = treatment_.is_ornament;
    is_sized_in_pixels = is_overlay || has_hooks || (is_surface && !has_faces);
    casts_shadows = casts_shadows && !is_ornament && surfacing_->casts_shadows;
    takes_light = !is_overlay && surfacing_->takes_light;
    corner_count = double(treatment_.geometry->count) * treatment_.geometry->instances;
    if (!blended && !is_overlay && (has_faces || !is_surface)) deferred = surfacing_->deferred;
    may_stray = has_hooks && !material.lit()->hooks->vertex.empty();
    if (may_stray) bounds = bounds.padded(bounds.diagonal() / 2);

    files_ = {{gl::Stage::vertex, "geometry/surface.vert"}, {gl::Stage::fragment, "materials/surface.frag"}};
    if (is_tessellated)
        files_.insert({{gl::Stage::tess_control, "geometry/surface.tesc"},
                       {gl::Stage::tess_evaluation, "geometry/surface.tese"}});
    if (!treatment_.geometry_shader.empty()) files_[gl::Stage::geometry] = treatment_.geometry_shader;

    glm::dmat4 to_render = part.transform;
    to_render[3] -= glm::dvec4(setup.context.origin, 0);
    recipe_.define_if(blended, "ALPHA_BLEND")
        .define_if(is_masked, "ALPHA_MASK")
        .define_if(is_tessellated, "TESSELLATED")
        .define_if(files_.contains(gl::Stage::geometry), "HAS_GEOMETRY_STAGE")
        .define_if(is_overlay, "OVERLAY")
        .define_if(!is_surface, "SURFACE_ONLY_COLOR")
        .define_if(mesh.topology == Topology::triangles || !is_surface, "TRIANGLES")
        .define_if(!mesh.normals.empty() || !is_surface, "HAS_NORMALS")
        .define_if(!mesh.colors.empty() || treatment_.fades, "HAS_COLORS")
        .define_if(part.instances != nullptr, "INSTANCED")
        .set("u_mesh_to_render", to_render)
        .set("u_normal_to_render", normal_matrix(part.transform))
        .set("u_handedness", part.mirrored ? -1 : 1)
        .set("u_mesh_middle", mesh.bounds.centre())
        .set("u_thickness", refracting_thickness(material, mesh) * mean_scale(part))
        .set("u_sag", !part.object->receive_shadows   ? -1
                      : is_surface && !is_tessellated ? typical_sag(mesh) * mean_scale(part)
                                                      : 0)
        .set("u_part_number", setup.number);
    if (is_surface) add_projection();
}

void BuiltInDrawable::add_projection() {
    Projection projection = part.material->projection;
    if (projection == Projection::automatic && surfacing_->has_maps && part.mesh->uvs[0].empty() && has_faces)
        projection = Projection::triplanar;
    if (projection == Projection::automatic) return;
    const glm::dvec3 size = part.mesh->bounds.size();
    recipe_.define("PROJECTION")
        .define(projection == Projection::planar      ? "PROJECTION_PLANAR"
                : projection == Projection::spherical ? "PROJECTION_SPHERICAL"
                                                      : "PROJECTION_TRIPLANAR")
        .set("u_projection_box", glm::dvec4(part.mesh->bounds.centre(), 1 / std::max({size.x, size.y, size.z, 1e-30})))
        .set("u_thinnest_axis", glm::dmat3(1)[thinnest_axis(part)]);
}

void BuiltInDrawable::draw(Workshop& workshop, const Pass& pass) const {
    const bool wants_only_color = pass.output == Output::blocker && keeps_its_shape;
    Recipes recipes{&treatment_.recipe, &recipe_, wants_only_color ? &surfacing_->only_color : &surfacing_->recipe,
                    &pass.view.recipe(), &output_recipe(pass.output)};
    recipes.insert(recipes.end(), pass.recipes.begin(), pass.recipes.end());
    const gl::Program& program = pass.output == Output::shadow && keeps_its_shape
                                     ? plain_program(workshop, part.instances != nullptr)
                                     : workshop.program(files_, recipes);
    std::vector<const gl::Bindings*> bindings = bindings_of(recipes);
    gl::Bindings hook_bindings;
    if (surfacing_->hook_inputs) {
        hook_bindings = surfacing_->hook_inputs->feed(program, Provided::of(pose_, pass, part.transform), bindings);
        bindings.insert(bindings.begin(), &hook_bindings);
    }

    gl::Depth depth = pass.depth;
    if (treatment_.pulled_forward)
        depth.offset = glm::vec2(1, 16) * (pass.view.order == DepthOrder::reversed ? 1.0F : -1.0F);
    const gl::Cull own_cull = part.material->double_sided ? gl::Cull::none : gl::Cull::back;
    workshop.device().draw({.program = program,
                            .target = pass.target,
                            .geometry = pass.stand_in != nullptr ? pass.stand_in : treatment_.geometry.get(),
                            .bindings = std::move(bindings),
                            .depth = depth,
                            .cull = treatment_.cull.value_or(pass.cull.value_or(own_cull)),
                            .clockwise = part.mirrored != pass.view.is_mirrored(),
                            .blend = pass.blend,
                            .scissor = pass.scissor});
}

}  // namespace tintype
