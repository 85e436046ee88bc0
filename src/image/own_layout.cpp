#include "image/own_layout.hpp"

#include "base/diagnostics.hpp"
#include "base/limits.hpp"
#include "image/png_chunks.hpp"
#include "image/trailing_note.hpp"

#include <set>
#include <string>

namespace tintype {
namespace {

using namespace std::string_view_literals;

std::string_view skip_bytes(std::string_view bytes, std::size_t count) {
    return bytes.substr(std::min(count, bytes.size()));
}

// Expects IHDR, the note, a single IDAT and IEND.
bool is_own_png(std::string_view bytes, std::uint64_t size) {
    constexpr std::size_t end_of_header = 33, chunk_overhead = 12;
    const std::string_view note = skip_bytes(bytes, end_of_header);
    if (!skip_bytes(note, 4).starts_with("iTXttintype\0\0\0\0\0"sv)) return false;
    const std::size_t start_of_data = end_of_header + chunk_overhead + big_endian(note);
    const std::string_view data = skip_bytes(bytes, start_of_data);
    return data.size() < 8 ||
           (data.substr(4, 4) == "IDAT" && size <= start_of_data + big_endian(data) + 2 * chunk_overhead);
}

// Expects the JFIF header, the note as a comment of 32 hex digits, and both quantisation tables in one segment, which
// libjpeg never writes.
bool is_own_jpeg(std::string_view bytes) {
    constexpr std::size_t end_of_header = 20, digits = 32;
    const std::string_view comment = skip_bytes(bytes, end_of_header);
    return comment.starts_with("\xff\xfe\x00\x22"sv) &&
           skip_bytes(comment, 4).find_first_not_of("0123456789abcdef") == digits &&
           skip_bytes(comment, 4 + digits).starts_with("\xff\xdb\x00\x84"sv);
}

// Expects only the standard attributes and the note. Each is a name, a type, a little-endian size and the value.
bool is_own_exr(std::string_view bytes) {
    const std::set<std::string_view> required{"channels",           "compression",       "dataWindow",
                                              "displayWindow",      "lineOrder",         "pixelAspectRatio",
                                              "screenWindowCenter", "screenWindowWidth", "type"};
    bool has_note = false;
    for (bytes = skip_bytes(bytes, 8); !bytes.empty() && bytes[0] != '\0';) {
        const std::string_view name = bytes.substr(0, bytes.find('\0'));
        if (name != "tintype" && !required.contains(name)) return false;
        has_note = has_note || name == "tintype";
        bytes = skip_bytes(bytes, name.size() + 1);
        bytes = skip_bytes(bytes, std::min(bytes.find('\0'), bytes.size()) + 1);
        const std::string_view size = bytes.substr(0, 4);
        bytes = skip_bytes(bytes, 4 + std::size_t{big_endian(std::string(size.rbegin(), size.rend()))});
    }
    return has_note;
}

}  // namespace

bool has_own_layout(std::string_view start, std::uint64_t size) {
    if (is_png(start)) return is_own_png(start, size);
    if (start.starts_with("\xff\xd8")) return is_own_jpeg(start);
    return start.starts_with("\x76\x2f\x31\x01") && is_own_exr(start);
}

bool is_own_image(const Path& file) {
    constexpr std::uint64_t header_bytes = 16 << 20;  // Room for the note of a scene with many files.
    try {
        if (extension_of(file) == ".webp" || extension_of(file) == ".gif")
            return trailing_note(read_file(file, limits::asset_bytes)).has_value();
        const std::string start = read_file_start(file, header_bytes);
        return has_own_layout(start, std::filesystem::file_size(file));
    } catch (const Failure&) {
        return false;
    }
}

}  // namespace tintype
