#include "base/machine.hpp"

#include <doctest/doctest.h>
#include <unistd.h>

#include <map>

namespace tintype::machine_tests {
namespace {

AvailableResources resources_in(const std::string& memberships, const std::map<std::string, std::string>& group_files) {
    const Path root = std::filesystem::temp_directory_path() / ("tintype-groups-" + std::to_string(getpid()));
    write_file_atomically(root / "proc/self/cgroup", memberships);
    for (const auto& [name, text] : group_files) write_file_atomically(root / "sys/fs/cgroup" / name, text);
    const AvailableResources resources = available_resources(root);
    std::filesystem::remove_all(root);
    return resources;
}

}  // namespace

TEST_CASE("the tightest control group on the way to the process limits its resources") {
    const AvailableResources second = resources_in("0::/a/b\n", {{"a/cpu.max", "50000 100000\n"},
                                                                 {"a/memory.max", "2000000\n"},
                                                                 {"a/b/cpu.max", "max 100000\n"},
                                                                 {"a/b/memory.max", "1000000\n"},
                                                                 {"other/memory.max", "1\n"}});
    CHECK(second.cores == 1);
    CHECK(second.memory == 1000000);

    // A container sees its own group as the top.
    const AvailableResources first =
        resources_in("4:cpu,cpuacct:/pod/1\n3:memory:/pod/1\n", {{"cpu,cpuacct/cpu.cfs_quota_us", "100000\n"},
                                                                 {"cpu,cpuacct/cpu.cfs_period_us", "100000\n"},
                                                                 {"memory/memory.limit_in_bytes", "3000000\n"}});
    CHECK(first.cores == 1);
    CHECK(first.memory == 3000000);
}

TEST_CASE("the threads that are left are those of the fullest control group") {
    const auto left = [](const char* outer_current) {
        return resources_in("0::/a/b\n", {{"a/pids.max", "100\n"},
                                          {"a/pids.current", outer_current},
                                          {"a/b/pids.max", "20\n"},
                                          {"a/b/pids.current", "8\n"}})
            .threads;
    };
    CHECK(left("50\n") == 12);
    CHECK(left("97\n") == 3);
    CHECK(left("101\n") == 0);
}

TEST_CASE("a control group's path may hold colons") {
    const std::string group = "kubepods.slice:cri-containerd:abc";
    const AvailableResources resources = resources_in(
        "0::/" + group + "\n", {{group + "/cpu.max", "100000 100000\n"}, {group + "/memory.max", "2000000\n"}});
    CHECK(resources.cores == 1);
    CHECK(resources.memory == 2000000);
}

TEST_CASE("a control group with no limit leaves the whole machine") {
    const AvailableResources whole = resources_in("", {});
    const AvailableResources unlimited = resources_in("0::/\n", {{"cpu.cfs_quota_us", "-1\n"},
                                                                 {"cpu.cfs_period_us", "100000\n"},
                                                                 {"memory.max", "max\n"},
                                                                 {"memory.limit_in_bytes", "9223372036854771712\n"}});
    CHECK(unlimited.cores == whole.cores);
    CHECK(unlimited.memory == whole.memory);
}

}  // namespace tintype::machine_tests
