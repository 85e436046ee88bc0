#include "base/task_queue.hpp"

#include "base/parallel.hpp"

namespace tintype {

TaskQueue::~TaskQueue() {
    {
        const std::lock_guard lock(mutex_);
        waiting_.clear();
    }
    threads_.clear();
}

void TaskQueue::push(std::function<void()> task) {
    const std::lock_guard lock(mutex_);
    waiting_.push_back(std::move(task));
    if (running_ >= std::max(thread_budget() - 1, 1)) return;
    threads_.emplace_back([this] {
        while (run_next(true)) {
        }
    });
    ++running_;
}

bool TaskQueue::run_next(bool is_helper) {
    std::unique_lock lock(mutex_);
    if (waiting_.empty()) {
        if (is_helper) --running_;
        return false;
    }
    const std::function<void()> task = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    task();
    return true;
}

}  // namespace tintype
