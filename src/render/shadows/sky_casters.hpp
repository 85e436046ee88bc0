#pragma once

#include "render/core/mesh_cache.hpp"
#include "render/core/render_scene.hpp"

namespace tintype {

// The casters of a stage as the sky's many small maps draw them: with no more triangles than those can show.
class SkyCasters {
public:
    // Surfaces may move by `tolerance` metres.
    SkyCasters(MeshCache& meshes, const RenderScene& render_scene, double tolerance);

    double index_count() const;

    // The target gets their depth, and their colour where alpha is not 0.
    void draw(RenderContext& gpu, const View& view, const gl::Target& target, const Drawable* left_out) const;

private:
    struct Caster {
        const Drawable* drawable;
        GeometryPtr proxy;
    };

    std::vector<Caster> casters_;
};

}  // namespace tintype
