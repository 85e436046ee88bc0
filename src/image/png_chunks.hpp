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
    std::string damage;  // Empty when every chunk up to the last is whole and matches its checksum.
};

bool is_png(std::string_view bytes);
PngChunks split_png(std::string_view bytes);
std::string png_chunk(std::string_view type, std::string_view data);

// The first four bytes.
std::uint32_t big_endian(std::string_view bytes);

}  // namespace tintype
