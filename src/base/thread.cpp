#include "base/thread.hpp"

#include "base/machine.hpp"

#include <pthread.h>
#include <sched.h>

#include <latch>

namespace tintype {

// Linux may queue a new thread behind its creator for 10 ms while another core idles. So it is moved off this core, and
// then left free to run anywhere.
Thread::Thread(std::function<void()> work) {
    std::packaged_task<void()> task(std::move(work));
    done_ = task.get_future();
    // A thread that has ended has the id 0, which would stand for this one.
    const auto moved = std::make_shared<std::latch>(1);
    try {
        thread_ = std::jthread([moved, run = std::move(task)]() mutable {
            run();
            moved->wait();
        });
    } catch (const std::system_error&) {
        throw thread_limit_failure();
    }
    if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        cpu_set_t others = allowed;
        CPU_CLR(sched_getcpu(), &others);
        for (const cpu_set_t& cores : {others, allowed})
            pthread_setaffinity_np(thread_.native_handle(), sizeof cores, &cores);
    }
    moved->count_down();
}

}  // namespace tintype
