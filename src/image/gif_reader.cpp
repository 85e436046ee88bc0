// CompuServe, "Graphics Interchange Format, Version 89a", 1990.
#include "image/animation_readers.hpp"
#include "image/canvas.hpp"
#include "image/decode.hpp"

#include <gif_lib.h>

#include <array>

namespace tintype {
namespace {

class GifReader final : public SubimageReader {
public:
    GifReader(std::string_view bytes, glm::ivec2 size, std::string name)
        : rest_(bytes), name_(std::move(name)), size_(size), canvas_(size) {
        int error = 0;
        gif_.reset(DGifOpen(this, read, &error));
        if (!gif_) throw damaged_image(name_, "its header is cut short");
    }

    std::optional<Subimage> next() override {
        GraphicsControlBlock control{DISPOSAL_UNSPECIFIED, false, 0, NO_TRANSPARENT_COLOR};
        // Viewers do not insist on the trailer.
        while (!rest_.empty() && !rest_.starts_with(';')) {
            GifRecordType type = UNDEFINED_RECORD_TYPE;
            check(DGifGetRecordType(gif_.get(), &type));
            if (type == IMAGE_DESC_RECORD_TYPE) return read_frame(control);
            read_extension(control);
        }
        if (frames_ == 0) throw damaged_image(name_, "it has no pixels");
        return std::nullopt;
    }

    std::optional<Playback> playback() const override { return Playback{hundredth, plays_, 2 * hundredth}; }

private:
    static constexpr double hundredth = 0.01;

    struct Close {
        void operator()(GifFileType* gif) const { DGifCloseFile(gif, nullptr); }
    };

    static int read(GifFileType* gif, GifByteType* into, int size) {
        std::string_view& rest = static_cast<GifReader*>(gif->UserData)->rest_;
        const std::size_t count = rest.copy(reinterpret_cast<char*>(into), size);
        rest.remove_prefix(count);
        return int(count);
    }

    void check(int result) const {
        if (result != GIF_OK) throw damaged_image(name_, rest_.empty() ? "it is cut short" : "");
    }

    // A block's first byte is its length.
    void read_extension(GraphicsControlBlock& control) {
        int code = 0;
        GifByteType* block = nullptr;
        check(DGifGetExtension(gif_.get(), &code, &block));
        if (block == nullptr) return;
        if (code == GRAPHICS_EXT_FUNC_CODE) check(DGifExtensionToGCB(block[0], block + 1, &control));
        const std::string_view label(reinterpret_cast<const char*>(block + 1), block[0]);
        const bool is_loop = code == APPLICATION_EXT_FUNC_CODE && (label == "NETSCAPE2.0" || label == "ANIMEXTS1.0");
        while (block != nullptr) {
            check(DGifGetExtensionNext(gif_.get(), &block));
            if (!is_loop || block == nullptr || block[0] < 3 || block[1] != 1) continue;
            const int repeats = block[2] + 256 * block[3];
            plays_ = repeats == 0 ? 0 : repeats + 1;
        }
    }

    std::array<glm::u8vec4, 256> read_colors(int transparent) const {
        const ColorMapObject* map = gif_->Image.ColorMap != nullptr ? gif_->Image.ColorMap : gif_->SColorMap;
        if (map == nullptr) throw damaged_image(name_, "it has no colour table");
        std::array<glm::u8vec4, 256> colors;
        colors.fill({0, 0, 0, 255});
        for (int i = 0; i < map->ColorCount; ++i)
            colors.at(i) = {map->Colors[i].Red, map->Colors[i].Green, map->Colors[i].Blue, 255};
        if (transparent != NO_TRANSPARENT_COLOR) colors.at(transparent).a = 0;
        return colors;
    }

    Subimage read_frame(const GraphicsControlBlock& control) {
        check(DGifGetImageHeader(gif_.get()));
        const GifImageDesc& place = gif_->Image;
        if (place.Width == 0 || place.Height == 0 || place.Left + place.Width > size_.x ||
            place.Top + place.Height > size_.y)
            throw damaged_image(name_, "a frame does not fit the picture");

        const auto colors = read_colors(control.TransparentColor);
        Image8 part(place.Width, place.Height);
        std::vector<GifPixelType> indices(place.Width);
        const auto read_rows = [&](int first, int step) {
            for (int y = first; y < place.Height; y += step) {
                check(DGifGetLine(gif_.get(), indices.data(), place.Width));
                std::ranges::transform(indices, part.row(y), [&](GifPixelType index) { return colors[index]; });
            }
        };
        read_rows(0, place.Interlace ? 8 : 1);
        if (place.Interlace)
            for (const int step : {8, 4, 2}) read_rows(step / 2, step);

        const Disposal disposal = control.DisposalMode == DISPOSE_BACKGROUND ? Disposal::clear
                                  : control.DisposalMode == DISPOSE_PREVIOUS ? Disposal::restore
                                                                             : Disposal::keep;
        return {.image = canvas_.show(part, {place.Left, place.Top}, true, disposal),
                .index = frames_++,
                .seconds = control.DelayTime * hundredth};
    }

    std::string_view rest_;
    std::string name_;
    glm::ivec2 size_;
    AnimationCanvas<glm::u8vec4> canvas_;
    std::unique_ptr<GifFileType, Close> gif_;
    int frames_ = 0;
    int plays_ = 1;
};

}  // namespace

bool is_gif(std::string_view bytes) {
    return bytes.starts_with("GIF87a") || bytes.starts_with("GIF89a");
}

std::unique_ptr<SubimageReader> read_gif_frames(std::string_view bytes, glm::ivec2 size, const std::string& name) {
    return std::make_unique<GifReader>(bytes, size, name);
}

}  // namespace tintype
