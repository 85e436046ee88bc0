#pragma once

#include "base/files.hpp"

#include <cstdint>

namespace tintype {

struct Allowance {
    int cores;
    std::uint64_t memory;  // Bytes.
};

// What this process may use: the machine's, less what its affinity mask and control groups withhold.
// Tests give another `root` for /proc and /sys.
Allowance machine_allowance(const Path& root = "/");

}  // namespace tintype
