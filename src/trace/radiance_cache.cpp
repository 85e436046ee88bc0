#include "trace/radiance_cache.hpp"

#include <bit>
#include <utility>

namespace tintype::trace {

void RadianceCache::learn(std::span<const Visit> visits) {
    const auto sum_of = [&](Key key) -> Sum& {
        return sums_[slot_of(sums_, key, [](const Sum& one) { return one.key.check; })];
    };
    for (const Visit& visit : visits) {
        if (3 * used_sums_ >= 2 * sums_.size())
            for (const Sum& sum : std::exchange(sums_, std::vector<Sum>(std::max<std::size_t>(2 * sums_.size(), 4096))))
                if (sum.count > 0) sum_of(sum.key) = sum;
        Sum& sum = sum_of(visit.key);
        used_sums_ += std::size_t(sum.count == 0);
        sum = {{visit.key, sum.throughput + visit.throughput, sum.light + visit.light}, sum.count + 1};
    }
}

void RadianceCache::finish() {
    // A cell's error is shared by all pixels that look into it, so the denoiser cannot remove it.
    constexpr int least_visits = 8;
    std::erase_if(sums_, [](const Sum& sum) { return sum.count < least_visits; });
    cells_.assign(sums_.empty() ? 0 : std::bit_ceil(4 * sums_.size()), {});
    for (const Sum& sum : sums_)
        cells_[slot_of(cells_, sum.key, [](const Cell& one) { return one.check; })] = {
            sum.key.check, glm::max(sum.light, 0.0F) / glm::max(sum.throughput, 1e-30F)};
    sums_ = std::vector<Sum>();
    used_sums_ = 0;
}

}  // namespace tintype::trace
