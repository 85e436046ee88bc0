#pragma once

#include <span>
#include <string>
#include <string_view>

namespace tintype {

// XXH3-128 as 32 hexadecimal digits. Goldens store these, so the function is part of a file format.
std::string content_hash(std::string_view bytes);

// The same for the bytes of an array, whose elements must have no padding.
std::string hash_of(const auto& values) {
    return content_hash({reinterpret_cast<const char*>(std::data(values)), std::span(values).size_bytes()});
}

}  // namespace tintype
