#include "base/heap.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <cstdlib>

namespace tintype {

// Page faults cost a fifth of a short run. So threads share one heap, whose start is made of huge pages and is kept
// when freed. What does not fit there is mapped and given back as usual.
void prepare_heap() {
    constexpr int kept_bytes = 384 << 20, huge_page = 2 << 20;
    constexpr int usual_most_maps = 65536;
    mallopt(M_ARENA_MAX, 1);  // A heap for each thread would also use up what `ulimit -v` allows.
    rlimit cap{};
    if (getrlimit(RLIMIT_AS, &cap) != 0 || cap.rlim_cur != RLIM_INFINITY) return;

    mallopt(M_TRIM_THRESHOLD, 2 * kept_bytes);
    mallopt(M_MMAP_MAX, 0);
    void* start = std::aligned_alloc(huge_page, kept_bytes);
    if (start != nullptr) madvise(start, kept_bytes, MADV_HUGEPAGE);
    std::free(start);
    mallopt(M_MMAP_MAX, usual_most_maps);
}

}  // namespace tintype
