// The CPU's counterpart of make_surface() in shaders/materials/surface.frag.
#include "trace/scene.hpp"

namespace tintype::trace {
namespace {

// As in shaders/geometry/projection.glsl. `p` is measured from the middle of the mesh, in lengths of its longest side.
glm::vec2 side_uv(glm::vec3 p, glm::vec3 facing) {
    const glm::vec3 size = glm::abs(facing);
    if (size.z >= std::max(size.x, size.y)) return glm::vec2(facing.z < 0 ? -p.x : p.x, p.y) + 0.5F;
    if (size.x >= size.y) return glm::vec2(facing.x < 0 ? p.z : -p.z, p.y) + 0.5F;
    return glm::vec2(p.x, facing.y < 0 ? p.z : -p.z) + 0.5F;
}

}  // namespace

// Interpolates the vertices of a triangle.
class Scene::Attributes {
public:
    Attributes(const Scene& scene, const Hit& hit)
        : tint(scene.colors_[hit.instance]), winding(scene.placements_[hit.instance].winding),
          shape(scene.shape_of(hit.instance)), mesh(*shape.mesh), transform(scene.instances_[hit.instance].transform),
          vertices_(mesh.triangle(hit.triangle)), weights_(hit.weights) {}

    template <class Value>
    Value of(const std::vector<Value>& values) const {
        return values[vertices_[0]] * (1 - weights_.x - weights_.y) + values[vertices_[1]] * weights_.x +
               values[vertices_[2]] * weights_.y;
    }

    glm::vec3 position() const { return transform * glm::vec4(of(mesh.positions), 1); }
    glm::vec3 front() const {
        // In doubles, because the square of a tiny or a huge triangle's area is beyond a float.
        const glm::dvec3 normal =
            glm::cross(glm::dvec3(glm::mat3(transform) * edge(1)), glm::dvec3(glm::mat3(transform) * edge(2)));
        return normal * (winding / std::sqrt(glm::dot(normal, normal) + 1e-300));
    }
    glm::vec4 color() const { return mesh.colors.empty() ? tint : tint * of(mesh.colors); }
    glm::vec4 read(const Map& map) const { return map ? map.at(uv(map.uv_set), is_filtered) : glm::vec4(1); }

    glm::vec2 uv(int set) const {
        if (set != 0 || shape.projection == Projection::automatic)
            return mesh.uvs[set].empty() ? glm::vec2(0) : of(mesh.uvs[set]);
        const glm::vec3 p = (of(mesh.positions) - glm::vec3(mesh.bounds.centre())) /
                            std::max(max_component(mesh.bounds.size()), 1e-30F);
        if (shape.projection == Projection::spherical)
            return {0.5F + std::atan2(p.x, p.z) / (2 * pi), std::atan2(std::hypot(p.x, p.z), -p.y) / pi};
        if (shape.projection == Projection::planar) return side_uv(p, glm::mat3(1)[shape.thinnest_axis]);
        return side_uv(p, mesh.normals.empty() ? glm::cross(edge(1), edge(2)) : of(mesh.normals));
    }

    // The gradients of u and v along the triangle, per metre.
    glm::mat2x3 uv_gradients() const {
        constexpr float step = 0.01F;
        glm::mat2 uv_change(0);
        for (int k = 0; k < 2; ++k) {
            Attributes moved = *this;
            moved.weights_[k] += step;
            uv_change[k] = (moved.uv(0) - uv(0)) / step;
        }
        const glm::dmat2x3 edges(glm::mat3(transform) * edge(1), glm::mat3(transform) * edge(2));
        const glm::dmat2 products = glm::transpose(edges) * edges;
        if (!(glm::determinant(products) > 0)) return glm::mat2x3(0);
        return edges * glm::inverse(products) * glm::dmat2(glm::transpose(uv_change));
    }

    // `normal` is on the front.
    glm::vec3 with_detail(glm::vec3 normal) const {
        const Material& material = shape.material;
        if (const Map& bump = material.maps[MapId::bump]) {
            const glm::vec2 at = uv(0), step = bump.texel_size(), u(step.x, 0), v(0, step.y);
            const glm::vec2 rise(bump.at(at + u).r - bump.at(at - u).r, bump.at(at + v).r - bump.at(at - v).r);
            normal = safe_normalize(normal - uv_gradients() * (material.bump_height * rise / (2.0F * step)));
        }
        return mapped_normal(normal, material.maps[MapId::normal], material.normal_scale);
    }

    glm::vec3 mapped_normal(glm::vec3 normal, const Map& map, float scale) const {
        if (!map) return normal;
        return safe_normalize(tangent_frame(normal) *
                              ((glm::vec3(read(map)) * 2.0F - 1.0F) * glm::vec3(scale, scale, 1)));
    }

    glm::mat3 tangent_frame(glm::vec3 normal) const {
        if (mesh.tangents.empty() || shape.projection != Projection::automatic) {
            const glm::mat2x3 gradients = uv_gradients();
            return {safe_normalize(gradients[0]), safe_normalize(gradients[1]), normal};
        }
        const glm::vec4 tangent = of(mesh.tangents);
        const glm::vec3 along = safe_normalize(glm::mat3(transform) * glm::vec3(tangent));
        return {along, glm::cross(normal, along) * (tangent.w < 0 ? -winding : winding), normal};
    }

    const glm::vec4& tint;
    float winding;
    const Shape& shape;
    const Mesh& mesh;
    const glm::mat4x3& transform;
    bool is_filtered = true;

private:
    glm::vec3 edge(int to) const { return mesh.positions[vertices_[to]] - mesh.positions[vertices_[0]]; }

    std::array<std::uint32_t, 3> vertices_;
    glm::vec2 weights_;
};

float Scene::opacity_at(const Hit& hit) const {
    const Attributes at(*this, hit);
    const Shape& shape = at.shape;
    if (shape.alpha_mode == AlphaMode::opaque && !shape.may_discard) return 1;
    if (shape.views) {
        const auto [texel, is_visible, is_hole] = shape.views->look_up(at.position(), at.front());
        if (is_hole || texel == nullptr) return 0;
        return shape.alpha_mode == AlphaMode::blend ? saturate(texel->alpha) : 1;
    }
    float alpha = shape.material.opacity * at.color().a * at.read(shape.material.maps[MapId::base]).a;
    if (shape.is_round_sprite) alpha *= 1 - glm::smoothstep(0.3F, 0.5F, glm::distance(at.uv(0), glm::vec2(0.5F)));
    return shape.alpha_mode == AlphaMode::mask ? float(alpha >= shape.material.alpha_cutoff) : saturate(alpha);
}

glm::vec3 Scene::emission_at(const Hit& hit, glm::vec3 face) const {
    const Attributes at(*this, hit);
    const Material& material = at.shape.material;
    if (!at.shape.views)
        return material.factors.emissive * glm::vec3(at.read(material.maps[MapId::emissive])) * opacity_at(hit);
    const SurfaceViews::Texel* texel = at.shape.views->look_up(at.position(), face).texel;
    return texel != nullptr ? texel->emissive * opacity_at(hit) : glm::vec3(0);
}

float Scene::emission_texels(std::uint32_t instance, std::uint32_t triangle) const {
    const Shape& shape = shape_of(instance);
    const std::array<glm::vec3, 3> ends = corners(instance, triangle);
    float texels = 0;
    for (const int k : {1, 2}) {
        if (shape.views)
            texels = std::max(texels,
                              float(shape.views->views[0].width()) *
                                  max_component(glm::abs(ends[k] - ends[0]) / (shape.views->high - shape.views->low)));
        for (const MapId id : {MapId::emissive, MapId::base}) {
            const Map& map = shape.material.maps[id];
            if (!map || (id == MapId::base && shape.alpha_mode == AlphaMode::opaque)) continue;
            const glm::vec2 change = Attributes(*this, {{k == 1, k == 2}, instance, triangle}).uv(map.uv_set) -
                                     Attributes(*this, {{0, 0}, instance, triangle}).uv(map.uv_set);
            texels = std::max(texels, glm::length(change / map.texel_size()));
        }
    }
    return texels;
}

glm::vec3 Scene::baked_light_at(const Hit& hit) const {
    const Attributes at(*this, hit);
    glm::vec3 light(0);
    for (const Map* map : {&at.shape.lightmap, &at.shape.material.maps[MapId::lightmap]})
        if (*map) light += glm::vec3(at.read(*map));
    return light;
}

Surface Scene::surface_at(const Hit& hit, const Side& point, bool has_detail) const {
    Attributes at(*this, hit);
    at.is_filtered = has_detail;
    const Material& material = at.shape.material;
    const Maps& maps = material.maps;
    Surface s = material.factors;

    s.normal = point.normal;
    const float side = point.is_back ? -1 : 1;
    s.clearcoat_normal = s.normal;
    if (has_detail)
        s.clearcoat_normal =
            at.mapped_normal(s.normal * side, maps[MapId::clearcoat_normal], material.clearcoat_normal_scale) * side;
    if (has_detail && (maps[MapId::normal] || maps[MapId::bump])) s.normal = at.with_detail(s.normal * side) * side;
    if (s.anisotropy.w > 0) {
        const glm::vec3 turn =
            maps[MapId::anisotropy]
                ? glm::vec3(at.read(maps[MapId::anisotropy])) * glm::vec3(2, 2, 1) - glm::vec3(1, 1, 0)
                : glm::vec3(1, 0, 1);
        const glm::vec2 along =
            glm::mat2(s.anisotropy.x, s.anisotropy.y, -s.anisotropy.y, s.anisotropy.x) * glm::vec2(turn);
        s.anisotropy = {safe_normalize(at.tangent_frame(s.normal * side) * glm::vec3(along, 0)),
                        s.anisotropy.w * turn.z};
    }

    const glm::vec3 tint = glm::max(at.read(maps[MapId::base]) * at.color(), 0.0F);
    s.color *= tint;
    s.ambient *= tint;
    if (material.is_metal) s.specular *= s.color;
    if (maps[MapId::emissive]) s.emissive *= glm::vec3(at.read(maps[MapId::emissive]));
    if (material.model == Model::pbr) {
        const glm::vec4 factors = at.read(maps[MapId::metallic_roughness]),
                        specular = at.read(maps[MapId::specular_color]);
        s.metallic *= factors.b;
        s.roughness *= factors.g;
        s.dielectric = glm::vec4(glm::min(glm::vec3(s.dielectric * specular), 1.0F), 1) *
                       (s.dielectric.a * at.read(maps[MapId::specular]).a);
        if (material.has_glossiness_map) s.roughness = 1 - (1 - s.roughness) * specular.a;
        if (s.clearcoat.x > 0)
            s.clearcoat *= glm::vec2(at.read(maps[MapId::clearcoat]).r, at.read(maps[MapId::clearcoat_roughness]).g);
        if (glm::vec3(s.sheen) != glm::vec3(0))
            s.sheen *= glm::vec4(glm::vec3(at.read(maps[MapId::sheen_color])), at.read(maps[MapId::sheen_roughness]).a);
        if (s.iridescence.x > 0)
            s.iridescence = {s.iridescence.x * at.read(maps[MapId::iridescence]).r,
                             glm::mix(material.least_iridescence_thickness, s.iridescence.y,
                                      at.read(maps[MapId::iridescence_thickness]).g)};
        if (material.transmits_diffusely()) {
            const float way = material.scattering_thickness * at.read(maps[MapId::thickness]).g;
            s.diffuse_transmission *= glm::vec4(glm::vec3(at.read(maps[MapId::diffuse_transmission_color])) *
                                                    glm::exp(-material.absorption * way),
                                                at.read(maps[MapId::diffuse_transmission]).a);
        }
        if (maps[MapId::transmission]) s.transmission *= at.read(maps[MapId::transmission]).r;
    }
    if (at.shape.views) {
        const auto [texel, is_visible, is_hole] = at.shape.views->look_up(at.position(), point.face);
        if (texel != nullptr)
            std::tie(s.color, s.emissive, s.metallic, s.roughness) =
                std::tie(texel->color, texel->emissive, texel->metallic, texel->roughness);
        if (is_visible && has_detail && texel->normal != glm::vec3(0)) s.normal = texel->normal;
    }
    return s;
}

}  // namespace tintype::trace
