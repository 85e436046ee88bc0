#include "base/files.hpp"
#include "batch/signals.hpp"
#include "cli/command_line.hpp"

#include <unistd.h>

int main(int argc, char** argv) {
    using namespace tintype;
    install_signal_handlers();
    try {
        return int(run_command_line(argc, argv));
    } catch (const std::exception&) {
        const Failure failure = current_failure();
        write_all(STDERR_FILENO, failure.what() + std::string("\n"));
        return int(failure.status());
    }
}
