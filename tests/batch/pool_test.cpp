#include "batch/workers/pool.hpp"

#include <doctest/doctest.h>
#include <unistd.h>

#include <thread>

namespace tintype::pool_tests {
namespace {

using namespace std::chrono_literals;

// In the order of delivery.
std::vector<Outcome> outcomes_of(const PoolOptions& options, std::size_t count, const Task& task) {
    std::vector<Outcome> outcomes;
    run_pool(options, {.count = count,
                       .run = task,
                       .name = [](std::size_t index) { return "number " + std::to_string(index); },
                       .deliver = [&](std::size_t, Outcome outcome) { outcomes.push_back(std::move(outcome)); }});
    return outcomes;
}

}  // namespace

TEST_CASE("a worker is reused until it dies, and its death costs one task") {
    const std::vector<Outcome> outcomes = outcomes_of({}, 4, [](std::size_t index, const Progress&) {
        if (index == 2) _exit(0);
        return Outcome{.notes = {std::to_string(getpid())}};
    });
    REQUIRE(outcomes.size() == 4);
    CHECK(outcomes[0].notes.at(0) == outcomes[1].notes.at(0));
    CHECK(outcomes[2].status == Status::machine_failed);
    CHECK(outcomes[2].diagnostics.at(0).message == "the job number 2 crashed (exit status 0)");
    CHECK(outcomes[3].status == Status::done);
    CHECK(outcomes[3].notes.at(0) != outcomes[0].notes.at(0));
}

TEST_CASE("without a time-out, only a task that makes no progress is ended") {
    const auto task = [](std::size_t index, const Progress& progress) {
        if (index == 0) std::this_thread::sleep_for(1h);
        for (int step = 0; step < 30; ++step) {
            std::this_thread::sleep_for(100ms);
            progress(step / 30.0);
        }
        return Outcome{};
    };
    const std::vector<Outcome> outcomes = outcomes_of({.workers = 2, .stall_limit = 2, .in_order = true}, 2, task);
    CHECK(outcomes.at(0).diagnostics.at(0).message == "the job number 0 timed out: it made no progress for 2 s");
    CHECK(outcomes.at(1).status == Status::done);
}

TEST_CASE("large outcomes arrive whole, and in order when asked") {
    const auto task = [](std::size_t index, const Progress&) {
        if (index == 0) std::this_thread::sleep_for(100ms);
        return Outcome{.files = {{"file", std::string(1 << 20, char(index))}}};
    };
    const std::vector<Outcome> outcomes = outcomes_of({.workers = 3, .in_order = true}, 10, task);
    for (std::size_t i = 0; i < 10; ++i) CHECK((outcomes.at(i).files.at(0).bytes == std::string(1 << 20, char(i))));
}

}  // namespace tintype::pool_tests
