#include "render/renderer.hpp"

#include "base/sampling.hpp"
#include "image/convert.hpp"
#include "render/accumulate.hpp"
#include "render/data_images.hpp"
#include "render/effects/chain.hpp"
#include "render/frame.hpp"
#include "render/tiles.hpp"
#include "world/blank_reasons.hpp"

namespace tintype {
namespace {

// One job's way from a world to finished images, a tile at a time.
class Exposure {
public:
    Exposure(World& world, Workshop& workshop, const RenderRequest& request)
        : scene_(world.scene()), workshop_(workshop), request_(request), backdrop_(scene_.background, workshop),
          viewpoint_(world.viewpoint()), stage_(world.pose(), viewpoint_.position(), workshop),
          whole_(stage_.view_settings(viewpoint_, scene_.image.size())) {}

    Rendering develop(int tile_side) {
        const glm::ivec2 size = scene_.image.size();
        if (request_.encoded) result_.encoded = {size.x, size.y};
        if (request_.linear) result_.linear = {size.x, size.y};
        if (request_.data) result_.data = {{size.x, size.y}, {size.x, size.y}, {size.x, size.y}};

        constexpr int stroke_margin = 34;  // A wide point or line is lost with its middle.
        const std::vector<Tile> tiles = split_into_tiles(size, stroke_margin, tile_side);
        steps_ = double(tiles.size()) * scene_.image.samples;
        for (const Tile& tile : tiles) {
            if (request_.data) keep_data(tile);
            if (!request_.encoded && !request_.linear) continue;
            Picture picture{mean_of_samples(tile.drawn), tile.drawn, size, scene_.image.encoding};
            note_what_shows(picture.pixels);
            apply_effects(scene_, backdrop_, picture);
            keep_picture(picture, tile);
        }
        return std::move(result_);
    }

private:
    View view_of(Rect region, Sample sample) const {
        const glm::dvec2 size = scene_.image.size();
        const glm::dvec2 low(region.x, size.y - region.y - region.height);
        ViewSettings settings = whole_;
        settings.size = {region.width, region.height};
        settings.viewpoint = viewpoint_.cropped(low / size, (low + glm::dvec2(settings.size)) / size);
        settings.sample = sample;
        return {settings, stage_.origin};
    }

    ImageF mean_of_samples(Rect region) {
        const int count = scene_.image.samples;
        const std::vector<glm::dvec2> offsets = pixel_sample_offsets(count, scene_.seed);
        Accumulator accumulator(region, count, result_);
        for (int i = 0; i < count; ++i) {
            accumulator.add(workshop_.device(),
                            render_view(workshop_, stage_, view_of(region, {i, count, offsets[i]})));
            request_.progress(++steps_done_ / steps_);
        }
        return accumulator.take_mean();
    }

    void note_what_shows(const ImageF& pixels) {
        for (std::size_t i = 0; i < pixels.count() && !result_.shows_light; ++i) {
            const glm::vec4 pixel =
                pixels.data()[(i + pixels.count() / 2) % pixels.count()];  // The middle tells soonest.
            result_.shows_a_surface = result_.shows_a_surface || pixel.a > 0;
            result_.shows_light = glm::vec3(pixel) != glm::vec3(0);
        }
    }

    void keep_data(const Tile& tile) {
        const DataImages data = render_data_images(workshop_, stage_, view_of(tile.drawn, {}));
        copy_kept(data.depth, tile, result_.data.depth);
        copy_kept(data.normal, tile, result_.data.normal);
        copy_kept(data.part, tile, result_.data.part);
    }

    void keep_picture(const Picture& picture, const Tile& tile) {
        if (request_.linear) copy_kept(picture.pixels, tile, result_.linear);
        if (!request_.encoded) return;
        parallel_for(tile.kept.height, 64, [&](int begin, int end) {
            for (glm::ivec2 at(tile.kept.x, tile.kept.y + begin); at.y < tile.kept.y + end; ++at.y) {
                const glm::vec4* from = &picture.pixels.at(at.x - tile.drawn.x, at.y - tile.drawn.y);
                glm::u8vec4* to = &result_.encoded.at(at.x, at.y);
                if (scene_.image.dither)
                    encode_row_dithered(from, to, tile.kept.width, picture.encoding, at);
                else
                    encode_row(from, to, tile.kept.width, picture.encoding);
            }
        });
    }

    const Scene& scene_;
    Workshop& workshop_;
    const RenderRequest& request_;
    Backdrop backdrop_;
    Viewpoint viewpoint_;
    Stage stage_;
    ViewSettings whole_;
    Rendering result_;
    double steps_ = 1;
    double steps_done_ = 0;
};

}  // namespace

Renderer::Renderer(RendererOptions options)
    : options_(std::move(options)), stores_(std::make_unique<Stores>(options_.device)) {}

Renderer::~Renderer() = default;

Rendering Renderer::render(World& world, const RenderRequest& request) {
    Workshop workshop(*stores_, world.inputs(), world.scene().image);
    prefetch_images(world.pose(), workshop);
    Rendering rendering = Exposure(world, workshop, request).develop(options_.tile_side);

    Diagnostics& warnings = rendering.warnings;
    for (const Diagnostics* more : {&workshop.device().context().warnings(), &world.warnings()})
        warnings.insert(warnings.end(), more->begin(), more->end());
    if (request.encoded || request.linear)
        if (auto reason = blank_reason(world, rendering.shows_a_surface, rendering.shows_light))
            warnings.push_back(*reason);
    return rendering;
}

Diagnostics Renderer::check(World& world) {
    Workshop workshop(*stores_, world.inputs(), world.scene().image);
    const Backdrop backdrop(world.scene().background, workshop);
    prefetch_images(world.pose(), workshop, true);
    backdrop.check();
    Diagnostics warnings = world.warnings();
    if (auto reason = blank_reason(world, true, true)) warnings.push_back(*reason);
    return warnings;
}

const gl::DeviceInfo& Renderer::device_info() {
    return stores_->device().context().info();
}

}  // namespace tintype
