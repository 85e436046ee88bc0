#pragma once

#include "base/files.hpp"

#include <cstdint>

namespace tintype {

struct AvailableResources {
    int cores;
    std::uint64_t memory;  // Bytes.
};

// What this process may use: the machine's, less what its affinity mask and control groups withhold.
// Tests give another `root` for /proc and /sys.
AvailableResources available_resources(const Path& root = "/");

// The maker, the model and the instruction sets that can change floating-point results, such as
// "AuthenticAMD 25 1 avx avx2 f16c fma sse4_1". Empty if the kernel does not say.
std::string cpu_kind(const Path& root = "/");

}  // namespace tintype
