#pragma once

#include <sys/types.h>

#include <csignal>

namespace tintype {

constexpr int max_workers = 1024;

// After this, SIGINT, SIGTERM and SIGHUP kill the workers and then end this process with the same signal. A closed pipe
// or a file-size limit makes a write fail rather than end the process.
void install_signal_handlers();

// `pid` is 0 when the slot's worker has gone.
void register_worker(int slot, pid_t pid);

// Tells the signal handler whether it must erase the progress bar before exiting.
void set_progress_bar_shown(bool shown);

// Blocks SIGINT, SIGTERM and SIGHUP while it exists, so that a file is written whole or not at all.
class SignalBlocker {
public:
    SignalBlocker();
    SignalBlocker(const SignalBlocker&) = delete;
    SignalBlocker& operator=(const SignalBlocker&) = delete;
    ~SignalBlocker();

private:
    sigset_t previous_mask_{};
};

}  // namespace tintype
