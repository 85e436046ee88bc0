#include "render/effects/cube_lut.hpp"

#include "base/text.hpp"

#include <fmt/core.h>
#include <glm/common.hpp>

#include <sstream>

namespace tintype {

CubeLut::CubeLut(const FileData& file) {
    int number = 0;
    const auto refuse = [&](std::string message) {
        throw bad_input({.where = {file.name, number}, .message = std::move(message)});
    };
    const std::string_view text = without_byte_order_mark(file.bytes);
    for (const std::string& line : split(replace_all(replace_all(std::string(text), "\r\n", "\n"), "\r", "\n"), '\n')) {
        ++number;
        std::istringstream words(line.substr(0, line.find('#')));
        std::string key, extra;
        if ((words >> std::ws).eof()) continue;
        if (std::isalpha(words.peek()) != 0) words >> key;
        key = uppercase(key);
        glm::vec3& triple = key.empty() ? entries_.emplace_back() : key == "DOMAIN_MIN" ? low_ : high_;
        if (key.empty() || key == "DOMAIN_MIN" || key == "DOMAIN_MAX") {
            if (!(words >> triple.r >> triple.g >> triple.b) || words >> extra)
                refuse("expected three numbers, with . as the decimal point");
        } else if (key == "LUT_1D_SIZE" || key == "LUT_3D_SIZE") {
            int& size = key == "LUT_1D_SIZE" ? curve_size_ : cube_size_;
            const int most = key == "LUT_1D_SIZE" ? 65536 : 256;
            if (!(words >> size) || size < 2 || size > most) refuse(fmt::format("expected a size from 2 to {}", most));
        } else if (key.ends_with("_INPUT_RANGE") && (key.starts_with("LUT_1D") || curve_size_ == 0)) {
            if (!(words >> low_.r >> high_.r)) refuse("expected two numbers");
            low_ = glm::vec3(low_.r);
            high_ = glm::vec3(high_.r);
        }
    }
    number = 0;
    const std::int64_t expected = curve_size_ + std::int64_t{cube_size_} * cube_size_ * cube_size_;
    if (expected == 0) refuse("not a .cube table: it has no LUT_3D_SIZE or LUT_1D_SIZE");
    if (std::ssize(entries_) != expected)
        refuse(fmt::format("the table has {} entries, and its size calls for {}", entries_.size(), expected));
    if (glm::min(low_, high_) != low_ || low_.r == high_.r || low_.g == high_.g || low_.b == high_.b)
        refuse("DOMAIN_MAX must be above DOMAIN_MIN");
}

glm::vec3 CubeLut::look_up(glm::vec3 color) const {
    color = (color - low_) / (high_ - low_);
    const auto locate = [&](int size) {
        const glm::vec3 position = glm::clamp(color, 0.0F, 1.0F) * float(size - 1);
        const glm::ivec3 cell = glm::min(glm::ivec3(position), size - 2);
        return std::pair(cell, position - glm::vec3(cell));
    };
    if (curve_size_ > 0) {
        const auto [cell, share] = locate(curve_size_);
        for (int i = 0; i < 3; ++i) color[i] = glm::mix(entries_[cell[i]][i], entries_[cell[i] + 1][i], share[i]);
    }
    if (cube_size_ == 0) return color;
    const auto [cell, share] = locate(cube_size_);
    glm::vec3 sum(0);
    for (int corner = 0; corner < 8; ++corner) {
        const glm::ivec3 side(corner & 1, corner >> 1 & 1, corner >> 2), at = cell + side;
        const glm::vec3 weight = glm::mix(1.0F - share, share, glm::vec3(side));
        sum +=
            entries_[curve_size_ + at.r + cube_size_ * (at.g + cube_size_ * at.b)] * (weight.r * weight.g * weight.b);
    }
    return sum;
}

}  // namespace tintype
