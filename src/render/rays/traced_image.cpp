#include "render/rays/traced_image.hpp"

#include "base/profile.hpp"
#include "render/core/readback.hpp"
#include "render/rays/traced_frame.hpp"
#include "trace/bright_edges.hpp"

namespace tintype {
namespace {

trace::Backdrop backdrop_of(const Scene& scene, const SceneLighting& lighting) {
    trace::Backdrop backdrop{.shows_in_mirrors = !scene.trace && !scene.background.type, .color = lighting.backdrop()};
    if (scene.background.as<EnvironmentBackground>() != nullptr) return backdrop;
    backdrop.through_sheets = trace::Backdrop::always;
    backdrop.through_solids = {0, 1e-6F};
    // In bright-field lighting the backdrop is little wider than the view, and black cards flank it. A sheet bends no
    // ray, but it stands for a wall of glass, which does so where it is seen edge on. See BRIGHT_FIELD in pbr.glsl.
    if (scene.has_bright_field()) {
        backdrop.through_sheets = {0.1F, 0.52F};
        backdrop.through_solids = {0.3F, 0.8F};
        backdrop.surroundings = 0.25F;
    }
    // A bent ray does not reach the pixel behind it, so alpha cannot stand for what it shows.
    if (scene.trace && scene.background.as<TransparentBackground>() != nullptr)
        backdrop.through_solids = trace::Backdrop::never;
    return backdrop;
}

// The light that the first tone curve takes for white. Without one, light is averaged as it is.
std::optional<float> tone_mapped_white(const Scene& scene) {
    for (const Effect& effect : scene.effects)
        if (const auto* tonemap = std::get_if<Tonemap>(&effect.type)) return float(std::exp2(-tonemap->exposure));
    return std::nullopt;
}

}  // namespace

std::unique_ptr<trace::LitShapes> make_ray_scene(const LightingResources& resources, const RenderScene& render_scene,
                                                 const SceneLighting& lighting, int index, int times) {
    const ProfileScope scope("prepare the scene for rays");
    const Scene& scene = render_scene.scene();
    return shapes_for_rays(resources, render_scene,
                           {scene.trace ? trace::Transport::all : trace::Transport::environment,
                            render_scene.snapshot.lights,
                            lighting.settings().environment,
                            {.bounces = scene.trace.value_or(TraceSettings{}).bounces,
                             .photons = photons_for(1.0 * scene.image.width * scene.image.height) / times,
                             .seed = std::uint32_t(scene.seed) + 7919 * index,
                             .fog = scene.fog,
                             .backdrop = backdrop_of(scene, lighting),
                             .lasts = times == 1},
                            render_scene.globals.lod_eye});
}

trace::FilmSettings TracedImage::film_settings(const RenderScene& render_scene, const View& view) const {
    const Scene& scene = render_scene.scene();
    const TraceSettings settings = scene.trace.value_or(TraceSettings{});
    trace::FilmSettings film{.size = view.size,
                             .corner = view.corner,
                             .samples = samples_,
                             .paths = settings.paths,
                             .denoises = settings.denoise,
                             .white = tone_mapped_white(scene).value_or(1),
                             .seed = std::uint32_t(scene.seed) + (samples_ == 1 ? 7919 * view.sample.index : 0),
                             .keep_alive = [this] { gpu_.keep_alive(); }};
    // In a large image each feature has more pixels, which the denoiser averages.
    const glm::vec2 whole = view.whole_size.value_or(view.size);
    film.effort = std::max(film.effort, float(render_scene.samples) / 2) *
                  std::clamp(std::pow(1.6e5F / (whole.x * whole.y), 2.0F / 3), 0.3F, 1.0F);
    return film;
}

// Each tile learns from the same picture of the whole image, so that their light agrees.
void TracedImage::learn(const RenderScene& render_scene, const SceneLighting& lighting, const trace::LitShapes& rays,
                        const View& view, FrameOptions options) {
    const glm::ivec2 whole = view.whole_size.value_or(view.size);
    const double pixels = 1.0 * whole.x * whole.y / (rays.settings.lasts ? 1 : samples_);
    const trace::Lesson lesson = trace::plan_lesson(whole, pixels, film_settings(render_scene, view));
    ViewSettings settings = view;
    settings.viewpoint = view.viewpoint.cropped(glm::dvec2(-view.corner) / glm::dvec2(view.size),
                                                glm::dvec2(whole - view.corner) / glm::dvec2(view.size));
    settings.size = lesson.size;
    settings.corner = {0, 0};
    settings.whole_size.reset();
    const View small(settings, render_scene.globals);
    options.depth = {};
    const DrawnSample drawn = draw_traced_view(gpu_, render_scene, lighting, small, options);
    const ProfileScope scope("trace the light");
    film_->learn(lesson.size, lesson.paths, fragments_of(drawn, small, render_scene, rays.scene), rays);
}

void TracedImage::add(const RenderScene& render_scene, const SceneLighting& lighting, const trace::LitShapes& rays,
                      const View& view, const FrameOptions& options) {
    const bool is_first = !film_;
    if (is_first) {
        film_ = trace::Film::make(film_settings(render_scene, view));
        if (samples_ > 1) white_ = tone_mapped_white(render_scene.scene());
    }
    if ((is_first || !rays.settings.lasts) && rays.settings.bounces > 0)
        learn(render_scene, lighting, rays, view, options);
    DrawnSample drawn = draw_traced_view(gpu_, render_scene, lighting, view, options);
    const int top = view.whole_size.value_or(view.size).y - 1 - view.corner.y;
    for (int y = 0; y < view.size.y; ++y)
        make_finite({drawn.color.row(y), std::size_t(view.size.x)}, {view.corner.x, top - y}, result_);
    const ProfileScope scope("trace the light");
    film_->add(&drawn.color, fragments_of(drawn, view, render_scene, rays.scene), rays);
}

ImageF TracedImage::develop() const {
    const ProfileScope scope("denoise");
    ImageF image = film_->develop();
    clamp_colors(image);
    if (white_) image = trace::smooth_bright_edges(image, *white_);
    return image;
}

}  // namespace tintype
