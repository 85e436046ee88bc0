#pragma once

#include "trace/math.hpp"

#include <numeric>
#include <vector>

namespace tintype::trace {

// Chooses indices in proportion to their weights.
class Distribution {
public:
    Distribution() = default;
    explicit Distribution(const std::vector<double>& weights)
        : total_(std::accumulate(weights.begin(), weights.end(), 0.0)), starts_{0} {
        double sum = 0;
        for (const double weight : weights) starts_.push_back(total_ > 0 ? float((sum += weight) / total_) : 0);
    }

    double total() const { return total_; }
    float probability(std::size_t index) const { return starts_[index + 1] - starts_[index]; }

    // Needs a total above 0. `u` is left uniform in [0, 1), so that it can be used again.
    std::size_t sample(float& u) const {
        std::size_t index = 0;
        for (std::size_t count = starts_.size() - 1; count > 1; count -= count / 2)
            index += starts_[index + count / 2] <= u ? count / 2 : 0;
        u = std::min((u - starts_[index]) / probability(index), below_one);
        return index;
    }

private:
    double total_ = 0;
    std::vector<float> starts_;
};

}  // namespace tintype::trace
