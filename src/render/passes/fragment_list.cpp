#include "render/passes/fragment_list.hpp"

#include "base/parallel.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <vector>

namespace tintype {
namespace {

struct SortKey {
    float nearness;
    std::uint32_t index;  // Its index in the list.
};

void blend_pixel(std::span<SortKey> keys, std::span<const TranslucentFragment> fragments,
                 std::span<const DrawOrder> orders, glm::vec4& pixel) {
    std::ranges::sort(keys, {}, [&](const SortKey& key) { return std::tie(key.nearness, orders[key.index]); });
    for (auto first = keys.begin(); first != keys.end();) {
        const float limit = first->nearness + fragments[first->index].depth_slack;
        const auto end = std::find_if(first + 1, keys.end(), [&](const SortKey& key) { return key.nearness > limit; });
        if (end - first > 1)
            std::ranges::sort(first, end, {},
                              [&](const SortKey& key) { return std::tie(orders[key.index], key.nearness); });
        for (; first != end; ++first) {
            const TranslucentFragment& fragment = fragments[first->index];
            pixel = fragment.color + pixel * (1 - fragment.coverage);
        }
    }
}

void find_shown(std::span<const SortKey> back_to_front, std::span<const TranslucentFragment> fragments,
                std::span<float> shown) {
    float left = 1;
    for (const SortKey& key : back_to_front) left *= 1 - fragments[key.index].coverage;
    const float covered = 1 - left;
    // Systematic resampling.
    constexpr std::size_t most_layers = 8;
    const float step = covered / most_layers;
    float carried = step / 2;
    left = 1;
    for (auto key = back_to_front.rbegin(); key != back_to_front.rend() && covered > 0; ++key) {
        const float coverage = fragments[key->index].coverage;
        carried += left * coverage;
        const float taken = std::floor(carried / step) * step;
        carried -= taken;
        shown[key->index] = back_to_front.size() > most_layers ? taken / coverage : left;
        left *= 1 - coverage;
    }
}

}  // namespace

void blend_fragments(std::span<const TranslucentFragment> fragments, std::span<const DrawOrder> orders,
                     bool larger_is_nearer, ImageF& image, std::span<float> shown) {
    if (fragments.empty()) return;
    // A counting sort by pixel, over the range of pixels that have any.
    const auto [lowest, highest] = std::ranges::minmax(fragments, {}, &TranslucentFragment::pixel);
    const std::uint32_t first_pixel = lowest.pixel;
    std::vector<std::uint32_t> ends(highest.pixel - first_pixel + 1);
    for (const TranslucentFragment& fragment : fragments) ++ends[fragment.pixel - first_pixel];
    std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
    std::vector<SortKey> keys(fragments.size());
    for (std::uint32_t i = 0; i < fragments.size(); ++i)
        keys[ends[fragments[i].pixel - first_pixel]++] = {larger_is_nearer ? fragments[i].depth : -fragments[i].depth,
                                                          i};

    parallel_for(int(ends.size()), 1 << 15, [&](int begin, int end) {
        for (int i = begin; i < end; ++i) {
            const std::uint32_t start = i == 0 ? 0 : ends[i - 1];
            if (start == ends[i]) continue;
            const std::span of_pixel = std::span(keys).subspan(start, ends[i] - start);
            blend_pixel(of_pixel, fragments, orders, image.data()[first_pixel + i]);
            if (!shown.empty()) find_shown(of_pixel, fragments, shown);
        }
    });
}

}  // namespace tintype
