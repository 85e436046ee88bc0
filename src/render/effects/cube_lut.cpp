#include "render/effects/cube_lut.hpp"

#include "base/text.hpp"

#include <fmt/core.h>
#include <glm/common.hpp>

#include <optional>
#include <sstream>

namespace tintype {

CubeLut::CubeLut(const FileData& file) {
    int number = 0;
    std::optional<glm::vec2> curve_range, cube_range;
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
        } else if (key.ends_with("_INPUT_RANGE")) {
            glm::vec2& range = key.starts_with("LUT_1D") ? curve_range.emplace() : cube_range.emplace();
            if (!(words >> range.x >> range.y) || range.x >= range.y) refuse("expected two rising numbers");
        }
    }
    if (const std::optional<glm::vec2>& first = curve_size_ > 0 ? curve_range : cube_range)
        std::tie(low_, high_) = std::pair(glm::vec3(first->x), glm::vec3(first->y));
    if (curve_size_ > 0 && cube_range) shaped_range_ = *cube_range;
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
    color = (color - shaped_range_.x) / (shaped_range_.y - shaped_range_.x);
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
