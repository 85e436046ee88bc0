#pragma once

#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <vector>

namespace tintype {

// Runs tasks in the background, in order, on as many threads as thread_budget() allows.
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

private:
    void push(std::function<void()> task);
    void drain();

    std::mutex mutex_;
    std::deque<std::function<void()>> waiting_;
    int running_ = 0;
    std::vector<std::future<void>> threads_;
};

}  // namespace tintype
