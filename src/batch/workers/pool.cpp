#include "batch/workers/pool.hpp"

#include <fmt/core.h>
#include <poll.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <utility>

namespace tintype {
namespace {

double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

class Pool {
public:
    Pool(const PoolOptions& options, const PoolWork& work) : options_(options), work_(work), seats_(options.workers) {}

    void run() {
        while (delivered_ < work_.count) {
            for (Seat& seat : seats_)
                if (!seat.task) give_work(seat);
            if (!finished_.empty()) deliver();
            wait_for_news();
            for (Seat& seat : seats_) check_time(seat);
        }
    }

private:
    struct Seat {
        std::unique_ptr<WorkerProcess> worker;
        std::optional<std::size_t> task;
        Clock::time_point started;
        Clock::time_point last_heard;
        double progress = 0;
    };

    void give_work(Seat& seat) {
        const bool too_far_ahead = options_.in_order && next_ >= delivered_ + 2 * seats_.size();
        if (next_ == work_.count || too_far_ahead) return;
        seat.task = next_++;
        seat.started = seat.last_heard = Clock::now();
        seat.progress = 0;
        try {
            if (!seat.worker) seat.worker = std::make_unique<WorkerProcess>(int(&seat - seats_.data()), work_.start);
            seat.worker->assign(*seat.task);
        } catch (const Failure& failure) {
            abandon(seat, failure);
        }
    }

    void wait_for_news() {
        std::vector<pollfd> watched;
        double progress = 0;
        for (const Seat& seat : seats_) {
            watched.push_back({seat.worker ? seat.worker->descriptor() : -1, POLLIN, 0});
            progress += seat.task ? seat.progress : 0;
        }
        if (std::ranges::none_of(seats_, [](const Seat& seat) { return seat.task.has_value(); })) return;
        work_.tick(progress);
        constexpr int tick_milliseconds = 50;
        const Clock::time_point before = Clock::now();
        const int ready = poll(watched.data(), watched.size(), tick_milliseconds);
        forgive_suspension(Clock::now() - before);
        if (ready <= 0) return;
        for (std::size_t i = 0; i < seats_.size(); ++i)
            if (watched[i].revents != 0) hear(seats_[i]);
    }

    // A wait this long means that Ctrl-Z or a scheduler stopped the run, which is not the tasks' doing.
    void forgive_suspension(Clock::duration waited) {
        if (waited < std::chrono::seconds(1)) return;
        for (Seat& seat : seats_) {
            seat.started += waited;
            seat.last_heard += waited;
        }
    }

    void hear(Seat& seat) {
        WorkerProcess::News news = seat.worker->receive();
        seat.last_heard = Clock::now();
        seat.progress = news.progress.value_or(seat.progress);
        if (news.outcome) finish(seat, std::move(*news.outcome));
        if (news.died && seat.task)
            abandon(seat,
                    machine_failure(fmt::format("the job {} crashed ({})", work_.name(*seat.task), seat.worker->end()),
                                    "the usual causes are too little memory and a fault in the graphics driver"));
        if (news.died) seat.worker.reset();
    }

    void check_time(Seat& seat) {
        if (!seat.task || (seat.worker->is_delivering() && seconds_since(seat.last_heard) < options_.stall_limit))
            return;
        if (options_.timeout && seconds_since(seat.started) > *options_.timeout)
            abandon(seat, machine_failure(
                              fmt::format("the job {} timed out after {} s", work_.name(*seat.task), *options_.timeout),
                              "raise --timeout, or look for an endless loop in a shader"));
        else if (!options_.timeout && seconds_since(seat.last_heard) > options_.stall_limit)
            abandon(seat, machine_failure(fmt::format("the job {} timed out: it made no progress for {} s",
                                                      work_.name(*seat.task), options_.stall_limit),
                                          "allow more with --timeout, or look for an endless loop in a shader"));
    }

    void abandon(Seat& seat, const Failure& failure) {
        Outcome outcome;
        outcome.fail(failure);
        finish(seat, std::move(outcome));
    }

    void finish(Seat& seat, Outcome outcome) {
        if (outcome.status == Status::machine_failed) seat.worker.reset();  // Its driver may be in any state.
        outcome.seconds = seconds_since(seat.started);
        finished_.emplace(*std::exchange(seat.task, std::nullopt), std::move(outcome));
    }

    // After the workers have their next tasks, so that they need not wait while files are written.
    void deliver() {
        while (!finished_.empty() && (!options_.in_order || finished_.begin()->first == delivered_)) {
            auto entry = finished_.extract(finished_.begin());
            ++delivered_;
            work_.deliver(entry.key(), std::move(entry.mapped()));
        }
    }

    const PoolOptions& options_;
    const PoolWork& work_;
    std::vector<Seat> seats_;
    std::map<std::size_t, Outcome> finished_;
    std::size_t next_ = 0;
    std::size_t delivered_ = 0;
};

}  // namespace

void run_pool(const PoolOptions& options, const PoolWork& work) {
    Pool(options, work).run();
}

}  // namespace tintype
