#include "base/parallel.hpp"

#include "base/machine.hpp"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <csignal>
#include <deque>

namespace tintype {
namespace {

std::atomic<int> budget = 0;

}  // namespace

class ThreadPool {
public:
    // It is never destroyed, since its threads never end. A child of fork() has none of them, and so starts anew.
    static ThreadPool& of_process() {
        static ThreadPool* pool = [] {
            pthread_atfork(nullptr, nullptr, [] { new (&of_process()) ThreadPool; });
            return new ThreadPool;
        }();
        return *pool;
    }

    void add(QueuedWork& work) {
        const std::lock_guard lock(mutex_);
        if (std::ssize(queue_) >= idle_threads_ && threads_ < thread_budget() - 1) start_thread();
        queue_.push_back(&work);
        changed_.notify_all();
    }

    void drop(QueuedWork& work) {
        std::unique_lock lock(mutex_);
        if (std::erase(queue_, &work) == 0) changed_.wait(lock, [&] { return work.is_done_; });
    }

    // Runs queued work until `awaited` is done, and that first. Without one, it never returns.
    void work_until(const QueuedWork* awaited) {
        std::unique_lock lock(mutex_);
        while (awaited == nullptr || !awaited->is_done_) {
            if (queue_.empty()) {
                ++idle_threads_;
                changed_.wait(lock);
                --idle_threads_;
                continue;
            }
            const auto own = std::ranges::find(queue_, awaited);
            QueuedWork* work = own != queue_.end() ? *own : queue_.front();
            std::erase(queue_, work);
            lock.unlock();
            work->work_();
            lock.lock();
            work->is_done_ = true;
            changed_.notify_all();
        }
    }

private:
    // The thread starts with its signals blocked, because their handlers expect the main thread.
    void start_thread() {
        sigset_t all, before;
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, &before);
        const auto run = [](void* pool) -> void* {
            static_cast<ThreadPool*>(pool)->work_until(nullptr);
            return nullptr;
        };
        pthread_t thread = 0;
        const int error = pthread_create(&thread, nullptr, run, this);
        pthread_sigmask(SIG_SETMASK, &before, nullptr);
        if (error != 0) throw thread_limit_failure();
        ++threads_;
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<QueuedWork*> queue_;
    int threads_ = 0;
    int idle_threads_ = 0;
};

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

QueuedWork::QueuedWork(std::function<void()> work) : work_(std::move(work)) {
    ThreadPool::of_process().add(*this);
}

QueuedWork::~QueuedWork() {
    ThreadPool::of_process().drop(*this);
}

void QueuedWork::finish() const {
    ThreadPool::of_process().work_until(this);
}

void parallel_for(int count, int chunk_size, const std::function<void(int begin, int end)>& body) {
    const int chunks = (count + chunk_size - 1) / chunk_size;
    std::atomic<int> next = 0;
    std::exception_ptr failure;
    std::once_flag has_failed;
    const auto work = [&] {
        try {
            for (int chunk = next++; chunk < chunks; chunk = next++)
                body(chunk * chunk_size, std::min(count, (chunk + 1) * chunk_size));
        } catch (...) {
            std::call_once(has_failed, [&] { failure = std::current_exception(); });
            next = chunks;
        }
    };
    {
        // Once this thread finds no chunk left, the helpers that have not started are dropped.
        std::deque<QueuedWork> helpers;
        for (int i = 1; i < std::min(chunks, thread_budget()); ++i) helpers.emplace_back(work);
        work();
    }
    if (failure) std::rethrow_exception(failure);
}

}  // namespace tintype
