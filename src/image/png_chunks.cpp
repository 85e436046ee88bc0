#include "image/png_chunks.hpp"

#include <libdeflate.h>

namespace tintype {
namespace {

constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";
constexpr std::size_t chunk_overhead = 12;  // Length, type and checksum.

std::string big_endian_bytes(std::size_t value) {
    return {char(value >> 24), char(value >> 16), char(value >> 8), char(value)};
}

std::uint32_t checksum(std::string_view bytes) {
    return libdeflate_crc32(0, bytes.data(), bytes.size());
}

// The chunks up to the first of the type `last`, which is included.
std::vector<PngChunk> unchecked_chunks(std::string_view bytes, std::string_view last) {
    std::vector<PngChunk> chunks;
    for (bytes.remove_prefix(png_signature.size());
         bytes.size() >= chunk_overhead + big_endian(bytes) && (chunks.empty() || chunks.back().type != last);
         bytes.remove_prefix(chunk_overhead + big_endian(bytes)))
        chunks.push_back({bytes.substr(4, 4), bytes.substr(8, big_endian(bytes))});
    return chunks;
}

}  // namespace

std::uint32_t big_endian(std::string_view bytes) {
    std::uint32_t value = 0;
    for (const char byte : bytes.substr(0, 4)) value = value << 8 | static_cast<std::uint8_t>(byte);
    return value;
}

bool is_png(std::string_view bytes) {
    return bytes.starts_with(png_signature);
}

PngChunks split_png(std::string_view bytes) {
    if (!is_png(bytes)) return {{}, "it is not a PNG"};
    std::vector<PngChunk> chunks = unchecked_chunks(bytes, "IEND");
    // A checksum follows the type and the data, and covers both.
    for (const auto& [type, data] : chunks)
        if (checksum({type.begin(), data.end()}) != big_endian({data.end(), 4}))
            return {{}, "a checksum does not match"};
    if (chunks.empty() || chunks.back().type != "IEND") return {{}, "it is cut short"};
    return {std::move(chunks), {}};
}

std::vector<PngChunk> split_png_header(std::string_view bytes) {
    std::vector<PngChunk> chunks = unchecked_chunks(bytes, "IDAT");
    if (!chunks.empty() && chunks.back().type == "IDAT") chunks.pop_back();
    return chunks;
}

std::string_view find_png_chunk(std::string_view bytes, std::string_view type) {
    const std::vector<PngChunk> chunks = unchecked_chunks(bytes, type);
    return !chunks.empty() && chunks.back().type == type ? chunks.back().data : std::string_view();
}

std::size_t end_of_png_chunk(std::string_view bytes, std::size_t start) {
    return start + chunk_overhead + big_endian(bytes.substr(std::min(start, bytes.size())));
}

std::string png_chunk(std::string_view type, std::string_view data) {
    const std::string body = std::string(type).append(data);
    return big_endian_bytes(data.size()) + body + big_endian_bytes(checksum(body));
}

}  // namespace tintype
