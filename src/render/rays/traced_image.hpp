#pragma once

#include "render/core/rendering.hpp"
#include "render/passes/frame.hpp"
#include "render/rays/ray_scene.hpp"
#include "trace/film.hpp"

namespace tintype {

// Prepares a scene for rays. With a shutter, each of `times` samples has its own, and `index` counts them.
std::unique_ptr<trace::LitShapes> make_ray_scene(const LightingResources& resources, const RenderScene& render_scene,
                                                 const SceneLighting& lighting, int index = 0, int times = 1);

// Sums the samples of one view, as an Accumulator does, and traces their light.
class TracedImage {
public:
    // Samples that are not finite are counted in `result`.
    TracedImage(RenderContext& gpu, int samples, Rendering& result) : gpu_(gpu), samples_(samples), result_(result) {}

    void add(const RenderScene& render_scene, const SceneLighting& lighting, const trace::LitShapes& rays,
             const View& view, const FrameOptions& options = {});

    // The mean, premultiplied. Rows run from the bottom.
    ImageF develop() const;

private:
    trace::FilmSettings film_settings(const RenderScene& render_scene, const View& view) const;
    void learn(const RenderScene& render_scene, const SceneLighting& lighting, const trace::LitShapes& rays,
               const View& view, FrameOptions options);

    RenderContext& gpu_;
    int samples_;
    Rendering& result_;
    std::unique_ptr<trace::Film> film_;
    std::optional<float> white_;
};

}  // namespace tintype
