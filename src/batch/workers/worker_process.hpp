#pragma once

#include "batch/jobs/job.hpp"

#include <sys/types.h>

#include <functional>

namespace tintype {

using Progress = std::function<void(double)>;  // From 0 to 1.
using Task = std::function<Outcome(std::size_t index, const Progress& progress)>;

// A forked copy of this process that runs tasks by number. It cannot outlive its parent.
class WorkerProcess {
public:
    WorkerProcess(int slot, const Task& task);
    WorkerProcess(const WorkerProcess&) = delete;
    WorkerProcess& operator=(const WorkerProcess&) = delete;
    ~WorkerProcess() { terminate(); }

    struct Update {
        std::optional<double> progress{};
        std::optional<Outcome> outcome{};
        bool died = false;
    };

    void assign(std::size_t index);

    // Call receive() when this is readable.
    int descriptor() const { return socket_.number(); }
    Update receive();

    // Whether it has finished its task, and the outcome is on its way.
    bool is_sending_outcome() const { return !receive_buffer_.empty(); }

    // Kills the process if it is still running, and returns a description of how it ended.
    std::string terminate();

private:
    int slot_;
    pid_t pid_ = 0;
    FileDescriptor socket_;
    std::string receive_buffer_;
};

}  // namespace tintype
