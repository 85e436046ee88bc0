#include "image/color_space.hpp"

#include "image/cicp.hpp"
#include "image/exr.hpp"
#include "image/exr_layers.hpp"
#include "image/png_chunks.hpp"
#include "image/radiance.hpp"
#include "image/tiff.hpp"
#include "image/webp_chunks.hpp"

#include <lcms2.h>
#include <libdeflate.h>

namespace tintype {
namespace {

std::string inflated_profile(std::string_view chunk) {
    const std::string_view deflated = chunk.substr(std::min(chunk.find('\0'), chunk.size()));
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    constexpr std::size_t largest = 16 << 20;
    for (std::size_t size = 1 << 16; inflater && deflated.size() > 2 && size <= largest; size *= 16) {
        std::string profile(size, '\0');
        std::size_t used = 0;
        if (libdeflate_zlib_decompress(inflater.get(), &deflated[2], deflated.size() - 2, profile.data(), size,
                                       &used) == LIBDEFLATE_SUCCESS)
            return profile.substr(0, used);
    }
    return {};
}

// Programs write a gamma of 2.2 to mean sRGB.
ImageColorSpace png_color_space(std::string_view bytes) {
    ImageColorSpace space;
    bool is_srgb = false;
    for (const auto& [type, data] : split_png_header(bytes)) {
        const auto number = [&data = data](int i) { return big_endian(data.substr(4 * std::size_t(i))) / 1e5; };
        // A cICP chunk that is understood overrides all others.
        if (const auto coded = type == "cICP" ? cicp_color_space(data) : std::nullopt) return *coded;
        if (type == "iCCP") space.icc_profile = inflated_profile(data);
        if (type == "sRGB") is_srgb = true;
        if (type == "gAMA" && data.size() == 4 && number(0) > 0 && std::abs(1 / number(0) - 2.2) > 0.05)
            space.gamma = 1 / number(0);
        if (type == "cHRM" && data.size() == 32)
            space.primaries = {
                {number(2), number(3)}, {number(4), number(5)}, {number(6), number(7)}, {number(0), number(1)}};
    }
    return is_srgb || !space.icc_profile.empty() ? ImageColorSpace{std::move(space.icc_profile)} : space;
}

// It is split over APP2 segments.
std::string jpeg_profile(std::string_view bytes) {
    constexpr std::string_view label("ICC_PROFILE\0", 12);
    std::string profile;
    for (bytes.remove_prefix(2); bytes.size() >= 4 && bytes[0] == '\xFF' && bytes[1] != '\xDA';) {
        const std::string_view segment = bytes.substr(0, 2 + (big_endian(bytes) & 0xFFFF));
        if (bytes[1] == '\xE2' && segment.size() > 18 && segment.substr(4).starts_with(label))
            profile += segment.substr(18);
        bytes.remove_prefix(segment.size());
    }
    return profile;
}

void convert_floats(ImageF& image, const ImageColorSpace& space) {
    constexpr double rounding = 1e-3;
    const glm::dmat3 matrix = to_srgb_primaries(space.primaries).value_or(glm::dmat3(1)),
                     change = matrix - glm::dmat3(1);
    const bool is_same_gamut = glm::length(change[0]) + glm::length(change[1]) + glm::length(change[2]) < rounding;
    for (glm::vec4& pixel : image.pixels()) {
        const glm::dvec3 color = glm::dvec3(pixel) / space.exposure;
        pixel = {is_same_gamut ? color : glm::max(matrix * color, 0.0), pixel.a};
    }
}

using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
using ToneCurve = std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)>;

Profile rgb_profile(const Primaries& primaries, const cmsToneCurve* curve) {
    const cmsCIExyY white{primaries.white.x, primaries.white.y, 1};
    const cmsCIExyYTRIPLE colors{{primaries.red.x, primaries.red.y, 1},
                                 {primaries.green.x, primaries.green.y, 1},
                                 {primaries.blue.x, primaries.blue.y, 1}};
    const ToneCurve copy(cmsDupToneCurve(curve), cmsFreeToneCurve);
    const std::array curves{copy.get(), copy.get(), copy.get()};
    return {copy ? cmsCreateRGBProfile(&white, &colors, curves.data()) : nullptr, cmsCloseProfile};
}

const cmsToneCurve* curve_of(const Profile& profile, cmsTagSignature tag) {
    return static_cast<const cmsToneCurve*>(cmsReadTag(profile.get(), tag));
}

// Null if the statement cannot be used. Grey images have been decoded to RGB.
Profile source_profile(const ImageColorSpace& space, const Profile& srgb) {
    if (space.icc_profile.empty()) {
        const ToneCurve power(cmsBuildGamma(nullptr, space.gamma.value_or(1)), cmsFreeToneCurve);
        return rgb_profile(to_srgb_primaries(space.primaries) ? space.primaries : Primaries{},
                           space.gamma ? power.get() : curve_of(srgb, cmsSigRedTRCTag));
    }
    Profile profile(cmsOpenProfileFromMem(space.icc_profile.data(), cmsUInt32Number(space.icc_profile.size())),
                    cmsCloseProfile);
    if (profile && cmsGetColorSpace(profile.get()) == cmsSigGrayData)
        return rgb_profile({}, curve_of(profile, cmsSigGrayTRCTag));
    return profile;
}

// Most profiles are sRGB itself, and converting would only round the values.
bool changes_colors(cmsHTRANSFORM transform, auto white) {
    using Pixel = glm::vec<4, decltype(white)>;
    for (int i = 0; i < 125; ++i) {
        const Pixel color(glm::vec4(i % 5, i / 5 % 5, i / 25, 4) * (float(white) / 4));
        Pixel result = color;
        cmsDoTransform(transform, &color, &result, 1);
        if (glm::distance(glm::vec4(color), glm::vec4(result)) > float(white) / 64) return true;
    }
    return false;
}

template <class Channel>
void convert_levels(Raster<glm::vec<4, Channel>>& image, const ImageColorSpace& space) {
    const Profile srgb(cmsCreate_sRGBProfile(), cmsCloseProfile), source = source_profile(space, srgb);
    if (!source) return;
    const cmsUInt32Number format = sizeof(Channel) == 1 ? TYPE_RGBA_8 : TYPE_RGBA_16;
    // For 16 bits, the fast path is a coarse table, which is wrong in the darks of a linear image.
    const std::unique_ptr<void, decltype(&cmsDeleteTransform)> transform(
        cmsCreateTransform(source.get(), format, srgb.get(), format, INTENT_RELATIVE_COLORIMETRIC,
                           sizeof(Channel) == 1 ? 0 : cmsFLAGS_NOOPTIMIZE),
        cmsDeleteTransform);
    if (transform && changes_colors(transform.get(), std::numeric_limits<Channel>::max()))
        cmsDoTransform(transform.get(), image.data(), image.data(), cmsUInt32Number(image.count()));
}

}  // namespace

ImageColorSpace stated_color_space(std::string_view bytes) {
    if (is_png(bytes)) return png_color_space(bytes);
    if (bytes.starts_with("\xFF\xD8")) return {jpeg_profile(bytes)};
    if (is_webp(bytes)) return {std::string(find_webp_chunk(bytes, "ICCP"))};
    if (is_tiff(bytes)) return {tiff_icc_profile(bytes)};
    if (is_exr(bytes)) {
        const ExrFile file(bytes, "");
        return {.primaries = file.parts()[beauty_layer(file).part].primaries};
    }
    const std::optional<RadianceHeader> header = is_radiance(bytes) ? read_radiance_header(bytes) : std::nullopt;
    return header ? ImageColorSpace{.primaries = header->primaries, .exposure = header->exposure} : ImageColorSpace{};
}

void apply_color_space(AnyImage& image, const ImageColorSpace& space) {
    if (space == ImageColorSpace{}) return;
    if (space.transfer != 0) return apply_cicp(image, space);
    if (auto* floats = std::get_if<ImageF>(&image)) convert_floats(*floats, space);
    if (auto* words = std::get_if<Image16>(&image)) convert_levels(*words, space);
    if (auto* levels = std::get_if<Image8>(&image)) convert_levels(*levels, space);
}

}  // namespace tintype
