#include "batch/jobs/revision.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "batch/jobs/git.hpp"

#include <fmt/core.h>

namespace tintype {
namespace {

constexpr std::string_view folder_mode = "040000", link_mode = "120000", submodule_mode = "160000";
constexpr std::string_view lfs_pointer_start = "version https://git-lfs";

// Git LFS keeps each file that it has fetched under its SHA-256.
std::optional<std::string> stored_large_file(const Path& store, const std::string& pointer) {
    constexpr std::string_view label = "\noid sha256:";
    const std::size_t at = pointer.find(label);
    const std::string hash = at == std::string::npos ? "" : pointer.substr(at + label.size(), 64);
    if (hash.size() != 64 || hash.find_first_not_of("0123456789abcdef") != std::string::npos) return std::nullopt;
    const OverlayScope disk(nullptr);
    const Path stored = store / "lfs/objects" / hash.substr(0, 2) / hash.substr(2, 2) / hash;
    return file_exists(stored) ? std::optional(read_file(stored, limits::asset_bytes)) : std::nullopt;
}

}  // namespace

std::vector<std::string> Revision::Repository::command(std::vector<std::string> arguments) const {
    if (folder_for_git != top) arguments.insert(arguments.begin(), {"--git-dir=" + store.string(), "--work-tree=."});
    return arguments;
}

Revision::Revision(const Path& folder, std::string name) : name_(std::move(name)) {
    const Path top = resolved(ask_git(folder, {"rev-parse", "--show-toplevel"}));
    add_working_tree(top, find_commit(top, name_));
}

void Revision::add_commit(Repository repository) {
    const Path top = repository.top;
    const std::string tree =
        ask_git(repository.folder_for_git, repository.command({"ls-tree", "-r", "-t", "-z", repository.commit}));
    repositories_.push_back(std::move(repository));
    // Each record is "MODE TYPE OBJECT", a tab and the path.
    for (const std::string& record : split(tree, '\0')) {
        if (record.empty()) continue;
        const std::size_t tab = record.find('\t');
        const std::vector<std::string> words = split(record.substr(0, tab), ' ');
        entries_[top / record.substr(tab + 1)] = {words.at(0), words.at(2), repositories_.size() - 1};
    }
}

void Revision::add_working_tree(const Path& top, const std::string& commit) {
    add_commit({top, commit, top / ask_git(top, {"rev-parse", "--git-common-dir"}), top});
    // Each record is "? PATH" for a file that is not tracked, or else "TAG MODE OBJECT STAGE", a tab and the path. The
    // tag H is the index's state, and another record follows if the disk differs. With any other, git has not looked.
    const std::string present =
        ask_git(top, {"ls-files", "-z", "-v", "--stage", "--modified", "--others", "--exclude-standard"});
    for (const std::string& record : split(present, '\0')) {
        if (record.empty()) continue;
        const std::size_t start = record[0] == '?' ? 2 : record.find('\t') + 1;
        const std::string path = absolute_normal(top / record.substr(start));
        const auto old = entries_.find(path);
        // A folder that has become another repository may hold anything.
        if (old == entries_.end() || old->second.mode == folder_mode) {
            added_.insert(path);
            continue;
        }
        Entry& entry = old->second;
        entry.is_on_disk = record.starts_with(fmt::format("H {} {} ", entry.mode, entry.object));
        entry.is_in_index = record.substr(2).starts_with(entry.mode);
    }
}

void Revision::list_submodule(const Path& folder) {
    const auto found = entries_.find(folder);
    if (found == entries_.end() || found->second.mode != submodule_mode || found->second.is_listed) return;
    Entry& entry = found->second;
    const std::string shown = shell_word(folder.lexically_proximate(std::filesystem::current_path()).string());
    std::error_code error;
    if (std::filesystem::exists(folder / ".git", error)) {
        if (!run_git(folder, {"cat-file", "-e", entry.object}).succeeded)
            fail(folder, "this submodule lacks its commit",
                 fmt::format("fetch it with `git -C {} fetch origin {}`", shown, entry.object));
        add_working_tree(folder, entry.object);
    } else if (!entry.is_in_index) {
        add_commit(former_submodule(folder, entry));
    } else if (!entry.is_on_disk) {
        fail(folder, "this submodule is not checked out", "run `git submodule update --init " + shown + '`');
    }
    entry.is_listed = true;
}

// Git keeps the repository of a submodule that has been moved or removed, under the name that .gitmodules gave it.
Revision::Repository Revision::former_submodule(const Path& folder, const Entry& entry) {
    const Repository& parent = repositories_[entry.repository];
    const std::string settings =
        run_git(parent.folder_for_git,
                parent.command({"config", "-z", "--list", "--blob", parent.commit + ":.gitmodules"}))
            .output;
    const std::string start = "submodule.", end = ".path\n" + folder.lexically_relative(parent.top).string();
    for (const std::string& setting : split(settings, '\0')) {
        if (!setting.starts_with(start) || !setting.ends_with(end)) continue;
        const std::string name = setting.substr(start.size(), setting.size() - start.size() - end.size());
        Repository former{folder, entry.object, parent.store / "modules" / name, parent.folder_for_git};
        if (run_git(former.folder_for_git, former.command({"cat-file", "-e", entry.object})).succeeded) return former;
    }
    fail(folder, "this was a submodule, whose commit this clone lacks",
         "check that revision out once, and run `git submodule update --init` there");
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
    for (Path at = path; at.has_relative_path(); at = at.parent_path())
        if (added_.contains(at)) return Kind::absent;
    return Kind::as_on_disk;
}

std::string Revision::read(const Path& path) {
    if (const std::string* known = contents_.find(path)) return *known;
    std::string bytes = fetch(path, entries_.at(path));
    contents_.insert(path, bytes, bytes.size());
    return bytes;
}

// Git's filters give what a checkout would, such as its line ends. That of Git LFS is slow to start, so it runs only
// for a file that it has yet to download.
std::string Revision::fetch(const Path& path, const Entry& entry) {
    const Repository& repository = repositories_[entry.repository];
    const auto run = [&](std::vector<std::string> arguments) {
        arguments.emplace_back("cat-file");
        if (entry.mode == link_mode)
            arguments.insert(arguments.end(), {"blob", entry.object});
        else
            arguments.insert(arguments.end(),
                             {"--filters", "--path=" + path.lexically_relative(repository.top).string(), entry.object});
        return run_git(repository.folder_for_git, repository.command(std::move(arguments)));
    };
    GitResult blob = run({"-c", "filter.lfs.process=", "-c", "filter.lfs.smudge=", "-c", "filter.lfs.required=false"});
    if (!blob.succeeded) fail(path, "git cannot give this file: " + blob.complaint, "");
    if (!blob.output.starts_with(lfs_pointer_start)) return std::move(blob.output);
    if (std::optional<std::string> stored = stored_large_file(repository.store, blob.output)) return std::move(*stored);
    blob = run({});
    if (blob.succeeded && !blob.output.starts_with(lfs_pointer_start)) return std::move(blob.output);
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
                serious_warning_at({path.lexically_normal().lexically_proximate(std::filesystem::current_path())},
                                   "git does not keep this file, so both sides read it as it is now"));
    return warnings;
}

}  // namespace tintype
