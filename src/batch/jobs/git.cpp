#include "batch/jobs/git.hpp"

#include "base/diagnostics.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>

namespace tintype {
namespace {

// A hook is given the first three for its own repository, and they would mislead git in a subfolder or a submodule.
std::vector<std::string> git_environment() {
    constexpr std::array dropped{"GIT_DIR=", "GIT_WORK_TREE=", "GIT_INDEX_FILE=", "GIT_TERMINAL_PROMPT="};
    std::vector<std::string> variables{"GIT_TERMINAL_PROMPT=0"};
    for (char** variable = environ; *variable != nullptr; ++variable)
        if (std::ranges::none_of(dropped,
                                 [&](const char* name) { return std::string_view(*variable).starts_with(name); }))
            variables.emplace_back(*variable);
    return variables;
}

std::vector<char*> c_strings(std::vector<std::string>& texts) {
    auto pointers = vector_of(texts, [](std::string& text) { return text.data(); });
    pointers.push_back(nullptr);
    return pointers;
}

std::string contents_of(const FileDescriptor& file) {
    std::string bytes(std::max<off_t>(lseek(file.number(), 0, SEEK_END), 0), '\0');
    bytes.resize(std::max<ssize_t>(pread(file.number(), bytes.data(), bytes.size(), 0), 0));
    return bytes;
}

constexpr const char* unshallow_hint = "this clone is shallow; fetch its history with `git fetch --unshallow`";

bool is_shallow(const Path& repository) {
    return ask_git(repository, {"rev-parse", "--is-shallow-repository"}) == "true";
}

std::string fetch_hint(const Path& repository, const std::string& name) {
    const std::string base = name.substr(0, name.find_first_of("~^"));
    const bool shallow = is_shallow(repository);
    if (name.find("..") != std::string::npos) return R"(give one revision, or "A..." for where your branch left A)";
    const bool is_hash = base.size() >= 7 && base.find_first_not_of("0123456789abcdef") == std::string::npos;
    const bool has_base =
        run_git(repository, {"rev-parse", "--verify", "--end-of-options", base + "^{commit}"}).succeeded;
    // Git fetches no commit by a short hash.
    if (has_base || (is_hash && base.size() < 40)) return shallow ? unshallow_hint : "";
    const std::vector<std::string> remotes = split(ask_git(repository, {"remote"}), '\n');
    if (remotes[0].empty()) return "give a branch, a tag or a commit";
    const auto named =
        std::ranges::find_if(remotes, [&](const auto& remote) { return base.starts_with(remote + '/'); });
    const std::string remote = named != remotes.end() ? *named : remotes[0];
    const std::string wanted = named != remotes.end() ? base.substr(remote.size() + 1) + ":refs/remotes/" + base
                               : is_hash              ? base
                                                      : base + ':' + base;
    return fmt::format("{}fetch it with `git fetch {}{} {}`", shallow ? "this clone is shallow; " : "if it exists, ",
                       shallow && base == name ? "--depth=1 " : "", shell_word(remote), shell_word(wanted));
}

}  // namespace

GitResult run_git(const Path& folder, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"git", "--no-optional-locks", "-C", folder});
    std::vector<std::string> environment = git_environment();
    const FileDescriptor output(memfd_create("output", MFD_CLOEXEC)), errors(memfd_create("errors", MFD_CLOEXEC));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output.number(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors.number(), STDERR_FILENO);
    pid_t child = 0;
    const int error =
        posix_spawnp(&child, "git", &actions, nullptr, c_strings(arguments).data(), c_strings(environment).data());
    posix_spawn_file_actions_destroy(&actions);
    if (error == ENOENT) throw bad_usage("--against needs the program git, which is not on the PATH", "install git");
    if (error != 0) throw machine_failure("cannot start git: " + std::generic_category().message(error));
    int status = -1;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return {status == 0, contents_of(output), split(contents_of(errors), '\n')[0]};
}

std::string ask_git(const Path& folder, const std::vector<std::string>& arguments) {
    GitResult result = run_git(folder, arguments);
    if (!result.succeeded) throw bad_file("--against", "git says: " + result.complaint);
    if (result.output.ends_with('\n')) result.output.pop_back();
    return std::move(result.output);
}

std::string find_commit(const Path& repository, const std::string& name) {
    if (const std::size_t dots = name.find("..."); dots != std::string::npos) {
        const auto side = [&](const std::string& text) {
            return find_commit(repository, text.empty() ? "HEAD" : text);
        };
        const GitResult base =
            run_git(repository, {"merge-base", side(name.substr(0, dots)), side(name.substr(dots + 3))});
        if (base.succeeded) return split(base.output, '\n')[0];
        throw bad_file("--against", "the two sides of " + in_quotes(name) + " have no commit in common",
                       is_shallow(repository) ? unshallow_hint : "");
    }
    const GitResult found = run_git(repository, {"rev-parse", "--verify", "--end-of-options", name + "^{commit}"});
    if (found.succeeded && !found.output.starts_with('^')) return split(found.output, '\n')[0];
    throw bad_file("--against", "this repository has no revision " + in_quotes(name), fetch_hint(repository, name));
}

}  // namespace tintype
