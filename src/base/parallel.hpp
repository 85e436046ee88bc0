#pragma once

#include <functional>
#include <future>

// All work on other threads runs in one pool. A process gets its own at first use, so it may fork while none is
// running.
namespace tintype {

// How many threads may work at once, the caller's included. It defaults to the cores that are available to the process.
int thread_budget();
void set_thread_budget(int threads);

// Calls body(begin, end) for chunks of `chunk_size` indices that together cover [0, count), in no fixed order. The
// chunks do not depend on the number of threads.
void parallel_for(int count, int chunk_size, const std::function<void(int begin, int end)>& body);

// Work that waits for its turn in the pool. Throws a machine failure if the pool needs a thread and cannot start it.
class QueuedWork {
public:
    explicit QueuedWork(std::function<void()> work);  // It must not throw.
    QueuedWork(const QueuedWork&) = delete;
    QueuedWork& operator=(const QueuedWork&) = delete;
    ~QueuedWork();  // Drops the work if it has not started, and otherwise waits for it.

    // Returns once it is done. Until then, this thread works in the pool too.
    void finish() const;

private:
    friend class ThreadPool;
    std::function<void()> work_;
    bool is_done_ = false;
};

// A result that is computed in the background.
template <class Result>
class Future {
public:
    template <class Work>
    explicit Future(Work work) : task_(std::move(work)), result_(task_.get_future()), queued_([this] { task_(); }) {}

    // Throws what the work threw.
    decltype(auto) get() const {
        queued_.finish();
        return result_.get();
    }

private:
    std::packaged_task<Result()> task_;
    std::shared_future<Result> result_;
    QueuedWork queued_;
};

}  // namespace tintype
