#pragma once

#include "base/thread.hpp"

#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <vector>

namespace tintype {

// Runs tasks in the background, in order. Of thread_budget(), it leaves one thread to its owner, until that waits.
class TaskQueue {
public:
    TaskQueue() = default;
    TaskQueue(const TaskQueue&) = delete;
    TaskQueue& operator=(const TaskQueue&) = delete;
    ~TaskQueue();  // Drops the tasks that have not started, and waits for the others.

    template <class Work>
    auto add(Work work) {
        auto task = std::make_shared<std::packaged_task<decltype(work())()>>(std::move(work));
        push([task] { (*task)(); });
        return task->get_future();
    }

    // Runs tasks on this thread too, until the result is there.
    template <class Result>
    const Result& wait(const std::shared_future<Result>& result) {
        while (result.wait_for(std::chrono::seconds(0)) != std::future_status::ready && run_next()) {
        }
        return result.get();
    }

private:
    void push(std::function<void()> task);
    bool run_next(bool is_helper = false);

    std::mutex mutex_;
    std::deque<std::function<void()>> waiting_;
    int running_ = 0;
    std::vector<Thread> threads_;
};

}  // namespace tintype
