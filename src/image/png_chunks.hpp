#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tintype {

struct PngChunk {
    std::string_view type;
    std::string_view data;
};

struct PngChunks {
    std::vector<PngChunk> chunks;
    std::string damage;  // What is wrong with the file. Empty if all chunks are complete and match their checksums.
};

constexpr std::size_t png_header_bytes = 33;  // The signature and IHDR.

bool is_png(std::string_view bytes);
PngChunks split_png(std::string_view bytes);
std::vector<PngChunk> split_png_header(std::string_view bytes);  // The chunks before the pixels, unchecked.
std::string_view find_png_chunk(std::string_view bytes, std::string_view type);  // Unchecked. Empty if there is none.
std::size_t end_of_png_chunk(std::string_view bytes, std::size_t start);         // It may lie beyond the bytes.
std::string png_chunk(std::string_view type, std::string_view data);

// Reads the first four bytes as a big-endian integer.
std::uint32_t big_endian(std::string_view bytes);

}  // namespace tintype
