#include "image/gif.hpp"

#include "image/convert.hpp"
#include "image/mark.hpp"
#include "image/palette.hpp"

#include <gif_lib.h>

#include <array>
#include <cmath>

namespace tintype {
namespace {

constexpr int transparent_index = 255;

Image8 with_binary_alpha(Image8 image) {
    for (glm::u8vec4& pixel : image.pixels()) pixel = {over_white(pixel), pixel.a < 128 ? 0 : 255};
    return image;
}

// Writing to memory fails only when there is none left.
void check_gif(int result) {
    if (result != GIF_OK) throw std::bad_alloc();
}

void put_screen(GifFileType* gif, glm::ivec2 size, const Palette& palette, bool loops) {
    std::array<GifColorType, 256> colors{};
    std::ranges::transform(palette.colors(), colors.begin(), [](glm::u8vec3 color) {
        return GifColorType{color.r, color.g, color.b};
    });
    const ColorMapObject map{.ColorCount = 256, .BitsPerPixel = 8, .SortFlag = false, .Colors = colors.data()};
    EGifSetGifVersion(gif, true);
    check_gif(EGifPutScreenDesc(gif, size.x, size.y, 8, transparent_index, &map));
    if (!loops) return;
    check_gif(EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE));
    check_gif(EGifPutExtensionBlock(gif, 11, "NETSCAPE2.0"));
    check_gif(EGifPutExtensionBlock(gif, 3, "\1\0\0"));
    check_gif(EGifPutExtensionTrailer(gif));
}

void put_frame(GifFileType* gif, const Image8& image, Palette& palette, int hundredths, bool has_alpha) {
    const GraphicsControlBlock control{has_alpha ? DISPOSE_BACKGROUND : DISPOSE_DO_NOT, false, hundredths,
                                       has_alpha ? transparent_index : NO_TRANSPARENT_COLOR};
    std::array<GifByteType, 4> extension{};
    check_gif(EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, int(EGifGCBToExtension(&control, extension.data())),
                               extension.data()));
    check_gif(EGifPutImageDesc(gif, 0, 0, image.width(), image.height(), false, nullptr));
    std::vector<GifPixelType> row(image.width());
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x)
            row[x] = image.at(x, y).a == 0 ? transparent_index : palette.index_of(image.at(x, y), {x, y});
        check_gif(EGifPutLine(gif, row.data(), image.width()));
    }
}

}  // namespace

std::string encode_gif(std::size_t frames, const std::function<Image8(std::size_t)>& frame, double seconds_per_frame,
                       std::string_view note) {
    Palette palette;
    glm::ivec2 size(0);
    bool has_alpha = false;
    for (std::size_t i = 0; i < frames; ++i) {
        const Image8 image = with_binary_alpha(frame(i));
        palette.count(image);
        size = image.size();
        has_alpha = has_alpha || std::ranges::any_of(image.pixels(), [](glm::u8vec4 pixel) { return pixel.a == 0; });
    }
    palette.choose();

    std::string bytes;
    const auto append = [](GifFileType* gif, const GifByteType* data, int count) {
        static_cast<std::string*>(gif->UserData)->append(reinterpret_cast<const char*>(data), count);
        return count;
    };
    const auto close = [](GifFileType* gif) { EGifCloseFile(gif, nullptr); };
    std::unique_ptr<GifFileType, decltype(close)> gif(EGifOpen(&bytes, append, nullptr), close);
    if (!gif) throw std::bad_alloc();
    put_screen(gif.get(), size, palette, frames > 1);
    const auto start_of = [&](std::size_t i) { return std::llround(100 * seconds_per_frame * double(i)); };
    // Browsers slow a frame of less than two hundredths down to ten.
    for (std::size_t i = 0; i < frames; ++i)
        put_frame(gif.get(), with_binary_alpha(frame(i)), palette,
                  int(std::clamp(start_of(i + 1) - start_of(i), 2LL, 0xffffLL)), has_alpha);
    check_gif(EGifPutComment(gif.get(), std::string(note).c_str()));
    gif.reset();
    return sealed(std::move(bytes));
}

}  // namespace tintype
