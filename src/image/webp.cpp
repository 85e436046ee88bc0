#include "image/webp.hpp"

#include "base/diagnostics.hpp"
#include "image/mark.hpp"

#include <fmt/core.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include <cmath>

namespace tintype {
namespace {

WebPData webp_data(std::string_view bytes) {
    return {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
}

std::string take_webp_bytes(const std::uint8_t* bytes, std::size_t size) {
    const std::unique_ptr<void, decltype(&WebPFree)> owner(const_cast<std::uint8_t*>(bytes), WebPFree);
    if (size == 0) throw std::bad_alloc();
    return {reinterpret_cast<const char*>(bytes), size};
}

void check_mux(WebPMuxError result) {
    if (result != WEBP_MUX_OK)
        throw bad_usage("the frames do not fit into one WebP file", "take fewer or smaller frames");
}

}  // namespace

void check_webp_size(glm::ivec2 size) {
    if (std::max(size.x, size.y) > WEBP_MAX_DIMENSION)
        throw bad_usage(fmt::format("a WebP image has at most {} pixels on a side", WEBP_MAX_DIMENSION), "write a PNG");
}

std::string encode_webp_frame(const Image8& image) {
    check_webp_size(image.size());
    std::uint8_t* bytes = nullptr;
    const std::size_t size =
        WebPEncodeLosslessRGBA(&image.data()->r, image.width(), image.height(), 4 * image.width(), &bytes);
    return take_webp_bytes(bytes, size);
}

std::string encode_webp(const std::vector<std::string>& frames, double seconds_per_frame, std::string_view note) {
    const std::unique_ptr<WebPMux, decltype(&WebPMuxDelete)> mux(WebPMuxNew(), WebPMuxDelete);
    const auto start_of = [&](std::size_t frame) { return std::llround(1000 * seconds_per_frame * double(frame)); };
    for (std::size_t i = 0; i < frames.size(); ++i) {
        // Browsers slow a frame of 10 ms or less down to 100 ms.
        const WebPMuxFrameInfo frame{.bitstream = webp_data(frames[i]),
                                     .x_offset = 0,
                                     .y_offset = 0,
                                     .duration = int(std::clamp(start_of(i + 1) - start_of(i), 11LL, 0xffffffLL)),
                                     .id = WEBP_CHUNK_ANMF,
                                     .dispose_method = WEBP_MUX_DISPOSE_NONE,
                                     .blend_method = WEBP_MUX_NO_BLEND,
                                     .pad = {}};
        check_mux(frames.size() == 1 ? WebPMuxSetImage(mux.get(), &frame.bitstream, 0)
                                     : WebPMuxPushFrame(mux.get(), &frame, 0));
    }
    const WebPMuxAnimParams endless{.bgcolor = 0, .loop_count = 0};
    if (frames.size() > 1) check_mux(WebPMuxSetAnimationParams(mux.get(), &endless));
    const WebPData chunk = webp_data(note);
    check_mux(WebPMuxSetChunk(mux.get(), "TINT", &chunk, 0));
    WebPData file{};
    check_mux(WebPMuxAssemble(mux.get(), &file));
    return sealed(take_webp_bytes(file.bytes, file.size));
}

}  // namespace tintype
