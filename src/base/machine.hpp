#pragma once

#include "base/diagnostics.hpp"
#include "base/files.hpp"

#include <cstdint>

namespace tintype {

struct AvailableResources {
    int cores;
    std::uint64_t memory;  // Bytes.
    int threads;           // How many more may be started, processes included.
};

// What this process may use, given its affinity mask, its cgroup's limits and `ulimit -u`. Tests pass another `root`
// for /proc and /sys.
AvailableResources available_resources(const Path& root = "/");

// The error when a thread or a process cannot be started.
Failure thread_limit_failure();

// The CPU's vendor, model, and the instruction sets that can change floating-point results, such as "AuthenticAMD 25 1
// avx avx2 f16c fma sse4_1". Empty if the kernel does not report them.
std::string cpu_kind(const Path& root = "/");

// The linker's hash of this program, which tells two builds of one version apart.
std::string build_id();

}  // namespace tintype
