#include "image/sheet.hpp"

#include "base/json.hpp"
#include "image/color.hpp"
#include "image/convert.hpp"

#define STB_TRUETYPE_IMPLEMENTATION
#define STBTT_STATIC
#include <stb_truetype.h>

extern "C" const unsigned char tintype_label_font[];  // NOLINT(modernize-avoid-c-arrays): The assembler defines it.

namespace tintype {
namespace {

constexpr int gap = 12, line_height = 18;
constexpr glm::u8vec4 paper(236, 236, 238, 255);
constexpr glm::vec3 label_color(32);

void blend_over(glm::u8vec4& pixel, glm::vec3 color, int alpha) {
    pixel = {glm::mix(glm::vec3(pixel), color, float(alpha) / 255) + 0.5F, 255};
}

class LabelFont {
public:
    LabelFont() {
        stbtt_InitFont(&font_, tintype_label_font, 0);
        scale_ = stbtt_ScaleForPixelHeight(&font_, 15);
    }

    // One or two lines. The end of a name tells images apart, so a longer one loses its start.
    std::vector<std::u32string> lines_of(const std::string& label, int width) const {
        const std::string valid = valid_utf8(printable(label));
        std::u32string text = Path(std::u8string(valid.begin(), valid.end())).u32string();
        std::vector<std::u32string> lines;
        while (!text.empty() && lines.size() < 2) {
            std::size_t start = text.size() - 1;
            while (start > 0 && width_of(text.substr(start - 1)) <= float(width)) --start;
            if (const std::size_t seam = text.find_first_of(U"@/ ", start);
                start > 0 && lines.empty() && seam != std::u32string::npos &&
                width_of(text.substr(0, seam)) <= float(width))
                start = seam;
            lines.insert(lines.begin(), text.substr(start));
            text.resize(start);
        }
        if (!text.empty()) lines[0][0] = U'…';
        return lines;
    }

    // `top` is the middle of the line's top edge.
    void draw(Image8& sheet, const std::u32string& line, glm::ivec2 top) const {
        constexpr int baseline = 14;
        float pen = float(top.x) - width_of(line) / 2;
        for (const char32_t letter : line) {
            glm::ivec2 size(0), offset(0);
            unsigned char* coverage = stbtt_GetCodepointBitmapSubpixel(
                &font_, scale_, scale_, pen - std::floor(pen), 0, int(letter), &size.x, &size.y, &offset.x, &offset.y);
            for (int i = 0; i < size.x * size.y; ++i) {
                const glm::ivec2 at = offset + glm::ivec2(int(pen) + i % size.x, top.y + baseline + i / size.x);
                if (at == glm::clamp(at, glm::ivec2(0), sheet.size() - 1))
                    blend_over(sheet.at(at.x, at.y), label_color, coverage[i]);
            }
            stbtt_FreeBitmap(coverage, nullptr);
            pen += width_of({letter});
        }
    }

private:
    float width_of(const std::u32string& text) const {
        int total = 0;
        for (const char32_t letter : text) {
            int advance = 0;
            stbtt_GetCodepointHMetrics(&font_, int(letter), &advance, nullptr);
            total += advance;
        }
        return float(total) * scale_;
    }

    stbtt_fontinfo font_{};
    float scale_ = 0;
};

void paste(Image8& sheet, const Image8& image, glm::ivec2 corner) {
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            glm::u8vec4& pixel = sheet.at(corner.x + x, corner.y + y);
            pixel = {glm::u8vec3((x / 8 + y / 8) % 2 == 0 ? 255 : 244), 255};
            blend_over(pixel, image.at(x, y), image.at(x, y).a);
        }
    }
}

}  // namespace

Image8 shrink_to_fit(const Image8& image, int longest_side) {
    const double scale = double(std::max(image.width(), image.height())) / longest_side;
    if (scale <= 1) return image.clone();
    const glm::ivec2 size = glm::max(glm::ivec2(glm::dvec2(image.size()) / scale + 0.5), 1);
    ImageF linear = to_linear(image.clone(), Encoding::srgb);
    std::ranges::transform(linear.pixels(), linear.data(), premultiplied);
    linear = resample(linear, {{0, 0}, image.size()}, size);
    Image8 result(size.x, size.y);
    for (int y = 0; y < size.y; ++y) encode_row(linear.row(y), result.row(y), size.x, Encoding::srgb);
    return result;
}

Image8 compose_sheet(const std::vector<SheetCell>& cells, int columns) {
    constexpr int narrowest = 96;  // Leaves room for labels.
    const LabelFont font;
    glm::ivec2 room(narrowest, 1);
    for (const SheetCell& cell : cells) room = glm::max(room, cell.image.size());
    int lines = 0;
    for (const SheetCell& cell : cells) lines = std::max(lines, int(font.lines_of(cell.label, room.x).size()));
    const glm::ivec2 pitch = room + glm::ivec2(gap, gap + lines * line_height + 2);
    const glm::ivec2 size = gap + pitch * glm::ivec2(columns, (int(cells.size()) + columns - 1) / columns);
    Image8 sheet(size.x, size.y, paper);
    for (int i = 0; i < std::ssize(cells); ++i) {
        const glm::ivec2 corner = gap + pitch * glm::ivec2(i % columns, i / columns);
        paste(sheet, cells[i].image, corner + (room - cells[i].image.size()) / 2);
        glm::ivec2 top = corner + glm::ivec2(room.x / 2, room.y + 2);
        for (const std::u32string& line : font.lines_of(cells[i].label, room.x)) {
            font.draw(sheet, line, top);
            top.y += line_height;
        }
    }
    return sheet;
}

}  // namespace tintype
