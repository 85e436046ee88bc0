#include "batch/workers/signals.hpp"

#include "base/files.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>

namespace tintype {
namespace {

constexpr std::array stop_signals{SIGINT, SIGTERM, SIGHUP};

std::array<std::atomic<pid_t>, max_workers> worker_pids;
std::atomic<bool> bar_shown = false;

void stop(int signal) {
    for (const pid_t pid : worker_pids)
        if (pid != 0) kill(pid, SIGKILL);
    for (const pid_t pid : worker_pids)
        if (pid != 0) waitpid(pid, nullptr, 0);
    if (bar_shown) write_all(STDERR_FILENO, "\r\033[K");
    raise(signal);
    _exit(128 + signal);  // Default signal actions do not end PID 1 in a container.
}

}  // namespace

void install_signal_handlers() {
    struct sigaction action {};
    action.sa_handler = stop;
    action.sa_flags = SA_RESETHAND | SA_NODEFER;
    for (const int signal : stop_signals) {
        struct sigaction inherited {};
        sigaction(signal, nullptr, &inherited);
        // Under nohup, SIGHUP stays ignored.
        if (signal != SIGHUP || inherited.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
    }
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    std::signal(SIGCHLD, SIG_DFL);
}

void register_worker(int slot, pid_t pid) {
    worker_pids.at(slot) = pid;
}

void set_progress_bar_shown(bool shown) {
    bar_shown = shown;
}

SignalBlocker::SignalBlocker() {
    sigset_t blocked;
    sigemptyset(&blocked);
    for (const int signal : stop_signals) sigaddset(&blocked, signal);
    pthread_sigmask(SIG_BLOCK, &blocked, &previous_mask_);
}

SignalBlocker::~SignalBlocker() {
    pthread_sigmask(SIG_SETMASK, &previous_mask_, nullptr);
}

}  // namespace tintype
