#include "base/files.hpp"
#include "base/tuning.hpp"
#include "batch/workers/signals.hpp"
#include "cli/command_line.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace {

// Opens /dev/null on each closed standard stream. Otherwise the next file or socket would get the stream's descriptor,
// and with it the stream's data. The mode is reversed, so that using the stream still fails.
void reserve_standard_streams() {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

}  // namespace

int main(int argc, char** argv) {
    using namespace tintype;
    reserve_standard_streams();
    prepare_heap();
    install_signal_handlers();
    try {
        return int(run_command_line(argc, argv));
    } catch (const std::exception&) {
        const Failure failure = current_failure();
        write_all(STDERR_FILENO, failure.what() + std::string("\n"));
        return int(failure.status());
    }
}
