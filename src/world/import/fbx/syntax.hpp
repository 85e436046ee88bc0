#pragma once

#include "world/import/fbx/record.hpp"

#include <algorithm>
#include <cstring>

// The two ways in which records are written. Each parser returns a record whose children are those of the file.
namespace tintype::fbx {

constexpr int max_depth = 64;
constexpr std::size_t binary_header_size = 27;

Record parse_ascii(const FileData& file);
Record parse_binary(const FileData& file, int version, bool is_big_endian);

// The size of an element of a binary array, or 0 for an unknown type.
std::size_t element_size(char type);

template <class Number>
Number load(const char* bytes, bool is_big_endian) {
    std::array<char, sizeof(Number)> copy{};
    std::memcpy(copy.data(), bytes, copy.size());
    if (is_big_endian) std::ranges::reverse(copy);
    return std::bit_cast<Number>(copy);
}

}  // namespace tintype::fbx
