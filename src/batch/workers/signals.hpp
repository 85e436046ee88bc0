#pragma once

#include <sys/types.h>

#include <csignal>

namespace tintype {

constexpr int max_workers = 1024;

// Ctrl-C, SIGTERM and SIGHUP then end the workers, and this process by the same signal. A closed pipe or a file-size
// limit makes a write fail rather than end the process.
void install_signal_handlers();

// `pid` is 0 when the slot's worker has gone.
void register_worker(int slot, pid_t pid);

// Whether a stop should first erase the terminal's last line.
void set_progress_bar_shown(bool shown);

// Makes those signals wait while it lives, so that a file is written whole or not at all.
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
