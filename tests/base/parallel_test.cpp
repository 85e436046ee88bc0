#include "base/parallel.hpp"

#include <doctest/doctest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <latch>
#include <thread>

namespace tintype {
namespace {

struct ThreeThreads {
    ThreeThreads() { set_thread_budget(3); }
    ThreeThreads(const ThreeThreads&) = delete;
    ThreeThreads& operator=(const ThreeThreads&) = delete;
    ~ThreeThreads() { set_thread_budget(0); }
};

// It hangs unless three threads work at once.
void meet_on_three_threads() {
    std::latch all(3);
    parallel_for(3, 1, [&](int, int) { all.arrive_and_wait(); });
}

}  // namespace

TEST_CASE_FIXTURE(ThreeThreads, "loops within loops and within futures visit each index once") {
    const auto sum = [] {
        std::atomic<int> total = 0;
        parallel_for(20, 3, [&](int begin, int end) {
            parallel_for(50, 7, [&](int first, int last) { total += (end - begin) * (last - first); });
        });
        return int(total);
    };
    const Future<int> one(sum), other(sum);
    CHECK(sum() + one.get() + other.get() == 3000);
}

TEST_CASE_FIXTURE(ThreeThreads, "a failure on any thread reaches the caller") {
    std::latch all(3);
    const std::thread::id caller = std::this_thread::get_id();
    const auto fail_on_others = [&](int, int) {
        all.arrive_and_wait();
        if (std::this_thread::get_id() != caller) throw std::range_error("");
    };
    CHECK_THROWS_AS(parallel_for(3, 1, fail_on_others), std::range_error);
    CHECK_THROWS_AS(Future<int>([]() -> int { throw std::range_error(""); }).get(), std::range_error);
}

TEST_CASE_FIXTURE(ThreeThreads, "a child of fork gets threads of its own") {
    meet_on_three_threads();
    const pid_t child = fork();
    if (child == 0) {
        alarm(20);
        meet_on_three_threads();
        _exit(0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    CHECK(status == 0);
}

}  // namespace tintype
