#include "base/heap.hpp"

#include <malloc.h>
#include <sys/resource.h>

#include <cstdlib>

namespace tintype {

// Page faults cost a fifth of a short run. So threads share one heap, whose start is kept when freed and used again.
// What does not fit there is mapped and given back as usual. Huge pages are left alone: a virtual machine hands idle
// ones back to its host, and is then slower with them.
void prepare_heap() {
    constexpr int kept_bytes = 384 << 20;
    constexpr int default_mmap_max = 65536;
    mallopt(M_ARENA_MAX, 1);  // A heap for each thread would also use up what `ulimit -v` allows.
    rlimit cap{};
    if (getrlimit(RLIMIT_AS, &cap) != 0 || cap.rlim_cur != RLIM_INFINITY) return;

    mallopt(M_TRIM_THRESHOLD, 2 * kept_bytes);
    mallopt(M_MMAP_MAX, 0);
    void* volatile start = std::malloc(kept_bytes);  // Volatile, or the compiler would drop the pair.
    std::free(start);
    mallopt(M_MMAP_MAX, default_mmap_max);
}

}  // namespace tintype
