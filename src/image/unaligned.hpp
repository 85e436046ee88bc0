#pragma once

#include <cstring>

namespace tintype {

// Reads a little-endian value from any address. The caller checks that all its bytes are there.
template <class Value>
Value load_unaligned(const char* bytes) {
    Value value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

}  // namespace tintype
