#include "image/color.hpp"

namespace tintype {

const SrgbTables& SrgbTables::get() {
    static const SrgbTables tables;
    return tables;
}

SrgbTables::SrgbTables() {
    for (int level = 0; level < 256; ++level) {
        linear_[level] = srgb_to_linear(float(level) / 255);
        next_level_from_[level] = srgb_to_linear((float(level) + 0.5F) / 255);
    }
    for (std::size_t i = 0; i < Curve().size(); ++i) {
        display_by_root_[i] = linear_to_srgb(float(i * i) / (1024 * 1024));
        linear_by_display_[i] = srgb_to_linear(float(i) / 1024);
    }
    std::uint8_t level = 0;
    for (std::uint32_t i = 0; i < lowest_level_.size(); ++i) {
        const auto start = std::bit_cast<float>(std::bit_cast<std::uint32_t>(darkest) + (i << bucket_shift));
        while (start >= next_level_from_[level]) ++level;
        lowest_level_[i] = level;
    }
}

}  // namespace tintype
