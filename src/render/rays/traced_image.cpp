#include "render/rays/traced_image.hpp"

#include "base/profile.hpp"
#include "render/core/readback.hpp"
#include "render/rays/traced_frame.hpp"

namespace tintype {

std::unique_ptr<RayScene> make_ray_scene(const LightingResources& resources, const RenderScene& render_scene,
                                         const SceneLighting& lighting, int index, int times) {
    const ProfileScope scope("prepare the scene for rays");
    const Scene& scene = render_scene.scene();
    const bool has_backdrop = scene.background.as<EnvironmentBackground>() == nullptr;
    // A bent ray does not reach the pixel behind it, so alpha cannot stand for what it shows.
    const bool is_cut_out = scene.trace && scene.background.as<TransparentBackground>() != nullptr;
    return std::make_unique<RayScene>(
        resources, render_scene,
        RaySettings{scene.trace ? trace::Transport::all : trace::Transport::environment,
                    render_scene.snapshot.lights,
                    lighting.settings().environment,
                    {.bounces = scene.trace.value_or(TraceSettings{}).bounces,
                     .photons = photons_for(1.0 * scene.image.width * scene.image.height) / times,
                     .seed = std::uint32_t(scene.seed) + 7919 * index,
                     .fog = scene.fog,
                     .background_shows_through_sheets = has_backdrop,
                     .background_shows_through_solids = has_backdrop && !is_cut_out,
                     .background_shows_in_mirrors = !scene.trace && !scene.background.type,
                     .has_bright_field = scene.has_bright_field()}});
}

void TracedImage::add(const RenderScene& render_scene, const SceneLighting& lighting, const RayScene& rays,
                      const View& view, const FrameOptions& options) {
    DrawnSample drawn = draw_traced_view(gpu_, render_scene, lighting, view, options);
    const int top = view.whole_size.value_or(view.size).y - 1 - view.corner.y;
    for (int y = 0; y < view.size.y; ++y)
        make_finite({drawn.color.row(y), std::size_t(view.size.x)}, {view.corner.x, top - y}, result_);
    const ProfileScope scope("trace the light");
    if (!film_) {
        const Scene& scene = render_scene.scene();
        const TraceSettings settings = scene.trace.value_or(TraceSettings{});
        trace::FilmSettings film{.size = view.size,
                                 .corner = view.corner,
                                 .samples = samples_,
                                 .paths = settings.paths,
                                 .denoises = settings.denoise,
                                 .seed = std::uint32_t(scene.seed) + 7919 * view.sample.index,
                                 .backdrop = lighting.backdrop(),
                                 .keep_alive = [this] { gpu_.keep_alive(); }};
        film.effort = std::max(film.effort, render_scene.samples / 4);
        film_.emplace(std::move(film));
    }
    film_->add(drawn.color, fragments_of(drawn, view, render_scene, rays.scene), rays.integrator);
}

ImageF TracedImage::develop() const {
    const ProfileScope scope("denoise");
    ImageF image = film_->develop();
    clamp_colors(image);
    return image;
}

}  // namespace tintype
