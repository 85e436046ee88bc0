#include "image/webp_chunks.hpp"

#include "image/unaligned.hpp"

#include <cstdint>

namespace tintype {

bool is_webp(std::string_view bytes) {
    return bytes.starts_with("RIFF") && bytes.substr(0, 12).ends_with("WEBP");
}

// A chunk is its type, its size and its data, padded to an even length.
std::string_view find_webp_chunk(std::string_view bytes, std::string_view type) {
    for (std::size_t at = 12; at + 8 <= bytes.size();) {
        const auto size = load_unaligned<std::uint32_t>(&bytes[at + 4]);
        if (bytes.substr(at, 4) == type) return bytes.substr(at + 8, size);
        at += std::size_t{8} + size + size % 2;
    }
    return {};
}

}  // namespace tintype
