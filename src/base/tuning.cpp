#include "base/tuning.hpp"

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

namespace tintype {
namespace {

bool is_heap_kept = false;

}  // namespace

// Page faults cost a fifth of a short run. To avoid them, all threads share one arena, whose first `kept_bytes` are
// reused and not returned to the system when freed. Large allocations that do not fit there use mmap. Huge pages are
// not requested: a virtual machine gives idle ones back, and is then slower with them.
void prepare_heap() {
    constexpr int kept_bytes = 384 << 20;
    constexpr int default_mmap_max = 65536;
    // An arena per thread would also use up the address space under `ulimit -v`. A sanitizer's heap takes no options.
    if (mallopt(M_ARENA_MAX, 1) == 0) return;
    rlimit cap{};
    if (getrlimit(RLIMIT_AS, &cap) != 0 || cap.rlim_cur != RLIM_INFINITY) return;

    mallopt(M_TRIM_THRESHOLD, 2 * kept_bytes);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);  // The driver allocates and frees blocks below this for each draw.
    mallopt(M_MMAP_MAX, 0);
    // Volatile, or the compiler would optimize the malloc and free away.
    void* volatile start = std::malloc(kept_bytes);
    std::free(start);
    mallopt(M_MMAP_MAX, default_mmap_max);
    is_heap_kept = true;
}

void populate(void* block, std::size_t bytes) {
    constexpr std::size_t piece = 1 << 20;
    volatile char* start = static_cast<char*>(block);
    parallel_for(int(bytes / piece), 4, [&, page = getpagesize()](int begin, int end) {
        for (std::size_t at = begin * piece; at < end * piece; at += page) start[at] = 0;
    });
}

void populate_for_frame(std::size_t pixels) {
    constexpr std::size_t spare = 4 << 20, compiler = 20 << 20, most_pixels = 1 << 21;
    if (!is_heap_kept) return;
    pixels = std::min(pixels, most_pixels);
    // The frame with its depth is needed first, and then the compiler and the sum of the samples.
    const std::array sizes{pixels * 20 + spare, pixels * 24 + compiler};
    const std::array blocks{std::malloc(sizes[0]), std::malloc(sizes[1])};
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        if (blocks.at(i) != nullptr) populate(blocks.at(i), sizes.at(i));
        std::free(blocks.at(i));
    }
}

void choose_compile_effort(double samples) {
    constexpr double few_samples = 2e7;
    const char* set = std::getenv("GALLIVM_PERF");
    if (const std::string flags = set != nullptr ? set : ""; samples <= few_samples && !flags.ends_with(",nopt"))
        setenv("GALLIVM_PERF", (flags + ",nopt").c_str(), 1);
}

}  // namespace tintype
