#pragma once

#include "regress/models/element.hpp"
#include "regress/models/material_changes.hpp"

namespace tintype {

// What can differ where two surfaces lie together.
enum class Aspect { facing, normals, tangents, coordinates, colors, weights, morphs, morph_shading };
constexpr std::size_t aspect_count = 8;

// For each aspect, the largest difference that is not allowed, or 0.
using Excesses = std::array<double, aspect_count>;

struct SurfacePoint {
    const Element& element;
    glm::dvec3 shares;   // Barycentric.
    double freedom = 0;  // How far they may be off, if the point was found by its position.
};

struct ScenePair {
    const PosedScene& before;
    const PosedScene& after;
    MaterialChanges& materials;
    Leniency& leniency;
    bool is_at_rest = true;
};

// The materials of two pieces in the default look, and then in each variant.
std::vector<std::pair<MaterialPtr, MaterialPtr>> material_pairs(const ScenePair& scenes, const Piece& before,
                                                                const Piece& after);

// Compares the materials and the vertex attributes of an old piece with those of a new one.
class PiecePair {
public:
    PiecePair(const ScenePair& scenes, const Piece& before, const Piece& after);

    const std::vector<std::string>& material_changes() const { return material_changes_; }

    // Whether equal vertices mean equal attributes.
    bool reads_maps_alike() const { return reads_maps_alike_; }

    void compare(const SurfacePoint& before, const SurfacePoint& after, Excesses& excesses) const;

private:
    using Reader = std::function<glm::dvec4(const Element&, std::uint32_t vertex)>;

    // One attribute, in terms that do not depend on how either file stores it.
    struct Track {
        Aspect aspect;
        Reader before, after;
        Allowance allowance;
        bool has_flat_side = false;  // Its normals come from the triangles, and so are as exact as their corners.
    };

    void add_track(Aspect aspect, double noise, double unit, const auto& describe);
    void add_coordinates(const Texture& before, const Texture& after);
    void add_directions(bool is_lit, std::optional<int> tangents_from);
    void add_morph_targets();
    void compare_thickness(const Material& before, const Material& after);
    void compare_weights(const SurfacePoint& before, const SurfacePoint& after, Excesses& excesses) const;

    const ScenePair& scenes_;
    const Piece& before_;
    const Piece& after_;
    std::vector<std::string> material_changes_;
    std::vector<Track> tracks_;
    bool reads_maps_alike_ = true;
};

}  // namespace tintype
