#pragma once

#include <functional>

namespace tintype {

// How many threads one parallel_for may use. It defaults to the cores that are available to the process.
int thread_budget();
void set_thread_budget(int threads);

// Calls body(begin, end) for chunks of `chunk_size` indices that together cover [0, count), in no fixed order. The
// chunks do not depend on the number of threads. All threads end with the call, so a process can fork between calls.
void parallel_for(int count, int chunk_size, const std::function<void(int begin, int end)>& body);

}  // namespace tintype
