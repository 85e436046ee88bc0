#pragma once

#include <functional>
#include <future>
#include <thread>

namespace tintype {

// Runs a function on another core, at once. The destructor waits for it. Throws a machine failure if no thread can be
// started.
class Thread {
public:
    explicit Thread(std::function<void()> work);

    void wait() { done_.get(); }  // Throws what the function threw.

private:
    std::future<void> done_;
    std::jthread thread_;
};

}  // namespace tintype
