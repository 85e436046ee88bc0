#include "base/machine.hpp"

#include "base/hash.hpp"
#include "base/text.hpp"

#include <link.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <set>
#include <span>
#include <sstream>

namespace tintype {
namespace {

// 0 when the file is absent or says that there is no limit ("max" or -1).
double read_limit(const Path& file, int position = 0) {
    std::ifstream stream(file);
    double value = 0;
    for (int i = 0; i <= position; ++i)
        if (!(stream >> value)) return 0;
    return std::max(value, 0.0);
}

// Each limit is read under its cgroup v2 file name, then under its v1 name.
void apply_cgroup(const Path& group, AvailableResources& resources) {
    const auto limit_cores = [&](double quota, double period) {
        if (quota > 0 && period > 0)
            resources.cores = int(std::min<double>(resources.cores, std::ceil(quota / period)));
    };
    limit_cores(read_limit(group / "cpu.max"), read_limit(group / "cpu.max", 1));
    limit_cores(read_limit(group / "cpu.cfs_quota_us"), read_limit(group / "cpu.cfs_period_us"));
    for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
        const double bytes = read_limit(group / name);
        if (bytes > 0 && bytes < double(resources.memory)) resources.memory = std::uint64_t(bytes);
    }
    if (const double threads = read_limit(group / "pids.max"); threads > 0)
        resources.threads = int(std::clamp<double>(threads - read_limit(group / "pids.current"), 0, resources.threads));
}

// RLIMIT_NPROC counts all threads of the user, and does not bind root.
int threads_left_to_user() {
    constexpr int plenty = 8192;
    rlimit limit{};
    struct sysinfo system {};
    if (getuid() == 0 || getrlimit(RLIMIT_NPROC, &limit) != 0 || sysinfo(&system) != 0 ||
        limit.rlim_cur > rlim_t{system.procs} + plenty)
        return plenty;
    int left = int(limit.rlim_cur);
    std::error_code error;
    for (std::filesystem::directory_iterator entry("/proc", error), end; entry != end; entry.increment(error))
        if (struct stat tasks{}; !entry->is_symlink(error) && stat((entry->path() / "task").c_str(), &tasks) == 0 &&
                                 tasks.st_uid == getuid())
            left -= int(tasks.st_nlink) - 2;  // A folder has two links, and one for each folder in it.
    return std::max(left, 0);
}

}  // namespace

AvailableResources available_resources(const Path& root) {
    cpu_set_t mask;
    const bool masked = sched_getaffinity(0, sizeof mask, &mask) == 0;
    AvailableResources resources{.cores = masked ? CPU_COUNT(&mask) : int(sysconf(_SC_NPROCESSORS_ONLN)),
                                 .memory = std::uint64_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE),
                                 .threads = threads_left_to_user()};

    std::ifstream memberships(root / "proc/self/cgroup");  // Lines of "id:controllers:path".
    for (std::string line; std::getline(memberships, line);) {
        const std::vector<std::string> parts = split(line, ':');
        if (parts.size() < 3) continue;
        const Path path = join({parts.begin() + 2, parts.end()}, ":");  // Kubernetes puts colons in it.
        Path group = root / "sys/fs/cgroup" / parts[1];
        apply_cgroup(group, resources);
        for (const Path& step : path.relative_path()) apply_cgroup(group /= step, resources);
    }
    return resources;
}

Failure thread_limit_failure() {
    return machine_failure(
        "cannot start a thread: the limit on threads and processes is reached, or memory has run out",
        "raise `ulimit -u` or the container's limit on processes, or give a lower -j");
}

std::string cpu_kind(const Path& root) {
    const std::set<std::string> identity_keys{"vendor_id", "cpu family", "model", "CPU implementer", "CPU part"};
    const std::set<std::string> arithmetic_flags{"sse4_1", "avx", "avx2", "avx512f", "f16c", "fma", "asimd", "sve"};
    std::vector<std::string> words;
    std::set<std::string> flags;
    std::ifstream info(root / "proc/cpuinfo");  // Lines of "key : value". A blank line ends the first core's entry.
    for (std::string line; std::getline(info, line) && !line.empty();) {
        const std::string key = line.substr(0, line.find_first_of("\t:"));
        std::istringstream values(line.substr(line.find(':') + 1));
        for (std::string word; values >> word;) {
            if (identity_keys.contains(key)) words.push_back(word);
            if ((key == "flags" || key == "Features") && arithmetic_flags.contains(word)) flags.insert(word);
        }
    }
    words.insert(words.end(), flags.begin(), flags.end());
    return join(words, " ");
}

std::string build_id() {
    std::string notes;
    // The first object is the program. Its note segments hold the build id, and little else.
    const auto read_notes = [](dl_phdr_info* program, std::size_t, void* into) {
        for (const auto& segment : std::span(program->dlpi_phdr, program->dlpi_phnum)) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): The loader gives addresses as numbers.
            const auto* start = reinterpret_cast<const char*>(program->dlpi_addr + segment.p_vaddr);
            if (segment.p_type == PT_NOTE) static_cast<std::string*>(into)->append(start, segment.p_memsz);
        }
        return 1;
    };
    dl_iterate_phdr(read_notes, &notes);
    return content_hash(notes);
}

}  // namespace tintype
