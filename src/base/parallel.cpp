#include "base/parallel.hpp"

#include "base/machine.hpp"
#include "base/thread.hpp"

#include <algorithm>
#include <atomic>
#include <vector>

namespace tintype {
namespace {

std::atomic<int> budget = 0;

}  // namespace

int thread_budget() {
    if (budget == 0) {
        const AvailableResources machine = available_resources();
        budget = std::clamp(machine.threads / 2, 1, machine.cores);
    }
    return budget;
}

void set_thread_budget(int threads) {
    budget = threads;
}

void parallel_for(int count, int chunk_size, const std::function<void(int begin, int end)>& body) {
    const int chunks = (count + chunk_size - 1) / chunk_size;
    std::atomic<int> next = 0;
    const auto work = [&] {
        for (int chunk = next++; chunk < chunks; chunk = next++)
            body(chunk * chunk_size, std::min(count, (chunk + 1) * chunk_size));
    };
    std::vector<Thread> helpers;
    for (int i = 1; i < std::min(chunks, thread_budget()); ++i) helpers.emplace_back(work);
    work();
    for (Thread& helper : helpers) helper.wait();
}

}  // namespace tintype
