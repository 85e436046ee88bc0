// The chunks acTL, fcTL and fdAT of the PNG specification, third edition. Each frame is decoded as a PNG of its own.
#include "image/animation_readers.hpp"
#include "image/canvas.hpp"
#include "image/decode.hpp"
#include "image/png_chunks.hpp"

namespace tintype {
namespace {

template <class Pixel>
class ApngReader final : public SubimageReader {
public:
    ApngReader(std::string_view bytes, glm::ivec2 size, std::string name)
        : bytes_(bytes), name_(std::move(name)), size_(size), png_(split_png(bytes)), canvas_(size),
          space_(stated_color_space(bytes)) {
        if (!png_.damage.empty()) throw damaged_image(name_, png_.damage);
        if (png_.chunks[0].type != "IHDR" || png_.chunks[0].data.size() != 13) throw damaged_image(name_, "");
        std::uint32_t stated_frames = 0, frames = 0, sequence = 0;
        for (const auto& [type, data] : png_.chunks) {
            if (type == "PLTE" || type == "tRNS") palette_ += png_chunk(type, data);
            if (type == "acTL" && data.size() == 8) {
                stated_frames = big_endian(data);
                plays_ = big_endian(data.substr(4));
            }
            if (type == "fcTL") ++frames;
            if ((type == "fcTL" || type == "fdAT") && (data.size() < 4 || big_endian(data) != sequence++))
                throw damaged_image(name_, "its frames are out of order");
        }
        if (frames == 0 || frames != stated_frames) throw damaged_image(name_, "its count of frames is wrong");
        // Pixels before the first fcTL are only for programs that do not play animations.
        next_ = std::ranges::find(png_.chunks, "fcTL", &PngChunk::type);
    }

    std::optional<Subimage> next() override {
        if (next_ == png_.chunks.end()) return std::nullopt;
        const std::string_view control = next_++->data;
        if (control.size() != 26 || std::uint8_t(control[24]) > 2 || std::uint8_t(control[25]) > 1)
            throw damaged_image(name_, "a frame's header is wrong");
        const auto number = [&](std::size_t offset, std::size_t length = 4) -> std::int64_t {
            return big_endian(control.substr(offset, length));
        };
        if (number(12) + number(4) > size_.x || number(16) + number(8) > size_.y)
            throw damaged_image(name_, "a frame does not fit the picture");

        const AnyImage part = decode_image(take_frame(control.substr(4, 8)), name_);
        const std::int64_t denominator = number(22, 2) == 0 ? 100 : number(22, 2);
        return Subimage{.image = canvas_.show(std::get<Raster<Pixel>>(part), {number(12), number(16)}, control[25] == 1,
                                              Disposal(control[24])),
                        .index = frames_++,
                        .seconds = double(number(20, 2)) / double(denominator),
                        .space = space_};
    }

    std::optional<Playback> playback() const override { return Playback{.plays = plays_}; }

private:
    std::string take_frame(std::string_view width_and_height) {
        std::string pixels;
        for (; next_ != png_.chunks.end() && next_->type != "fcTL"; ++next_) {
            if (next_->type == "IDAT") pixels += next_->data;
            if (next_->type == "fdAT") pixels += next_->data.substr(4);
        }
        const std::string header = std::string(width_and_height).append(png_.chunks[0].data.substr(8));
        return std::string(bytes_.substr(0, 8)) + png_chunk("IHDR", header) + palette_ + png_chunk("IDAT", pixels) +
               png_chunk("IEND", "");
    }

    std::string_view bytes_;
    std::string name_;
    glm::ivec2 size_;
    const PngChunks png_;
    AnimationCanvas<Pixel> canvas_;
    ImageColorSpace space_;
    std::string palette_;
    std::vector<PngChunk>::const_iterator next_;
    std::int64_t plays_ = 0;
    int frames_ = 0;
};

}  // namespace

bool is_animated_png(std::string_view bytes) {
    const auto is_control = [](const PngChunk& chunk) { return chunk.type == "acTL"; };
    return is_png(bytes) && std::ranges::any_of(split_png_header(bytes), is_control);
}

std::unique_ptr<SubimageReader> read_png_frames(std::string_view bytes, glm::ivec2 size, const std::string& name) {
    constexpr std::size_t bit_depth = 24;  // Its offset in the file.
    if (bytes[bit_depth] == 16) return std::make_unique<ApngReader<glm::u16vec4>>(bytes, size, name);
    return std::make_unique<ApngReader<glm::u8vec4>>(bytes, size, name);
}

}  // namespace tintype
