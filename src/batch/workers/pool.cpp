#include "batch/workers/pool.hpp"

#include <fmt/core.h>
#include <poll.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <utility>

namespace tintype {
namespace {

class Pool {
public:
    Pool(const PoolOptions& options, const PoolWork& work) : options_(options), work_(work), slots_(options.workers) {}

    void run() {
        while (delivered_ < work_.count) {
            for (WorkerSlot& slot : slots_)
                if (!slot.task) assign_task(slot);
            if (!finished_.empty()) deliver();
            poll_workers();
            for (WorkerSlot& slot : slots_) check_timeout(slot);
        }
    }

private:
    struct WorkerSlot {
        std::unique_ptr<WorkerProcess> worker;
        std::optional<std::size_t> task;
        Clock::time_point started;
        Clock::time_point last_message_at;
        double progress = 0;
    };

    void assign_task(WorkerSlot& slot) {
        const bool too_far_ahead = options_.in_order && next_ >= delivered_ + 2 * slots_.size();
        if (next_ == work_.count || too_far_ahead) return;
        slot.task = next_++;
        slot.started = slot.last_message_at = Clock::now();
        slot.progress = 0;
        try {
            if (!slot.worker) slot.worker = std::make_unique<WorkerProcess>(int(&slot - slots_.data()), work_.run);
            slot.worker->assign(*slot.task);
        } catch (const Failure& failure) {
            fail_task(slot, failure);
        }
    }

    void poll_workers() {
        std::vector<pollfd> watched;
        double progress = 0;
        for (const WorkerSlot& slot : slots_) {
            watched.push_back({slot.worker ? slot.worker->descriptor() : -1, POLLIN, 0});
            progress += slot.task ? slot.progress : 0;
        }
        if (std::ranges::none_of(slots_, [](const WorkerSlot& slot) { return slot.task.has_value(); })) return;
        work_.on_progress(progress);
        constexpr int poll_milliseconds = 50;
        const Clock::time_point before = Clock::now();
        const int ready = poll(watched.data(), watched.size(), poll_milliseconds);
        discount_suspended_time(Clock::now() - before);
        if (ready <= 0) return;
        for (std::size_t i = 0; i < slots_.size(); ++i)
            if (watched[i].revents != 0) receive_from(slots_[i]);
    }

    // A wait this long means that Ctrl-Z or a scheduler suspended the run, so it does not count towards timeouts.
    void discount_suspended_time(Clock::duration waited) {
        if (waited < std::chrono::seconds(1)) return;
        for (WorkerSlot& slot : slots_) {
            slot.started += waited;
            slot.last_message_at += waited;
        }
    }

    void receive_from(WorkerSlot& slot) {
        WorkerProcess::Update update = slot.worker->receive();
        slot.last_message_at = Clock::now();
        slot.progress = update.progress.value_or(slot.progress);
        if (update.outcome) finish(slot, std::move(*update.outcome));
        if (update.died && slot.task)
            fail_task(slot,
                      machine_failure(
                          fmt::format("the job {} crashed ({})", work_.name(*slot.task), slot.worker->terminate()),
                          "the usual causes are too little memory and a fault in the graphics driver"));
        if (update.died) slot.worker.reset();
    }

    void check_timeout(WorkerSlot& slot) {
        if (!slot.task ||
            (slot.worker->is_sending_outcome() && seconds_since(slot.last_message_at) < options_.stall_limit))
            return;
        if (options_.timeout && seconds_since(slot.started) > *options_.timeout)
            fail_task(slot, machine_failure(fmt::format("the job {} timed out after {} s", work_.name(*slot.task),
                                                        *options_.timeout),
                                            "raise --timeout, or look for an endless loop in a shader"));
        else if (!options_.timeout && seconds_since(slot.last_message_at) > options_.stall_limit)
            fail_task(slot, machine_failure(fmt::format("the job {} timed out: it made no progress for {} s",
                                                        work_.name(*slot.task), options_.stall_limit),
                                            "allow more with --timeout, or look for an endless loop in a shader"));
    }

    void fail_task(WorkerSlot& slot, const Failure& failure) { finish(slot, Outcome().fail(failure)); }

    void finish(WorkerSlot& slot, Outcome outcome) {
        if (outcome.status == Status::machine_failed) slot.worker.reset();  // Its driver may be in any state.
        outcome.seconds = seconds_since(slot.started);
        finished_.emplace(*std::exchange(slot.task, std::nullopt), std::move(outcome));
    }

    // Called after the workers have their next tasks, so that they do not idle while files are written.
    void deliver() {
        while (!finished_.empty() && (!options_.in_order || finished_.begin()->first == delivered_)) {
            auto entry = finished_.extract(finished_.begin());
            ++delivered_;
            work_.deliver(entry.key(), std::move(entry.mapped()));
        }
    }

    const PoolOptions& options_;
    const PoolWork& work_;
    std::vector<WorkerSlot> slots_;
    std::map<std::size_t, Outcome> finished_;
    std::size_t next_ = 0;
    std::size_t delivered_ = 0;
};

}  // namespace

void run_pool(const PoolOptions& options, const PoolWork& work) {
    Pool(options, work).run();
}

}  // namespace tintype
