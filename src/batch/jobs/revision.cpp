#include "batch/jobs/revision.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "batch/jobs/git.hpp"

#include <fmt/core.h>

namespace tintype {
namespace {

constexpr std::string_view folder_mode = "040000", link_mode = "120000", submodule_mode = "160000";
constexpr std::string_view lfs_pointer_start = "version https://git-lfs";

}  // namespace

Revision::Revision(const Path& folder, std::string name) : name_(std::move(name)) {
    const Path top = resolved(ask_git(folder, {"rev-parse", "--show-toplevel"}));
    add_repository(top, find_commit(top, name_));
}

void Revision::add_repository(const Path& top, const std::string& commit) {
    repositories_.push_back({top, commit});
    // Each record is "MODE TYPE OBJECT", a tab and the path.
    for (const std::string& record : split(ask_git(top, {"ls-tree", "-r", "-t", "-z", commit}), '\0')) {
        if (record.empty()) continue;
        const std::size_t tab = record.find('\t');
        const std::vector<std::string> words = split(record.substr(0, tab), ' ');
        entries_[top / record.substr(tab + 1)] = {words.at(0), words.at(2), repositories_.size() - 1};
    }
    // Each is "? PATH" for a file that is not tracked, or else "TAG MODE OBJECT STAGE", a tab and the path. The tag H
    // is the index's state, and another record follows if the disk differs. With any other, git has not looked.
    const std::string present =
        ask_git(top, {"ls-files", "-z", "-v", "--stage", "--modified", "--others", "--exclude-standard"});
    for (const std::string& record : split(present, '\0')) {
        if (record.empty()) continue;
        const std::size_t start = record[0] == '?' ? 2 : record.find('\t') + 1;
        const std::string path = absolute_normal(top / record.substr(start));
        if (const auto old = entries_.find(path); old != entries_.end())
            old->second.is_on_disk = record.starts_with(fmt::format("H {} {} ", old->second.mode, old->second.object));
        else
            added_.insert(path);
    }
}

void Revision::list_submodule(const Path& folder) {
    const auto found = entries_.find(folder);
    if (found == entries_.end() || found->second.mode != submodule_mode || found->second.is_listed) return;
    const std::string commit = found->second.object;
    const std::string shown = shell_word(folder.lexically_proximate(std::filesystem::current_path()).string());
    if (std::error_code error; !std::filesystem::exists(folder / ".git", error))
        fail(folder, "this submodule is not checked out", "run `git submodule update --init " + shown + '`');
    if (!run_git(folder, {"cat-file", "-e", commit}).succeeded)
        fail(folder, "this submodule lacks its commit",
             fmt::format("fetch it with `git -C {} fetch origin {}`", shown, commit));
    add_repository(folder, commit);
    found->second.is_listed = true;
}

void Revision::fail(const Path& path, const std::string& message, const std::string& hint) {
    problem_ = bad_file(path.lexically_proximate(std::filesystem::current_path()), message, hint);
    throw Failure(*problem_);
}

Overlay::Kind Revision::kind_of(const Path& path) {
    list_submodule(path.parent_path());
    if (const auto found = entries_.find(path); found != entries_.end()) {
        const Entry& entry = found->second;
        if (entry.mode == folder_mode || entry.mode == submodule_mode) return Kind::folder;
        return entry.is_on_disk ? Kind::as_on_disk : entry.mode == link_mode ? Kind::link : Kind::file;
    }
    for (Path at = path; at.has_relative_path() && !entries_.contains(at); at = at.parent_path())
        if (added_.contains(at)) return Kind::absent;
    return Kind::as_on_disk;
}

std::string Revision::read(const Path& path) {
    if (const std::string* known = contents_.find(path)) return *known;
    const Entry& entry = entries_.at(path);
    const Repository& repository = repositories_[entry.repository];
    // The filters give what a checkout would: the same line ends, and Git LFS's files.
    GitResult blob =
        run_git(repository.top,
                {"cat-file", "--filters", "--path=" + path.lexically_relative(repository.top).string(), entry.object});
    if (!blob.succeeded || entry.mode == link_mode) {
        GitResult stored = run_git(repository.top, {"cat-file", "blob", entry.object});
        if (!stored.succeeded || !(entry.mode == link_mode || stored.output.starts_with(lfs_pointer_start)))
            fail(path, "git cannot give this file: " + blob.complaint, "");
        blob = std::move(stored);
    }
    if (blob.output.starts_with(lfs_pointer_start)) blob.output = read_large_file(path, repository, blob.output);
    contents_.insert(path, blob.output, blob.output.size());
    return std::move(blob.output);
}

// For a pointer that no filter has replaced. Git LFS keeps each file that it has fetched under its SHA-256.
std::string Revision::read_large_file(const Path& path, const Repository& repository, const std::string& pointer) {
    constexpr std::string_view label = "\noid sha256:";
    const std::size_t at = pointer.find(label);
    const std::string hash = at == std::string::npos ? "" : pointer.substr(at + label.size(), 64);
    if (hash.size() == 64 && hash.find_first_not_of("0123456789abcdef") == std::string::npos) {
        const OverlayScope disk(nullptr);
        const Path stored = repository.top / ask_git(repository.top, {"rev-parse", "--git-common-dir"}) /
                            "lfs/objects" / hash.substr(0, 2) / hash.substr(2, 2) / hash;
        if (file_exists(stored)) return read_file(stored, limits::asset_bytes);
    }
    fail(path, "Git LFS has not fetched this file", "fetch it with `git lfs fetch origin " + repository.commit + '`');
}

std::vector<std::string> Revision::names_in(const Path& folder) {
    list_submodule(folder);
    const std::string start = folder / "";
    std::vector<std::string> names;
    for (auto entry = entries_.lower_bound(start); entry != entries_.end() && entry->first.starts_with(start);) {
        const std::size_t slash = entry->first.find('/', start.size());
        if (slash == std::string::npos)
            names.push_back((entry++)->first.substr(start.size()));
        else
            entry = entries_.lower_bound(entry->first.substr(0, slash) + char('/' + 1));  // Past that subfolder.
    }
    if (!is_within(folder, repositories_[0].top)) names.clear();
    return names;
}

void Revision::look(const std::function<void()>& work) {
    problem_.reset();
    const OverlayScope scope(this);
    std::optional<Failure> failure = bad_input_of(work);
    if (problem_) failure = problem_;
    if (!failure) return;
    Diagnostics diagnostics = failure->diagnostics();
    for (Diagnostic& diagnostic : diagnostics) diagnostic.message = "at " + name_ + ": " + diagnostic.message;
    throw Failure(Status::bad_input, std::move(diagnostics));
}

bool Revision::has(const Path& file) {
    const OverlayScope scope(this);
    return entries_.contains(resolved(file));
}

bool Revision::leaves_out(const Path& file) {
    const OverlayScope scope(this);
    return !has(file) && file_exists(file);
}

Diagnostics Revision::warnings_for(const Inputs& inputs) {
    Diagnostics warnings;
    for (const auto& [path, hash] : inputs.hashes())
        if (!hash.empty() && !has(path))
            warnings.push_back(
                warning_at({path.lexically_normal().lexically_proximate(std::filesystem::current_path())},
                           "git does not keep this file, so both sides read it as it is now"));
    return warnings;
}

}  // namespace tintype
