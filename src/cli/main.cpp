#include "base/files.hpp"
#include "batch/signals.hpp"
#include "cli/command_line.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

namespace {

// Or the next file or socket would take a closed stream's number, and get what is meant for it. Using one still fails.
void reserve_standard_streams() {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

// glibc reserves 64 MiB of address space for each thread's heap. On many cores, the driver's threads would use up all
// that `ulimit -v` or a scheduler allows.
void share_heaps_under_a_cap() {
    rlimit cap{};
    if (getrlimit(RLIMIT_AS, &cap) == 0 && cap.rlim_cur != RLIM_INFINITY) mallopt(M_ARENA_MAX, 2);
}

}  // namespace

int main(int argc, char** argv) {
    using namespace tintype;
    reserve_standard_streams();
    share_heaps_under_a_cap();
    install_signal_handlers();
    try {
        return int(run_command_line(argc, argv));
    } catch (const std::exception&) {
        const Failure failure = current_failure();
        write_all(STDERR_FILENO, failure.what() + std::string("\n"));
        return int(failure.status());
    }
}
