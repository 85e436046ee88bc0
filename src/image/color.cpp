#include "image/color.hpp"

namespace tintype {

const SrgbTables& SrgbTables::get() {
    static const SrgbTables tables;
    return tables;
}

SrgbTables::SrgbTables() {
    for (int level = 0; level < 256; ++level) {
        linear_[level] = srgb_to_linear(float(level) / 255);
        level_thresholds_[level] = srgb_to_linear((float(level) + 0.5F) / 255);
    }
    for (std::size_t i = 0; i < Curve().size(); ++i) {
        srgb_by_sqrt_linear_[i] = linear_to_srgb(float(i * i) / (1024 * 1024));
        linear_by_srgb_[i] = srgb_to_linear(float(i) / 1024);
    }
    std::uint8_t level = 0;
    for (std::uint32_t i = 0; i < level_by_bucket_.size(); ++i) {
        const auto start = std::bit_cast<float>(std::bit_cast<std::uint32_t>(min_linear) + (i << bucket_shift));
        while (start >= level_thresholds_[level]) ++level;
        level_by_bucket_[i] = level;
    }
}

}  // namespace tintype
