#include "image/animation_readers.hpp"
#include "image/decode.hpp"
#include "image/webp_chunks.hpp"

#include <webp/demux.h>

#include <cstring>

namespace tintype {
namespace {

// libwebp composites the frames.
class WebpReader final : public SubimageReader {
public:
    WebpReader(std::string_view bytes, std::string name) : name_(std::move(name)), space_(stated_color_space(bytes)) {
        const WebPData data{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
        decoder_.reset(WebPAnimDecoderNew(&data, nullptr));
        if (!decoder_ || WebPAnimDecoderGetInfo(decoder_.get(), &info_) == 0 || info_.frame_count == 0)
            throw damaged_image(name_, "");
    }

    std::optional<Subimage> next() override {
        if (WebPAnimDecoderHasMoreFrames(decoder_.get()) == 0) return std::nullopt;
        const auto start = std::uint32_t(end_);  // Unsigned, because libwebp's sum may wrap around.
        std::uint8_t* pixels = nullptr;
        if (WebPAnimDecoderGetNext(decoder_.get(), &pixels, &end_) == 0) throw damaged_image(name_, "");
        Image8 image(int(info_.canvas_width), int(info_.canvas_height));
        std::memcpy(&image.data()->r, pixels, 4 * image.count());
        return Subimage{.image = std::move(image),
                        .index = frames_++,
                        .seconds = (std::uint32_t(end_) - start) / 1000.0,
                        .space = space_};
    }

    std::optional<Playback> playback() const override { return Playback{.plays = info_.loop_count}; }

private:
    std::string name_;
    ImageColorSpace space_;
    std::unique_ptr<WebPAnimDecoder, decltype(&WebPAnimDecoderDelete)> decoder_{nullptr, WebPAnimDecoderDelete};
    WebPAnimInfo info_{};
    int frames_ = 0;
    int end_ = 0;  // Of the last frame, in milliseconds.
};

}  // namespace

bool is_animated_webp(std::string_view bytes) {
    WebPBitstreamFeatures features{};
    return is_webp(bytes) &&
           WebPGetFeatures(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(), &features) ==
               VP8_STATUS_OK &&
           features.has_animation != 0;
}

std::unique_ptr<SubimageReader> read_webp_frames(std::string_view bytes, const std::string& name) {
    return std::make_unique<WebpReader>(bytes, name);
}

}  // namespace tintype
