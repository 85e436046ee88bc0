#include "image/cicp.hpp"

#include "base/srgb.hpp"

#include <vector>

namespace tintype {
namespace {

constexpr int srgb_transfer = 13, pq_transfer = 16, hlg_transfer = 18;
constexpr double reference_white = 203;  // In cd/m2, from ITU-R BT.2408. It becomes 1.

// Table 2.
std::optional<Primaries> primaries_of_code(int code) {
    constexpr glm::dvec2 illuminant_c{0.31, 0.316};
    switch (code) {
    case 1: return Primaries{};
    case 4: return Primaries{{0.67, 0.33}, {0.21, 0.71}, {0.14, 0.08}, illuminant_c};
    case 5: return Primaries{{0.64, 0.33}, {0.29, 0.6}, {0.15, 0.06}};
    case 6:
    case 7: return Primaries{{0.63, 0.34}, {0.31, 0.595}, {0.155, 0.07}};
    case 8: return Primaries{{0.681, 0.319}, {0.243, 0.692}, {0.145, 0.049}, illuminant_c};
    case 9: return Primaries{{0.708, 0.292}, {0.17, 0.797}, {0.131, 0.046}};
    case 10: return Primaries{{1, 0}, {0, 1}, {0, 0}, {1 / 3.0, 1 / 3.0}};
    case 11: return Primaries{{0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}, {0.314, 0.351}};
    case 12: return Primaries{{0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}};
    case 22: return Primaries{{0.63, 0.34}, {0.295, 0.605}, {0.155, 0.077}};
    default: return std::nullopt;
    }
}

// The inverses of the curves in table 3, for a signal from 0 to 1.
std::optional<double> light_of_signal(int code, double signal) {
    switch (code) {
    case 1:
    case 6:
    case 11:
    case 12:
    case 14:
    case 15: return signal < 0.081 ? signal / 4.5 : std::pow((signal + 0.099) / 1.099, 1 / 0.45);
    case 4: return std::pow(signal, 2.2);
    case 5: return std::pow(signal, 2.8);
    case 7: return signal < 0.0913 ? signal / 4 : std::pow((signal + 0.1115) / 1.1115, 1 / 0.45);
    case 8: return signal;
    case 9: return signal > 0 ? std::pow(10, 2 * (signal - 1)) : 0;
    case 10: return signal > 0 ? std::pow(10, 2.5 * (signal - 1)) : 0;
    case srgb_transfer: return srgb_to_linear(float(signal));
    case pq_transfer: {
        const double power = std::pow(signal, 32 / 2523.0);
        const double ratio = std::max(power - 107 / 128.0, 0.0) / (2413 / 128.0 - 2392 / 128.0 * power);
        return std::pow(ratio, 8192 / 1305.0) * 10000 / reference_white;
    }
    case 17: return std::pow(signal, 2.6) * 52.37 / 48;
    case hlg_transfer:
        return signal <= 0.5 ? signal * signal / 3 : (std::exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    default: return std::nullopt;
    }
}

// HLG codes the light of the scene. This is what a display of 1000 cd/m2 makes of it: ITU-R BT.2100, table 5.
glm::vec3 displayed_hlg(glm::vec3 scene) {
    const float luminance = glm::dot(scene, glm::vec3(0.2627F, 0.678F, 0.0593F));
    return scene * std::pow(luminance, 0.2F) * float(1000 / reference_white);
}

template <class Channel>
AnyImage converted_by_codes(Raster<glm::vec<4, Channel>>& image, const ImageColorSpace& space) {
    constexpr int white = std::numeric_limits<Channel>::max();
    constexpr double step = (white + 1) / 256.0;  // Narrow range is from 16 to 235 of these.
    std::vector<float> light(white + 1);
    for (int value = 0; value <= white; ++value) {
        const double signal = space.is_narrow_range ? (value / step - 16) / 219 : double(value) / white;
        light[value] = float(light_of_signal(space.transfer, std::clamp(signal, 0.0, 1.0)).value());
    }
    const glm::mat3 matrix(to_srgb_primaries(space.primaries).value());
    const auto linear = [&](glm::vec<4, Channel> pixel) {
        const glm::vec3 color(light[pixel.r], light[pixel.g], light[pixel.b]);
        return glm::max(matrix * (space.transfer == hlg_transfer ? displayed_hlg(color) : color), 0.0F);
    };

    if (space.transfer == pq_transfer || space.transfer == hlg_transfer) {
        ImageF floats(image.width(), image.height());
        std::ranges::transform(image.pixels(), floats.data(),
                               [&](auto pixel) { return glm::vec4(linear(pixel), float(pixel.a) / white); });
        return floats;
    }
    for (auto& pixel : image.pixels()) {
        const glm::vec3 color = glm::min(linear(pixel), 1.0F);
        for (int c = 0; c < 3; ++c) pixel[c] = Channel(std::lround(linear_to_srgb(color[c]) * white));
    }
    return std::move(image);
}

}  // namespace

std::optional<ImageColorSpace> cicp_color_space(std::string_view chunk) {
    // PNG allows only the identity matrix, since it stores RGB.
    if (chunk.size() != 4 || chunk[2] != 0 || std::uint8_t(chunk[3]) > 1) return std::nullopt;
    const std::optional<Primaries> primaries = primaries_of_code(std::uint8_t(chunk[0]));
    const int transfer = std::uint8_t(chunk[1]);
    if (!primaries || !light_of_signal(transfer, 0)) return std::nullopt;
    const bool is_narrow = chunk[3] == 0;
    // Little CMS converts these, so that they round as the same pixels with an ICC profile do.
    if (transfer == srgb_transfer && !is_narrow) return ImageColorSpace{.primaries = *primaries};
    return ImageColorSpace{.primaries = *primaries, .transfer = transfer, .is_narrow_range = is_narrow};
}

void apply_cicp(AnyImage& image, const ImageColorSpace& space) {
    if (auto* words = std::get_if<Image16>(&image))
        image = converted_by_codes(*words, space);
    else if (auto* levels = std::get_if<Image8>(&image))
        image = converted_by_codes(*levels, space);
}

}  // namespace tintype
