#include "image/unmarked.hpp"

#include "image/png_chunks.hpp"

#include <algorithm>
#include <set>

namespace tintype {
namespace {

using namespace std::string_view_literals;

std::string_view skip_bytes(std::string_view bytes, std::size_t count) {
    return bytes.substr(std::min(count, bytes.size()));
}

// Expects IHDR, the note, a single IDAT at the fastest compression, and IEND.
bool is_old_png(std::string_view bytes) {
    if (!skip_bytes(bytes, png_header_bytes + 4).starts_with("iTXttintype\0\0\0\0\0"sv)) return false;
    const std::size_t data = end_of_png_chunk(bytes, png_header_bytes);
    constexpr std::size_t end_chunk_bytes = 12;
    return "IDAT\x78\x01"sv.starts_with(skip_bytes(bytes, data + 4).substr(0, 6)) &&
           bytes.size() <= end_of_png_chunk(bytes, data) + end_chunk_bytes;
}

// Expects only the standard attributes and a provenance. Each is a name, a type, a little-endian size and the value.
bool is_old_exr_golden(std::string_view bytes) {
    const std::set<std::string_view> required{"channels",           "compression",       "dataWindow",
                                              "displayWindow",      "lineOrder",         "pixelAspectRatio",
                                              "screenWindowCenter", "screenWindowWidth", "type"};
    bool has_provenance = false;
    for (bytes = skip_bytes(bytes, 8); !bytes.empty() && bytes[0] != '\0';) {
        const std::string_view name = bytes.substr(0, bytes.find('\0'));
        if (name != "tintype" && !required.contains(name)) return false;
        bytes = skip_bytes(bytes, name.size() + 1);
        bytes = skip_bytes(bytes, std::min(bytes.find('\0'), bytes.size()) + 1);
        const std::string_view size = bytes.substr(0, 4);
        if (name == "tintype") has_provenance = skip_bytes(bytes, 4).starts_with('{');
        bytes = skip_bytes(bytes, 4 + std::size_t{big_endian(std::string(size.rbegin(), size.rend()))});
    }
    return has_provenance;
}

}  // namespace

bool is_unmarked_image(std::string_view file) {
    return is_png(file) ? is_old_png(file) : file.starts_with("\x76\x2f\x31\x01") && is_old_exr_golden(file);
}

bool is_unmarked_report(std::string_view file) {
    const auto holds = [&](std::string_view text) { return file.substr(0, 1024).find(text) != std::string::npos; };
    return holds(R"(<testsuites name="tintype")") || holds("<title>tintype: ") ||
           file.starts_with("{\n  \"format\": 1,\n  \"version\": \"0.");
}

}  // namespace tintype
