#include "base/parallel.hpp"

#include "base/machine.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace tintype {
namespace {

std::atomic<int> budget = 0;

}  // namespace

int thread_budget() {
    if (budget == 0) budget = machine_allowance().cores;
    return budget;
}

void set_thread_budget(int threads) {
    budget = threads;
}

void parallel_for(int count, int grain, const std::function<void(int begin, int end)>& body) {
    const int runs = (count + grain - 1) / grain;
    std::atomic<int> next = 0;
    const auto work = [&] {
        for (int run = next++; run < runs; run = next++) body(run * grain, std::min(count, (run + 1) * grain));
    };
    std::vector<std::future<void>> helpers;
    for (int i = 1; i < std::min(runs, thread_budget()); ++i) helpers.push_back(std::async(std::launch::async, work));
    work();
    for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace tintype
