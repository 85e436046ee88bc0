#include "regress/models/piece_pair.hpp"

#include "render/textures/maps.hpp"
#include "world/assets.hpp"
#include "world/mesh/tangents.hpp"

#include <fmt/core.h>

#include <set>

namespace tintype {
namespace {

constexpr double weight_noise = 4e-4;     // Blender drops each of 4 weights that is below 1e-4.
constexpr double direction_noise = 1e-4;  // Floats give less only where no transform is long or skewed.
constexpr double value_noise = 0x1p-19;

const Mesh& source_of(const Piece& piece) {
    return *piece.primitive->mesh;
}

template <class Value>
glm::dvec4 value_or(const std::vector<Value>& values, std::uint32_t vertex, double fallback) {
    glm::dvec4 value(fallback);
    for (int k = 0; k < Value::length() && !values.empty(); ++k) value[k] = values[vertex][k];
    return value;
}

const MorphTarget& target_or_none(const Piece& piece, std::size_t index) {
    static const MorphTarget none;
    return index < source_of(piece).targets.size() ? source_of(piece).targets[index] : none;
}

// From the space of the file's vertices to the world.
std::function<glm::dmat4(std::uint32_t)> vertex_matrices(const PosedScene& scene, const Piece& piece) {
    const auto joints =
        std::make_shared<std::vector<glm::dmat4>>(scene.pose().joint_matrices(piece.id.node, source_of(piece)));
    return [joints, &piece](std::uint32_t vertex) {
        if (joints->empty()) return piece.matrix;
        glm::dmat4 blend(0);
        for_each_weight(source_of(piece), vertex,
                        [&](std::size_t joint, double weight) { blend += (*joints)[joint] * weight; });
        return piece.matrix * blend;
    };
}

double distortion_of(const Piece& piece) {
    return piece.stretch.x > 0 ? piece.stretch.y / piece.stretch.x : 1;
}

double direction_rounding(const Piece& piece, double step) {
    return rounding_radius * step * distortion_of(piece);
}

// Blender keeps a normal as two angles from axes that it derives from the faces, and snaps both where a cosine is
// within 1e-4 of 1. A rounded mesh may have been through it, and no longer say so. At the tip of a fan of slivers the
// axes are poor too: of 25 models, the worst normal came back 2.5 degrees off. The result is in radians.
double editing_error(const Piece& before, const Piece& after) {
    constexpr double snap = 0.01415;
    const auto is_rounded = [](const Piece& piece) { return piece.steps->normal > 0 || piece.steps->position > 0; };
    if (before.steps->is_from_blender || after.steps->is_from_blender) return 4 * snap;
    return is_rounded(before) || is_rounded(after) ? 2 * snap : 0;
}

// Whether most of the stored tangents are roughly those that a renderer derives without them. Two methods of deriving
// them disagree at seams and slivers.
bool has_usual_tangents(const Mesh& mesh, int uv_set) {
    if (mesh.normals.empty() || mesh.topology != Topology::triangles) return true;
    Mesh derived = mesh;
    add_tangents(derived, uv_set);
    double area = 0, unusual = 0;
    for (std::size_t i = 0; i < mesh.index_count(); ++i) {
        const auto [a, b, c] = mesh.triangle(i / 3);
        const std::vector<glm::vec3>& points = mesh.positions;
        const double share =
            glm::length(glm::cross(glm::dvec3(points[b] - points[a]), glm::dvec3(points[c] - points[a])));
        const glm::vec4 own = mesh.tangents[mesh.vertex_at(i)], other = derived.tangents[derived.vertex_at(i)];
        area += share;
        // A distance of 0.75 between unit vectors is 45 degrees.
        if (own.w * other.w < 0 || glm::distance(glm::vec3(own), glm::vec3(other)) > 0.75F) unusual += share;
    }
    return unusual <= area / 10;
}

struct Interpolated {
    glm::dvec4 value{0};
    double uncertainty = 0;
};

Interpolated interpolate(const SurfacePoint& point, const auto& read) {
    Interpolated result;
    std::array<glm::dvec4, 3> values{};
    for (int k = 0; k < 3; ++k) {
        if (point.shares[k] == 0 && point.freedom == 0) continue;
        values[k] = read(point.element, point.element.vertices[k]);
        result.value += point.shares[k] * values[k];
    }
    for (int k = 0; k < 3 && point.freedom > 0; ++k)
        result.uncertainty =
            std::max(result.uncertainty, point.freedom * glm::distance(values[k], values[(k + 1) % 3]));
    return result;
}

glm::dvec4 unit_or_zero(glm::dvec3 vector, double w = 0) {
    const double length = glm::length(vector);
    return {length > 0 ? vector / length : vector, w};
}

}  // namespace

std::vector<std::pair<MaterialPtr, MaterialPtr>> material_pairs(const ScenePair& scenes, const Piece& before,
                                                                const Piece& after) {
    const auto in_variant = [](const PosedScene& scene, const Primitive& primitive, std::size_t shared) {
        const auto found = primitive.variant_materials.find(scene.side().variants[shared]);
        return found == primitive.variant_materials.end() ? primitive.material : found->second;
    };
    std::vector<std::pair<MaterialPtr, MaterialPtr>> pairs{{before.primitive->material, after.primitive->material}};
    for (std::size_t i = 0; i < scenes.before.side().variants.size(); ++i)
        pairs.emplace_back(in_variant(scenes.before, *before.primitive, i),
                           in_variant(scenes.after, *after.primitive, i));
    return pairs;
}

// `describe` takes a piece and whether it is the old one. It returns that side's reader and rounding.
void PiecePair::add_track(Aspect aspect, double noise, double unit, const auto& describe) {
    const std::pair<Reader, double> old = describe(before_, true), now = describe(after_, false);
    const bool is_direction =
        aspect == Aspect::normals || aspect == Aspect::tangents || aspect == Aspect::morph_shading;
    const double editing = is_direction ? editing_error(before_, after_) : 0;
    // Tangents are generated for equal normals together, so the least change that an editor makes can show.
    Allowance allowance{editing > 0 ? 0 : noise, old.second + now.second + editing, unit};
    if (is_direction) allowance.coarse = coarse::angle;
    tracks_.push_back({aspect, old.first, now.first, allowance});
}

PiecePair::PiecePair(const ScenePair& scenes, const Piece& before, const Piece& after)
    : scenes_(scenes), before_(before), after_(after) {
    bool is_lit = false;
    std::optional<int> tangents_from;
    std::vector<SharedMap> placements;
    std::set<int> used_sets;
    for (const auto& [old, now] : material_pairs(scenes, before, after)) {
        std::ranges::copy(scenes.materials.between(*old, *now), std::back_inserter(material_changes_));
        compare_thickness(*old, *now);
        is_lit = is_lit || old->lit() != nullptr;
        if (!tangents_from) tangents_from = required_attributes(*old).tangents_from;
        const auto is_alike = [](const Texture* a, const Texture* b) {
            return a->uv_set == b->uv_set && uv_matrix(*a) == uv_matrix(*b);
        };
        for (const SharedMap& map : shared_maps(*old, *now)) {
            used_sets.insert({map.before->uv_set, map.after->uv_set});
            reads_maps_alike_ = reads_maps_alike_ && is_alike(map.before, map.after);
            if (std::ranges::any_of(placements, [&](const SharedMap& other) {
                    return is_alike(map.before, other.before) && is_alike(map.after, other.after);
                }))
                continue;
            placements.push_back(map);
            add_coordinates(*map.before, *map.after);
        }
    }
    // Optimisers drop coordinates that no map reads, or scale them to fit integers.
    for (int set = 0; set < 2 && !before.steps->has_integer_uvs && !after.steps->has_integer_uvs; ++set)
        if (!used_sets.contains(set) && !before.mesh->uvs.at(set).empty() && !after.mesh->uvs.at(set).empty())
            add_coordinates({.uv_set = set}, {.uv_set = set});

    if (!before.mesh->colors.empty() || !after.mesh->colors.empty()) {
        const bool is_opaque =
            before.primitive->material->alpha_mode == AlphaMode::opaque && before.primitive->variant_materials.empty();
        add_track(Aspect::colors, 1e-4, tolerance_unit::level, [&](const Piece& piece, bool) {
            const Reader read = [&piece, is_opaque](const Element&, std::uint32_t vertex) {
                return value_or(piece.mesh->colors, vertex, 1) * glm::dvec4(1, 1, 1, is_opaque ? 0 : 1);
            };
            return std::pair(read, double(piece.steps->color));
        });
    }
    if (!scenes.is_at_rest) return;
    add_directions(is_lit, tangents_from);
    add_morph_targets();
}

// It is measured in the mesh's own space, which quantization scales.
void PiecePair::compare_thickness(const Material& before, const Material& after) {
    const auto thickness = [](const Material& material, const Piece& piece) {
        const Pbr* pbr = material.as<Pbr>();
        const bool lets_light_in = pbr != nullptr && pbr->transmission.value + pbr->diffuse_transmission.value > 0;
        return lets_light_in ? pbr->thickness.value * piece.stretch.y : 0;
    };
    const double old = thickness(before, before_), now = thickness(after, after_);
    if (scenes_.is_at_rest &&
        !scenes_.leniency.allows(std::abs(now - old), {1e-4 * old, 0, tolerance_unit::level * old}))
        material_changes_.push_back(
            fmt::format("material {}: thickness {:.4g} m, was {:.4g} m", before.name, now, old));
}

void PiecePair::add_coordinates(const Texture& before, const Texture& after) {
    const auto add = [&](const auto& values_of, double with_offset) {
        add_track(Aspect::coordinates, value_noise, tolerance_unit::share, [&](const Piece& piece, bool is_old) {
            const Texture& map = is_old ? before : after;
            const Reader read = [&values = values_of(piece).at(map.uv_set), matrix = uv_matrix(map),
                                 with_offset](const Element&, std::uint32_t vertex) {
                return glm::dvec4(matrix * glm::dvec3(glm::dvec2(value_or(values, vertex, 0)), with_offset), 0, 0);
            };
            return std::pair(read, glm::length(map.scale) * (piece.steps->uvs.at(map.uv_set) / 2 + 0x1p-23));
        });
        tracks_.back().allowance.coarse =
            coarse::share * std::max({1.0, glm::length(before.scale) * scenes_.before.side().uv_extent,
                                      glm::length(after.scale) * scenes_.after.side().uv_extent});
    };
    add(
        [](const Piece& piece) -> const auto& { return piece.mesh->uvs; }, 1);
    for (std::size_t i = 0; i < std::max(source_of(before_).targets.size(), source_of(after_).targets.size()); ++i)
        if (!target_or_none(before_, i).uvs.at(before.uv_set).empty() ||
            !target_or_none(after_, i).uvs.at(after.uv_set).empty())
            add(
                [i](const Piece& piece) -> const auto& { return target_or_none(piece, i).uvs; }, 0);
}

void PiecePair::add_directions(bool is_lit, std::optional<int> tangents_from) {
    const int with_normals = int(!before_.mesh->normals.empty()) + int(!after_.mesh->normals.empty());
    if (with_normals == 2 || (with_normals == 1 && is_lit && before_.mesh->topology == Topology::triangles)) {
        add_track(Aspect::normals, direction_noise, tolerance_unit::angle, [](const Piece& piece, bool) {
            const Reader read = [&piece, matrix = normal_matrix(piece.matrix)](const Element& element,
                                                                               std::uint32_t vertex) {
                return unit_or_zero(piece.mesh->normals.empty() ? element.area_vector()
                                                                : matrix * glm::dvec3(piece.mesh->normals[vertex]));
            };
            return std::pair(read, direction_rounding(piece, piece.steps->normal));
        });
        tracks_.back().has_flat_side = with_normals == 1;
    }
    if (!tangents_from || (before_.mesh->tangents.empty() && after_.mesh->tangents.empty())) return;
    if (before_.mesh->tangents.empty() || after_.mesh->tangents.empty()) {
        const bool is_old = after_.mesh->tangents.empty();
        const Mesh& mesh = source_of(is_old ? before_ : after_);
        const auto [usual, is_new] =
            (is_old ? scenes_.before : scenes_.after).side().has_usual_tangents.try_emplace({&mesh, *tangents_from});
        if (is_new) usual->second = has_usual_tangents(mesh, *tangents_from);
        if (!usual->second) scenes_.leniency.demand_pictures();
        return;
    }
    add_track(Aspect::tangents, direction_noise, tolerance_unit::angle, [](const Piece& piece, bool) {
        const Reader read = [&piece](const Element&, std::uint32_t vertex) {
            const glm::dvec4 tangent = piece.mesh->tangents[vertex];
            return unit_or_zero(glm::dmat3(piece.matrix) * glm::dvec3(tangent),
                                (tangent.w < 0) != piece.is_mirrored ? -1 : 1);
        };
        return std::pair(read, direction_rounding(piece, piece.steps->tangent));
    });
}

void PiecePair::add_morph_targets() {
    const std::size_t count = std::max(source_of(before_).targets.size(), source_of(after_).targets.size());
    if (count == 0) return;
    const std::array matrices{vertex_matrices(scenes_.after, after_), vertex_matrices(scenes_.before, before_)};
    const double size = scenes_.before.side().size;
    for (std::size_t i = 0; i < count; ++i) {
        const double noise = before_.noise + after_.noise;
        add_track(Aspect::morphs, noise, tolerance_unit::share * size, [&](const Piece& piece, bool is_old) {
            const Reader read = [&offsets = target_or_none(piece, i).positions,
                                 matrix = matrices.at(is_old)](const Element&, std::uint32_t vertex) {
                const glm::dvec4 offset = value_or(offsets, vertex, 0);
                return offset == glm::dvec4(0) ? offset : matrix(vertex) * offset;
            };
            return std::pair(read, rounding_radius * piece.stretch.y * piece.steps->target_position);
        });
        const MorphTarget &old = target_or_none(before_, i), &now = target_or_none(after_, i);
        if (!old.colors.empty() || !now.colors.empty())
            add_track(Aspect::colors, 1e-4, tolerance_unit::level, [&](const Piece& piece, bool) {
                const Reader read = [&offsets = target_or_none(piece, i).colors](const Element&, std::uint32_t vertex) {
                    return value_or(offsets, vertex, 0);
                };
                return std::pair(read, double(piece.steps->color));
            });
        if (before_.mesh->normals.empty() || after_.mesh->normals.empty() || old.normals.empty()) continue;
        add_track(Aspect::morph_shading, direction_noise, tolerance_unit::angle, [&](const Piece& piece, bool is_old) {
            const Reader read = [&piece, i, matrix = matrices.at(is_old)](const Element&, std::uint32_t vertex) {
                const glm::dvec3 offset = value_or(target_or_none(piece, i).normals, vertex, 0);
                const glm::dvec3 normal = glm::dvec3(source_of(piece).normals[vertex]) + offset;
                return unit_or_zero(normal_matrix(matrix(vertex)) * normal);
            };
            const double step = piece.steps->normal + piece.steps->target_normal;
            return std::pair(read, direction_rounding(piece, step));
        });
    }
}

void PiecePair::compare(const SurfacePoint& before, const SurfacePoint& after, Excesses& excesses) const {
    for (const Track& track : tracks_) {
        Interpolated old = interpolate(before, track.before), now = interpolate(after, track.after);
        Allowance allowance = track.allowance;
        allowance.noise += value_noise * glm::length(old.value) + old.uncertainty + now.uncertainty;
        if (track.aspect == Aspect::normals) {
            old.value = unit_or_zero(old.value);
            now.value = unit_or_zero(now.value);
        }
        if (track.has_flat_side) {
            const double width = std::max(std::min(before.element.width(), after.element.width()), 1e-300);
            allowance.noise += 4 * (before_.noise + after_.noise) / width;
            const double tilt = 4 * (before.element.rounding + after.element.rounding) / width;
            allowance.rounding += tilt;
            allowance.coarse += tilt;
        }
        const double difference = glm::distance(old.value, now.value);
        double& excess = excesses.at(std::size_t(track.aspect));
        if (!scenes_.leniency.allows(difference, allowance)) excess = std::max(excess, difference);
    }
    if (before_.skin != nullptr || after_.skin != nullptr) compare_weights(before, after, excesses);
}

void PiecePair::compare_weights(const SurfacePoint& before, const SurfacePoint& after, Excesses& excesses) const {
    thread_local std::vector<std::pair<std::size_t, double>> differences;
    differences.clear();
    const auto add = [](const PosedScene& scene, const SurfacePoint& point, double sign) {
        const Piece& piece = *point.element.piece;
        for (int k = 0; k < 3 && piece.skin != nullptr; ++k) {
            if (point.shares[k] == 0) continue;
            for_each_weight(source_of(piece), point.element.vertices[k], [&](std::size_t joint, double weight) {
                const std::size_t id = scene.side().joint_ids[piece.skin->joints[joint]];
                auto entry = std::ranges::find(differences, id, &std::pair<std::size_t, double>::first);
                if (entry == differences.end()) entry = differences.insert(entry, {id, 0});
                entry->second += sign * point.shares[k] * weight;
            });
        }
    };
    add(scenes_.before, before, 1);
    add(scenes_.after, after, -1);
    // To keep the sum at 1, one weight takes the rounding of all four.
    const Allowance allowance{weight_noise + before.freedom + after.freedom,
                              2.0 * (before_.steps->weight + after_.steps->weight), tolerance_unit::level};
    double& excess = excesses.at(std::size_t(Aspect::weights));
    for (const auto& [id, difference] : differences)
        if (!scenes_.leniency.allows(std::abs(difference), allowance)) excess = std::max(excess, std::abs(difference));
}

}  // namespace tintype
