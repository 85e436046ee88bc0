#include "batch/workers/worker_process.hpp"

#include "base/machine.hpp"
#include "batch/workers/serialization.hpp"
#include "batch/workers/signals.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstring>
#include <utility>

namespace tintype {
namespace {

// A worker sends this header, then `size` bytes of a serialized outcome. A size of 0 is only a progress report.
struct Header {
    std::uint64_t size;
    double progress;
};

template <class Plain>
std::string_view bytes_of(const Plain& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

[[noreturn]] void run_worker_loop(int socket, const Task& task) {
    Clock::time_point last_report = Clock::now();
    const Progress progress = [&](double fraction) {
        if (Clock::now() - last_report < std::chrono::milliseconds(50)) return;
        last_report = Clock::now();
        write_all(socket, bytes_of(Header{0, fraction}));
    };
    for (std::size_t index = 0; recv(socket, &index, sizeof index, MSG_WAITALL) == sizeof index;) {
        std::string packed;
        try {
            packed = serialize_outcome(task(index, progress));
        } catch (const std::exception&) {
            packed = serialize_outcome(Outcome().fail(current_failure()));
        }
        if (!write_all(socket, bytes_of(Header{packed.size(), 1})) || !write_all(socket, packed)) break;
    }
    _exit(0);
}

void set_up_worker(pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(0);
    // Ctrl-C reaches the whole process group; the parent decides what follows.
    std::signal(SIGINT, SIG_IGN);
    std::signal(SIGHUP, SIG_IGN);
    std::signal(SIGTERM, SIG_DFL);
    dup2(STDERR_FILENO, STDOUT_FILENO);  // What a driver prints must not end up in an image on standard output.
}

}  // namespace

WorkerProcess::WorkerProcess(int slot, const Task& task) : slot_(slot) {
    const auto start_failure = [] {
        if (errno == EAGAIN) return thread_limit_failure();
        return machine_failure("cannot start a worker process: " + std::generic_category().message(errno));
    };
    std::array<int, 2> sockets{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0) throw start_failure();
    socket_ = FileDescriptor(sockets[0]);
    const FileDescriptor worker_socket(sockets[1]);
    {
        const SignalBlocker blocker;
        const pid_t parent = getpid();
        pid_ = fork();
        if (pid_ < 0) throw start_failure();
        if (pid_ == 0) set_up_worker(parent);
        register_worker(slot_, pid_);
    }
    if (pid_ == 0) run_worker_loop(worker_socket.number(), task);
}

void WorkerProcess::assign(std::size_t index) {
    send(socket_.number(), &index, sizeof index, MSG_NOSIGNAL);
}

WorkerProcess::Update WorkerProcess::receive() {
    std::array<char, 1 << 16> chunk;
    const ssize_t got = read(socket_.number(), chunk.data(), chunk.size());
    if (got <= 0) return {.died = got == 0 || errno != EINTR};
    receive_buffer_.append(chunk.data(), got);

    Update update;
    for (Header header{}; receive_buffer_.size() >= sizeof header;) {
        std::memcpy(&header, receive_buffer_.data(), sizeof header);
        receive_buffer_.reserve(sizeof header + header.size);
        if (receive_buffer_.size() < sizeof header + header.size) break;
        update.progress = header.progress;
        if (header.size > 0)
            update.outcome = deserialize_outcome(std::string_view(receive_buffer_).substr(sizeof header, header.size));
        receive_buffer_ = receive_buffer_.substr(sizeof header + header.size);
    }
    return update;
}

std::string WorkerProcess::terminate() {
    if (pid_ <= 0) return {};
    const SignalBlocker blocker;
    int status = 0;
    kill(pid_, SIGKILL);
    waitpid(std::exchange(pid_, 0), &status, 0);
    register_worker(slot_, 0);
    return WIFSIGNALED(status) ? fmt::format("signal {}, {}", WTERMSIG(status), strsignal(WTERMSIG(status)))
                               : fmt::format("exit status {}", WEXITSTATUS(status));
}

}  // namespace tintype
