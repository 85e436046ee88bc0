#include "render/passes/transparency.hpp"

#include "base/limits.hpp"
#include "base/vectors.hpp"
#include "render/passes/fragment_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

namespace tintype {
namespace {

// Whether sorting whole drawables gives the right order. A convex mesh's back faces all lie behind its front faces, and
// drawables whose boxes are apart cannot interleave.
bool sorting_is_exact(const Drawables& blended, const View& view) {
    constexpr std::size_t most_compared = 200;
    if (blended.size() > most_compared) return false;
    std::vector<Bounds> boxes;
    for (const Drawable* drawable : blended) {
        const Bounds box = screen_bounds(*drawable, view);
        const auto overlaps = [&](const Bounds& other) { return !box.intersection(other).empty(); };
        if (!drawable->is_convex || drawable->instance.copies || std::ranges::any_of(boxes, overlaps)) return false;
        boxes.push_back(box);
    }
    return true;
}

void draw_sorted(RenderContext& gpu, const Drawables& blended, Pass pass) {
    for (const Drawable* drawable : back_to_front(blended, pass.view)) {
        const bool has_back = drawable->instance.material->double_sided && drawable->has_faces;
        for (const gl::Cull cull : {gl::Cull::front, gl::Cull::back}) {
            pass.cull = has_back ? std::optional(cull) : std::nullopt;
            if (has_back || cull == gl::Cull::back) drawable->draw(gpu, pass);
        }
    }
}

// Sorts the fragments of each pixel, however many there are (the A-buffer of Carpenter, 1984). If a region has more
// fragments than the list holds, it is split and drawn again.
class PixelSorter {
public:
    PixelSorter(RenderContext& gpu, const Drawables& blended, const Pass& forward, TracedLayers* traced = nullptr)
        : gpu_(gpu), blended_(blended), forward_(forward), size_(forward.target.size()), traced_(traced),
          capacity_(limits::translucent_fragments / (traced != nullptr ? 2 : 1)) {}

    void draw() {
        draw_region({0, 0, size_.x, size_.y});
        if (image_.count() > 0) forward_.target.colors[0].upload(image_.data());
    }

private:
    void draw_region(Rect region) {
        // A driver may clear a buffer when it allocates it, so the list starts small and grows.
        const auto list_for = [&](std::size_t count) {
            return gpu_.scratch_buffer(std::min(count, capacity_) * sizeof(TranslucentFragment));
        };
        gl::Buffer list = list_for(std::size_t(size_.x) * size_.y);
        std::size_t count = collect(region, list);
        if (count > capacity_) {
            list_for(count);
            split(region, 2 * count / capacity_);
            return;
        }
        if (count * sizeof(TranslucentFragment) > list.bytes()) count = collect(region, list = list_for(2 * count));
        if (count == 0) return;

        const auto fragments = std::make_unique_for_overwrite<TranslucentFragment[]>(count);  // NOLINT(*-c-arrays)
        list.read(std::as_writable_bytes(std::span(fragments.get(), count)));
        const std::vector<DrawOrder> orders = orders_.values<DrawOrder>(count);
        if (image_.count() == 0) {
            image_ = ImageF(size_.x, size_.y);
            gpu_.device().read(forward_.target, 0, size_.y, image_.data());
        }
        std::vector<float> shown(traced_ != nullptr ? count : 0);
        blend_fragments({fragments.get(), count}, orders, forward_.view.order == DepthOrder::reversed, image_, shown);
        if (traced_ != nullptr) keep_layers({fragments.get(), count}, orders, shown);
        gpu_.keep_alive();
    }

    void keep_layers(std::span<const TranslucentFragment> fragments, std::span<const DrawOrder> orders,
                     std::span<const float> shown) {
        const auto surfaces = surfaces_.values<PackedSurface>(fragments.size());
        if (traced_->opaque_shown.count() == 0) traced_->opaque_shown = {size_.x, size_.y, 1};
        // The order decides how the product rounds, and which random numbers each layer's paths get.
        std::vector<std::uint32_t> as_drawn(fragments.size());
        std::iota(as_drawn.begin(), as_drawn.end(), 0U);
        std::ranges::sort(as_drawn, {},
                          [&](std::uint32_t i) { return std::tie(fragments[i].pixel, orders[i], fragments[i].depth); });
        for (const std::uint32_t i : as_drawn) {
            traced_->opaque_shown.data()[fragments[i].pixel] *= 1 - fragments[i].coverage;
            if (shown[i] > 0) traced_->layers.push_back({fragments[i].pixel, shown[i], surfaces[i]});
        }
    }

    // Splits into bands of rows, or a single row into runs of pixels. They are drawn in the order of their pixels.
    void split(Rect region, std::size_t wanted) {
        if (region.width == 1 && region.height == 1)
            blended_[0]->instance.object->location.fail(
                fmt::format("a pixel has more translucent surfaces than the limit of {}", capacity_));
        const bool by_rows = region.height > 1;
        const int length = by_rows ? region.height : region.width;
        const int pieces = int(std::min<std::size_t>(wanted, length));
        for (int i = 0; i < pieces; ++i) {
            const int from = i * length / pieces, size = (i + 1) * length / pieces - from;
            draw_region(by_rows ? Rect{region.x, region.y + from, region.width, size}
                                : Rect{region.x + from, region.y, size, 1});
        }
    }

    // Returns the number of fragments in the region, also if the list cannot hold them.
    std::size_t collect(Rect region, const gl::Buffer& list) {
        const gl::Buffer counter = gl::Buffer::of(std::vector<std::uint32_t>(4));
        const std::size_t length = std::min(list.bytes() / sizeof(TranslucentFragment), capacity_);
        if (traced_ != nullptr && surfaces_.bytes() < length * sizeof(PackedSurface))
            surfaces_ = gl::Buffer::uninitialized(length * sizeof(PackedSurface));
        if (orders_.bytes() < length * sizeof(DrawOrder))
            orders_ = gl::Buffer::uninitialized(length * sizeof(DrawOrder));
        ShaderOptions options;
        options.bindings.set_value("SurfaceList", surfaces_).set_value("OrderList", orders_);
        options.define("FRAGMENT_LIST")
            .set("u_list_capacity", length)
            .set("u_opaque_depth", forward_.target.depth, nearest_clamp)
            .set("u_depth_rounding", forward_.view.order == DepthOrder::reversed ? 4e-6 : -4e-7);
        options.bindings.set_value("FragmentCount", counter).set_value("FragmentList", list);

        // The shader's own output is not wanted, but a draw needs a target.
        const gl::Target unused{.colors = {gpu_.scratch({.size = size_, .format = gl::Format::rgba8})}};
        Pass pass{.output = Output::color,
                  .view = forward_.view,
                  .target = unused,
                  .depth = {.zero_to_one = forward_.depth.zero_to_one},
                  .options = forward_.options,
                  .user_shadow_map = forward_.user_shadow_map,
                  .scissor = region};
        pass.options.push_back(&options);
        for (std::size_t i = 0; i < blended_.size(); ++i) {
            options.set("u_draw_number", i);
            blended_[i]->draw(gpu_, pass);
        }
        return counter.values<std::uint32_t>(1)[0];
    }

    RenderContext& gpu_;
    const Drawables& blended_;
    const Pass& forward_;
    glm::ivec2 size_;
    TracedLayers* traced_;
    std::size_t capacity_;
    gl::Buffer orders_;
    gl::Buffer surfaces_;
    ImageF image_;  // The target's colours, bottom row first. Empty until there is something to blend.
};

}  // namespace

void draw_blended(RenderContext& gpu, const RenderScene& render_scene, const Drawables& blended, const Pass& forward) {
    const std::optional<Fog>& fog = render_scene.scene().fog;
    Pass sorted = forward;
    sorted.depth.write = false;
    // Fog without a colour lets the background through a surface that still hides other surfaces.
    const bool covers_more_than_alpha = fog && !fog->color;
    ShaderOptions second_output;
    sorted.options.push_back(&second_output.define_if(covers_more_than_alpha, "DUAL_SOURCE_BLEND"));
    sorted.blend = covers_more_than_alpha ? gl::Blend::over_dual_source : gl::Blend::over;

    // A user's program blends its triangles in their own order, as it does in the user's application. So each is drawn
    // whole, and the built-in materials between two of them are sorted among themselves.
    std::set<const Drawable*> group;
    const auto draw_group = [&] {
        Drawables in_file_order;
        if (!group.empty())
            std::ranges::copy_if(blended, std::back_inserter(in_file_order),
                                 [&](const Drawable* one) { return group.contains(one); });
        group.clear();
        if (sorting_is_exact(in_file_order, forward.view))
            draw_sorted(gpu, in_file_order, sorted);
        else
            PixelSorter(gpu, in_file_order, forward).draw();
    };
    for (const Drawable* drawable : back_to_front(blended, forward.view)) {
        if (drawable->user_program != nullptr) {
            draw_group();
            draw_sorted(gpu, {drawable}, sorted);
        } else {
            group.insert(drawable);
        }
    }
    draw_group();
}

TracedLayers draw_traced_layers(RenderContext& gpu, const Drawables& blended, const Pass& forward) {
    TracedLayers traced;
    if (!blended.empty()) PixelSorter(gpu, blended, forward, &traced).draw();
    return traced;
}

Bounds screen_bounds(const Drawable& drawable, const View& view) {
    const glm::dmat4 to_eye = view.viewpoint.from_world();
    Bounds box;
    for (const glm::dvec3& corner : drawable.bounds.corners()) {
        const glm::dvec3 point = transform_point(to_eye, corner);
        const double divisor = view.viewpoint.orthographic ? 1 : std::max(-point.z, view.depth_range.x * 1e-6);
        box.add({glm::dvec2(point) / divisor, -point.z});
    }
    return box;
}

Drawables back_to_front(const Drawables& drawables, const View& view) {
    const auto with_depth = [&](const Drawable* one) { return std::pair(-screen_bounds(*one, view).centre().z, one); };
    auto order = vector_of(drawables, with_depth);
    std::ranges::stable_sort(order, {}, [](const auto& entry) { return entry.first; });
    return vector_of(order, [](const auto& entry) { return entry.second; });
}

}  // namespace tintype
