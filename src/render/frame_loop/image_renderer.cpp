#include "render/frame_loop/image_renderer.hpp"

#include "base/vectors.hpp"
#include "image/color.hpp"
#include "image/convert.hpp"
#include "render/core/tiles.hpp"
#include "render/debug/expected_values.hpp"
#include "render/effects/chain.hpp"
#include "render/frame_loop/motion_vectors.hpp"
#include "render/frame_loop/panorama.hpp"
#include "render/frame_loop/sample_loop.hpp"
#include "render/passes/aov_pass.hpp"
#include "render/passes/frame.hpp"

namespace tintype {
namespace {

class ImageRenderer {
public:
    ImageRenderer(World& world, const DrawResources& resources, const Backdrop& backdrop, const RenderRequest& request)
        : world_(world), scene_(world.scene()), size_(scene_.image.size()), resources_(resources), gpu_(resources.gpu),
          backdrop_(backdrop), request_(request), result_(resources.result) {
        gpu_.keep_alive = [this] { request_.progress(done_); };
        if (request.data && world.snapshot().instances.empty())
            result_.warnings.push_back(warning_at(scene_.location.file(),
                                                  "the data images are empty, because they show only objects",
                                                  "leave out --aov"));
        if (request.encoded) result_.encoded = {size_.x, size_.y};
        if (request.linear) result_.linear = {size_.x, size_.y};
    }

    void render(int tile_side) {
        const std::vector<Eye> eyes = eyes_of(scene_);
        for (const Eye& eye : eyes) {
            if (!plan_ || is_drawn_by_passes()) start_eye(eye);
            if (request_.shown_objects) return render_shown_objects(eye);
            const std::vector<Tile> tiles = plan_tiles(*plan_, render_scene(), eye, tile_side);
            share_ = 1 / double(eyes.size() * tiles.size());
            if (scene_.camera.is_panorama()) return render_panorama(tiles[0], eye);
            for (const Tile& tile : tiles) render_tile(tile, eye);
            if (tiles.size() == 1 && &eye == &eyes.back())
                warn_about_catchers(centre_view(eye.sub_view, tiles[0].drawn));
        }
    }

private:
    bool wants_picture() const { return request_.encoded || request_.linear; }
    bool is_drawn_by_passes() const { return plan_->steps->is_drawn_by_passes(); }
    const RenderScene& render_scene() { return loop_->render_scene(); }

    void start_eye(const Eye& eye) {
        const bool is_first = !plan_;
        loop_.reset();
        loop_.emplace(world_, resources_, backdrop_, plan_.emplace(resources_, eye, request_.samples));
        result_.is_drawn_by_passes = is_drawn_by_passes();
        focus_inspector(is_drawn_by_passes() ? eye : Eye{{size_}});
        if (is_first && request_.is_test && scene_.has_pipeline())
            result_.unmet_values = unmet_values(scene_.test, render_scene().outputs);
    }

    void focus_inspector(const Eye& eye) const {
        if (request_.inspector == nullptr) return;
        request_.inspector->eye = {eye.corner.x, eye.corner.y, eye.sub_view.size.x, eye.sub_view.size.y};
        request_.inspector->pass.name = frame_label();
        request_.inspector->pass.feeds_later_shaders = has_user_effects(scene_.effects);
    }

    std::string frame_label() const {
        return is_drawn_by_passes() ? RunningPass().name : plan_->steps->steps.back().label;
    }

    void render_tile(const Tile& tile, const Eye& eye) {
        focus_inspector(eye);
        if (request_.data && eye.channels.a)
            store_aovs(aovs(eye.sub_view, tile.drawn, request_.optional_data), tile, eye);
        if (!wants_picture()) return;
        const auto motion = [&](double shutter) {
            return render_motion_vectors(resources_, world_, render_scene().outputs, eye.sub_view, tile.drawn, shutter);
        };
        post_process(integrate(eye.sub_view, tile.drawn), tile, eye,
                     {[&] { return aovs(eye.sub_view, tile.drawn); }, motion});
    }

    // A catcher is invisible, but it hides what lies behind it, as the floor in a photograph would.
    void warn_about_catchers(const View& view) {
        const auto is_flat = [](const auto& image) {
            return std::ranges::adjacent_find(image.pixels(), std::not_equal_to()) == image.pixels().end();
        };
        const bool may_be_blank =
            is_drawn_by_passes() ? is_flat(result_.encoded) && is_flat(result_.linear) : !result_.shows_light;
        if (!wants_picture() || !may_be_blank || request_.inspector != nullptr ||
            !is_hidden_by_catchers(gpu_, render_scene(), view))
            return;
        result_.warnings.push_back(
            serious_warning_at(scene_.location.file(), "nothing is visible: a shadow catcher hides every object",
                               R"(look from its other side, or give its material "double_sided": false)"));
    }

    View centre_view(const SubView& sub_view, Rect region) {
        return tile_view(render_scene(), sub_view.aim(world_.viewpoint()), sub_view, region);
    }

    Aovs aovs(const SubView& sub_view, Rect region, OptionalAovs optional = {}) {
        return render_aovs(gpu_, render_scene(), centre_view(sub_view, region), optional);
    }

    Picture integrate(const SubView& sub_view, Rect region) {
        return loop_->integrate(sub_view, region, [&](double part) { request_.progress(done_ += part * share_); });
    }

    void render_shown_objects(const Eye& eye) {
        auto& [instances, snapshot] = result_.parts;
        snapshot = plan_->steps->shown_part(world_.snapshot());
        if (snapshot.instances.empty() || scene_.camera.stereo) return snapshot.instances.clear();
        const auto built = build_scene(resources_, snapshot, world_.viewpoint(), size_.y, render_scene().outputs);
        instances = render_aovs(gpu_, *built, centre_view(eye.sub_view, {0, 0, size_.x, size_.y})).instance;
    }

    void render_panorama(const Tile& all, const Eye& eye) {
        const std::vector<SubView> sub_views = panorama_faces(size_);
        const Rect face{0, 0, sub_views[0].size.x, sub_views[0].size.y};
        const auto stitched = [&](const auto& draw) { return stitch_panorama(vector_of(sub_views, draw), size_); };
        const auto data = [&] {
            return stitched([&](const SubView& sub_view) { return aovs(sub_view, face, request_.optional_data); });
        };
        share_ = 1 / double(sub_views.size());
        if (request_.data) result_.data = data();
        if (!wants_picture()) return;
        ImageF mean = stitched([&](const SubView& sub_view) { return integrate(sub_view, face).pixels; });
        post_process({std::move(mean), all.drawn, size_, scene_.image.encoding}, all, eye, {data, {}});
    }

    void post_process(Picture picture, const Tile& tile, const Eye& eye, EffectContext::Sources sources) {
        if (!is_drawn_by_passes()) {
            record_visibility(picture.pixels);
            if (request_.inspector != nullptr) request_.inspector->end_run();
        }
        const View view = centre_view(eye.sub_view, tile.drawn);
        if (!picture.has_background || plan_->steps->covers_background) loop_->put_ground(picture, eye.sub_view);
        sources.sequence_key = world_.sequence_key();
        EffectContext context(resources_, render_scene(), view, std::move(sources));
        apply_effects(scene_, backdrop_, frame_label(), picture, context);
        store_picture(picture, tile, eye);
        if (picture.written && scene_.effects.empty() && !scene_.camera.stereo) store_as_written(*picture.written);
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
        for (std::size_t i = 0; i < pixels.count() && !result_.shows_light && !render_scene().drawables.empty(); ++i) {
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
    DrawResources resources_;
    RenderContext& gpu_;
    const Backdrop& backdrop_;
    const RenderRequest& request_;
    Rendering& result_;
    std::optional<ImagePlan> plan_;
    std::optional<SampleLoop> loop_;
    double share_ = 1;  // Of the whole job's work, for the tile that is being drawn.
    double done_ = 0;
};

}  // namespace

void render_image(World& world, const DrawResources& resources, const Backdrop& backdrop, const RenderRequest& request,
                  int tile_side) {
    UserShaderState& state = resources.state;
    state.inspector = request.inspector;
    state.observer = request.observer;
    state.checks_positions = request.is_test && !world.scene().test.allow_nan_positions;
    ImageRenderer(world, resources, backdrop, request).render(tile_side);
    resources.result.has_non_finite_position = resources.gpu.has_non_finite_position();
}

}  // namespace tintype
