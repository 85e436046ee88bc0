#include "base/heap.hpp"

#include "base/parallel.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <vector>

namespace tintype {

// Page faults cost a fifth of a short run. To avoid them, all threads share one arena, whose first `kept_bytes` are
// reused and not returned to the system when freed. Large allocations that do not fit there use mmap. Huge pages are
// not requested: a virtual machine returns idle ones to its host, and is then slower with them.
void prepare_heap() {
    constexpr int kept_bytes = 384 << 20;
    constexpr int default_mmap_max = 65536;
    mallopt(M_ARENA_MAX, 1);  // An arena per thread would also use up the address space under `ulimit -v`.
    rlimit cap{};
    if (getrlimit(RLIMIT_AS, &cap) != 0 || cap.rlim_cur != RLIM_INFINITY) return;

    mallopt(M_TRIM_THRESHOLD, 2 * kept_bytes);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);  // The driver allocates and frees blocks below this for each draw.
    mallopt(M_MMAP_MAX, 0);
    // Volatile, or the compiler would optimize the malloc and free away.
    void* volatile start = std::malloc(kept_bytes);
    std::free(start);
    mallopt(M_MMAP_MAX, default_mmap_max);
}

void prefault_heap(std::initializer_list<std::size_t> blocks) {
    std::vector<std::unique_ptr<char[]>> held;  // NOLINT(modernize-avoid-c-arrays)
    for (const std::size_t bytes : blocks) held.emplace_back(new (std::nothrow) char[bytes]);
    for (auto block = held.begin(); const std::size_t bytes : blocks) {
        volatile char* start = block->get();
        for (std::size_t at = 0; start != nullptr && at < bytes; at += getpagesize()) start[at] = 0;
        block++->reset();
    }
}

void populate(void* block, std::size_t bytes) {
    constexpr std::size_t piece = 8 << 20;
    char* start = static_cast<char*>(block) - reinterpret_cast<std::uintptr_t>(block) % getpagesize();
    parallel_for(int(bytes / piece), 1, [&](int i, int) { madvise(start + i * piece, piece, MADV_POPULATE_WRITE); });
}

}  // namespace tintype
