#include "render/film/image_renderer.hpp"

#include "base/limits.hpp"
#include "image/color.hpp"
#include "image/convert.hpp"
#include "render/core/tiles.hpp"
#include "render/debug/expected_values.hpp"
#include "render/effects/chain.hpp"
#include "render/effects/color_effects.hpp"
#include "render/film/ground_shadow.hpp"
#include "render/film/motion_vectors.hpp"
#include "render/film/panorama.hpp"
#include "render/film/sample_loop.hpp"
#include "render/passes/aov_pass.hpp"
#include "render/passes/frame.hpp"
#include "trace/denoiser.hpp"
#include "world/framing.hpp"

namespace tintype {
namespace {

struct Eye {
    SubView sub_view;
    glm::ivec2 corner{0};       // Its offset in the whole image.
    glm::bvec4 channels{true};  // The channels that it fills.
};

std::vector<Eye> eyes_of(const Scene& scene, glm::ivec2 whole) {
    const std::optional<Stereo>& stereo = scene.camera.stereo;
    if (!stereo || whole != scene.image.size()) return {{{whole, [](const Viewpoint& camera) { return camera; }}}};
    const auto aim = [&stereo](double side) {
        return [&stereo, side](const Viewpoint& camera) {
            return camera.shifted({side * stereo->separation.value_or(camera.focus_distance / 30) / 2, 0});
        };
    };
    const glm::ivec2 first = eye_size(scene);
    if (stereo->layout == StereoLayout::anaglyph)
        return {{{whole, aim(1)}}, {{whole, aim(-1)}, {0, 0}, {true, false, false, false}}};
    const glm::ivec2 corner =
        stereo->layout == StereoLayout::side_by_side ? glm::ivec2(first.x, 0) : glm::ivec2(0, first.y);
    return {{{first, aim(-1)}}, {{whole - corner, aim(1)}, corner}};
}

class ImageRenderer {
public:
    ImageRenderer(World& world, const ImageResources& resources, const RenderRequest& request)
        : world_(world), scene_(world.scene()), size_(resources.builder.image().size()), resources_(resources),
          gpu_(resources.lighting.gpu), request_(request),
          passes_(world.scene().has_pipeline() ? std::make_unique<ScenePasses>(world, resources, result_) : nullptr),
          sample_loop_(world, world.snapshot(), world.viewpoint(), resources.builder, resources.lighting, result_) {
        gpu_.keep_alive = [this] { request_.progress(steps_done_ / steps_); };
        if (passes_ && request.is_test)
            result_.unmet_values = unmet_values(scene_.test, sample_loop_.render_scene().outputs);
        if (request.data && world.snapshot().instances.empty())
            result_.warnings.push_back({.where = {scene_.location.origin.of_value().file},
                                        .message = "the data images are empty, because they show only objects",
                                        .hint = "leave out --aov",
                                        .severity = Severity::warning});
        if (request.encoded) result_.encoded = {size_.x, size_.y};
        if (request.linear) result_.linear = {size_.x, size_.y};
    }

    Rendering render(int tile_side) {
        if (request_.shown_objects) {
            render_shown_objects();
            return std::move(result_);
        }
        if (scene_.camera.is_panorama()) {
            render_panorama();
            return std::move(result_);
        }
        constexpr int line_margin = 34;  // A wide point or line is clipped whole once its centre leaves the tile.
        const bool has_refraction = sample_loop_.render_scene().any(&Drawable::refracts);
        const bool is_traced = traced_light(sample_loop_.render_scene()) != Traced::nothing;
        const int margin = reach_of_effects(scene_, size_.y) +
                           (is_traced ? trace::denoiser_reach : line_margin + (has_refraction ? size_.y / 8 : 0));
        if (tile_side == 0 && is_traced) tile_side = traced_tile_side(eye_size(scene_));
        const Rect all{0, 0, size_.x, size_.y};
        std::vector<std::pair<const Eye*, Tile>> tiles;
        const std::vector<Eye> eyes = eyes_of(scene_, size_);
        for (const Eye& eye : eyes)
            for (const Tile& tile : is_drawn_by_passes() ? std::vector<Tile>{{all, all}}
                                                         : split_into_tiles(eye.sub_view.size, margin, tile_side))
                tiles.emplace_back(&eye, tile);
        steps_ = double(tiles.size()) * resources_.builder.image().samples;
        for (const auto& entry : tiles) {
            const Eye& eye = *entry.first;
            const Tile& tile = entry.second;
            check_size({tile.drawn.width, tile.drawn.height}, "the effects reach too far for an image of this size");
            if (Inspector* inspector = request_.inspector) {
                inspector->eye = {eye.corner.x, eye.corner.y, eye.sub_view.size.x, eye.sub_view.size.y};
                inspector->pass.feeds_later_shaders = has_user_effects(scene_.effects);
            }
            const auto data = [&] { return aovs(eye.sub_view, tile.drawn); };
            if (request_.data && eye.channels.a)
                store_aovs(aovs(eye.sub_view, tile.drawn, request_.optional_data), tile, eye);
            if (wants_picture())
                post_process(is_drawn_by_passes() ? picture_of_passes()
                                                  : picture_of(integrate(eye.sub_view, tile.drawn), tile, eye),
                             tile, eye, {data, [&](double shutter) {
                                             return render_motion_vectors(gpu_, resources_.builder, world_,
                                                                          eye.sub_view, tile.drawn, shutter);
                                         }});
        }
        if (tiles.size() == eyes.size()) warn_about_catchers(centre_view(eyes[0].sub_view, tiles[0].second.drawn));
        return std::move(result_);
    }

private:
    bool wants_picture() const { return request_.encoded || request_.linear; }

    bool is_drawn_by_passes() const { return passes_ && passes_->draws_image(); }

    // A catcher is invisible, but it hides what lies behind it, as the floor in a photograph would.
    void warn_about_catchers(const View& view) {
        const auto is_flat = [](const auto& image) {
            return std::ranges::adjacent_find(image.pixels(), std::not_equal_to()) == image.pixels().end();
        };
        const bool may_be_blank =
            is_drawn_by_passes() ? is_flat(result_.encoded) && is_flat(result_.linear) : !result_.shows_light;
        if (!wants_picture() || !may_be_blank || gpu_.device().is_dry_run || request_.inspector != nullptr ||
            !is_hidden_by_catchers(gpu_, sample_loop_.render_scene(), view))
            return;
        result_.warnings.push_back({.where = {scene_.location.origin.of_value().file},
                                    .message = "nothing is visible: a shadow catcher hides every object",
                                    .hint = R"(look from its other side, or give its material "double_sided": false)",
                                    .severity = Severity::serious_warning});
    }

    void check_size(glm::ivec2 size, const char* message) const {
        if (std::max(size.x, size.y) > limits::texture_side || std::int64_t{size.x} * size.y > limits::drawn_pixels)
            throw bad_input(scene_.location.error(message, "see docs/limits.md"));
    }

    View centre_view(const SubView& sub_view, Rect region) const {
        return tile_view(sample_loop_.render_scene(), sub_view.aim(world_.viewpoint()), sub_view, region);
    }

    Aovs aovs(const SubView& sub_view, Rect region, OptionalAovs optional = {}) const {
        return render_aovs(gpu_, sample_loop_.render_scene(), centre_view(sub_view, region), optional);
    }

    ImageF integrate(const SubView& sub_view, Rect region) {
        return sample_loop_.integrate(sub_view, region,
                                      [&](double done) { request_.progress((steps_done_ += done) / steps_); });
    }

    void render_shown_objects() {
        auto& [instances, snapshot] = result_.parts;
        snapshot = passes_->shown_snapshot();
        if (snapshot.instances.empty()) return;
        const View view = centre_view(eyes_of(scene_, size_)[0].sub_view, {0, 0, size_.x, size_.y});
        instances = render_aovs(gpu_, *resources_.builder.build(snapshot, world_.viewpoint(), size_.y), view).instance;
    }

    void render_panorama() {
        check_size(size_, "a panorama cannot be drawn in tiles, so it cannot be this large");
        const std::vector<SubView> sub_views = panorama_faces(size_);
        const Rect face{0, 0, sub_views[0].size.x, sub_views[0].size.y}, all{0, 0, size_.x, size_.y};
        const Eye eye = eyes_of(scene_, size_)[0];
        const auto stitched = [&](const auto& draw) {
            std::vector<decltype(draw(sub_views[0]))> faces;
            std::ranges::transform(sub_views, std::back_inserter(faces), draw);
            return stitch_panorama(faces, size_);
        };
        const auto data = [&] {
            return stitched([&](const SubView& sub_view) { return aovs(sub_view, face, request_.optional_data); });
        };
        steps_ = double(sub_views.size()) * resources_.builder.image().samples;
        if (request_.data) result_.data = data();
        if (wants_picture())
            post_process(picture_of(stitched([&](const SubView& sub_view) { return integrate(sub_view, face); }),
                                    {all, all}, eye),
                         {all, all}, eye, {data, {}});
    }

    Picture picture_of(ImageF mean, const Tile& tile, const Eye& eye) {
        record_visibility(mean);
        if (request_.inspector != nullptr) request_.inspector->end_run();
        return {std::move(mean), tile.drawn, eye.sub_view.size, scene_.image.encoding};
    }

    Picture picture_of_passes() {
        result_.is_drawn_by_passes = true;
        auto [values, color_space] =
            passes_->image([&](int done) { request_.progress((steps_done_ += done) / steps_); });
        Picture picture{{}, {0, 0, size_.x, size_.y}, size_, scene_.image.encoding};
        // For effects, an image on an opaque background is opaque, as it is in a window.
        take_shader_values(picture, std::move(values), color_space,
                           scene_.effects.empty() || scene_.background.as<TransparentBackground>() != nullptr);
        return picture;
    }

    void post_process(Picture picture, const Tile& tile, const Eye& eye, EffectContext::Sources sources) {
        const RenderScene& render_scene = sample_loop_.render_scene();
        const View view = centre_view(eye.sub_view, tile.drawn);
        if (scene_.ground && !gpu_.device().is_dry_run) {
            if (!ground_) ground_.emplace(gpu_, render_scene, world_.ground_height());
            ground_->put_behind(picture, view, sources.aovs);
        }
        sources.sequence_key = [this] { return world_.sequence_key(); };
        EffectContext context(resources_.builder.resources_of(scene_, render_scene.outputs), resources_.checkpoints,
                              render_scene.snapshot, view, std::move(sources), result_);
        apply_effects(scene_, resources_.backdrop, picture, context);
        store_picture(picture, tile, eye);
        if (is_drawn_by_passes() && scene_.effects.empty()) store_as_written(*picture.written);
    }

    // Premultiplying loses the colour where alpha is 0, so a pass's values are stored again without it.
    void store_as_written(const ShaderValues& written) {
        const bool is_display = written.color_space == ColorSpace::display;
        if (request_.linear && !is_display) result_.linear = written.values.clone();
        if (!request_.encoded) return;
        const Encoding encoding = is_display ? Encoding::none : scene_.image.encoding;
        parallel_for(size_.y, 64, [&](int begin, int end) {
            std::vector<glm::vec4> opaque(size_.x);
            for (int y = begin; y < end; ++y) {
                const glm::vec4* row = written.values.row(y);
                for (int x = 0; x < size_.x; ++x)
                    opaque[x] = {glm::vec3(row[x]) + (is_display ? half_rounds_up : 0), 1};
                scene_.image.dither
                    ? encode_row_dithered(opaque.data(), result_.encoded.row(y), size_.x, encoding, {0, y})
                    : encode_row(opaque.data(), result_.encoded.row(y), size_.x, encoding);
                for (int x = 0; x < size_.x; ++x) result_.encoded.at(x, y).a = to_unorm8(row[x].a + half_rounds_up);
            }
        });
    }

    void record_visibility(const ImageF& pixels) {
        for (std::size_t i = 0;
             i < pixels.count() && !result_.shows_light && !sample_loop_.render_scene().drawables.empty(); ++i) {
            const glm::vec4 pixel =
                pixels.data()[(i + pixels.count() / 2) % pixels.count()];  // Objects are most likely in the middle.
            result_.shows_light = glm::vec3(pixel) != glm::vec3(0);
            result_.shows_a_surface = result_.shows_a_surface || pixel != glm::vec4(0);
        }
    }

    void store_aovs(const Aovs& data, const Tile& tile, const Eye& eye) {
        data.for_each_layer([&](auto layer) {
            if ((result_.data.*layer).count() == 0) result_.data.*layer = {size_.x, size_.y};
            copy_kept(data.*layer, tile, result_.data.*layer, eye.corner);
        });
    }

    // An anaglyph's second eye writes its channel into the first eye's image.
    template <class Pixel>
    static void merge_row(const Pixel* from, Pixel* to, int count, glm::bvec4 channels) {
        for (int x = 0; x < count; ++x)
            to[x] = {glm::vec<3, typename Pixel::value_type>(glm::mix(to[x], from[x], channels)),
                     std::max(to[x].a, from[x].a)};
    }

    void store_picture(const Picture& picture, const Tile& tile, const Eye& eye) {
        const int width = tile.kept.width;
        const bool is_whole = eye.channels.a;
        parallel_for(tile.kept.height, 64, [&](int begin, int end) {
            std::vector<glm::u8vec4> partial(is_whole ? 0 : width);
            for (glm::ivec2 at(tile.kept.x, tile.kept.y + begin); at.y < tile.kept.y + end; ++at.y) {
                const glm::vec4* from = &picture.pixels.at(at.x - tile.drawn.x, at.y - tile.drawn.y);
                const glm::ivec2 to = at + eye.corner;
                if (request_.linear && is_whole) std::copy_n(from, width, &result_.linear.at(to.x, to.y));
                if (request_.linear && !is_whole) merge_row(from, &result_.linear.at(to.x, to.y), width, eye.channels);
                if (!request_.encoded) continue;
                glm::u8vec4* encoded = is_whole ? &result_.encoded.at(to.x, to.y) : partial.data();
                scene_.image.dither ? encode_row_dithered(from, encoded, width, picture.encoding, at)
                                    : encode_row(from, encoded, width, picture.encoding);
                if (!is_whole) merge_row(encoded, &result_.encoded.at(to.x, to.y), width, eye.channels);
            }
        });
    }

    World& world_;
    const Scene& scene_;
    glm::ivec2 size_;
    ImageResources resources_;
    RenderContext& gpu_;
    const RenderRequest& request_;
    Rendering result_;
    std::unique_ptr<ScenePasses> passes_;
    SampleLoop sample_loop_;
    std::optional<GroundShadow> ground_;
    double steps_ = 1;
    double steps_done_ = 0;
};

}  // namespace

Rendering render_image(World& world, const ImageResources& resources, const RenderRequest& request, int tile_side) {
    resources.lighting.gpu.keep_alive = [&request] { request.progress(0); };
    const Scene& scene = world.scene();
    UserShaderState& state = resources.builder.user_shaders();
    state.inspector = request.inspector;
    state.observer = request.observer;
    state.checks_positions = request.is_test && !scene.test.allow_nan_positions;
    if (request.inspector != nullptr) {
        request.inspector->eye = {0, 0, scene.image.width, scene.image.height};
        request.inspector->pass.feeds_later_shaders = has_user_effects(scene.effects);
    }
    Rendering rendering = ImageRenderer(world, resources, request).render(tile_side);
    rendering.has_non_finite_position = resources.lighting.gpu.has_non_finite_position();
    return rendering;
}

}  // namespace tintype
