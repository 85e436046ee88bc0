#pragma once

#include <numeric>
#include <span>
#include <vector>

namespace tintype::trace {

// Appends where the share of each weight starts in [0, 1], and then 1. Returns the sum of the weights.
inline double append_distribution(std::vector<float>& starts, std::span<const double> weights) {
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    double sum = 0;
    starts.push_back(0);
    for (const double weight : weights) starts.push_back(total > 0 ? float((sum += weight) / total) : 1);
    return total;
}

}  // namespace tintype::trace
