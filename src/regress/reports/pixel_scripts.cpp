#include "regress/reports/pixel_scripts.hpp"

#include "base/hash.hpp"
#include "image/mark.hpp"
#include "regress/reports/results_folder.hpp"

#include <fmt/core.h>

namespace tintype {
namespace {

constexpr std::uintmax_t largest_scripted_image = 64 << 20;  // In bytes. Browsers choke on much longer strings.

std::string to_base64(std::string_view bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text((bytes.size() + 2) / 3 * 4, '=');
    for (std::size_t from = 0, to = 0; from < bytes.size(); from += 3, to += 4) {
        const std::size_t count = std::min<std::size_t>(3, bytes.size() - from);
        std::uint32_t bits = 0;
        for (std::size_t i = 0; i < count; ++i) bits |= std::uint32_t(std::uint8_t(bytes[from + i])) << (16 - 8 * i);
        for (std::size_t i = 0; i <= count; ++i) text[to + i] = digits[bits >> (18 - 6 * i) & 63];
    }
    return text;
}

}  // namespace

std::string PixelScripts::add(const std::string& image) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(folder / image, error);
    if (error || size > largest_scripted_image) return {};
    std::string bytes;
    try {
        bytes = read_saved_file(folder, image);
    } catch (const Failure&) {
        return {};  // The report matters more than one image's colours.
    }
    std::string hash = content_hash(bytes);
    if (written.insert(hash).second)
        write({folder / "pixels" / (hash + ".js"),
               sealed(fmt::format("receivePng(\"{}\", \"{}\"); // {}\n", hash, to_base64(bytes), blank_mark()))});
    return hash;
}

}  // namespace tintype
