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
    if (running_ >= thread_budget()) return;
    threads_.push_back(std::async(std::launch::async, [this] { drain(); }));
    ++running_;
}

void TaskQueue::drain() {
    std::unique_lock lock(mutex_);
    while (!waiting_.empty()) {
        std::function<void()> task = std::move(waiting_.front());
        waiting_.pop_front();
        lock.unlock();
        task();
        task = nullptr;
        lock.lock();
    }
    --running_;
}

}  // namespace tintype
