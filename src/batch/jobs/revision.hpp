#pragma once

#include "base/cache.hpp"
#include "base/inputs.hpp"
#include "base/overlay.hpp"

namespace tintype {

// A git repository's files as they were at one commit. Nothing is checked out: a file that has changed is fetched from
// git when it is read, and the others are read from the disk. So are those that git ignores, or that lie outside.
class Revision final : public Overlay {
public:
    // Of the repository that holds `folder`. Throws bad input.
    Revision(const Path& folder, std::string name);

    const std::string& name() const { return name_; }

    // Runs `work` on these files. Throws bad input if git could not give one, even if `work` did without it. The
    // failures of `work` name the revision.
    void look(const std::function<void()>& work);
    bool is_incomplete() const { return problem_.has_value(); }  // Whether the last look() failed because of git.

    bool has(const Path& file);                      // Whether the commit itself holds it.
    bool leaves_out(const Path& file);               // Whether git ignores it, or it lies outside.
    Diagnostics warnings_for(const Inputs& inputs);  // For the files that were read, and that it does not hold.

    Kind kind_of(const Path& path) override;
    std::string read(const Path& path) override;
    std::vector<std::string> names_in(const Path& folder) override;

private:
    struct Entry {
        std::string mode;  // Git's, in octal.
        std::string object;
        std::size_t repository;
        bool is_on_disk = false;   // Unchanged.
        bool is_in_index = false;  // With this mode, whatever its content.
        bool is_listed = false;    // For a submodule: its files are among the entries.
    };
    struct Repository {
        Path top;
        std::string commit;
        Path store;           // Its .git folder.
        Path folder_for_git;  // `top`, unless it is a submodule that has moved or gone.

        std::vector<std::string> command(std::vector<std::string> arguments) const;
    };

    void add_commit(Repository repository);
    void add_working_tree(const Path& top, const std::string& commit);
    void list_submodule(const Path& folder);
    Repository former_submodule(const Path& folder, const Entry& entry);
    std::string fetch(const Path& path, const Entry& entry);
    [[noreturn]] void fail(const Path& path, const std::string& message, const std::string& hint);

    std::string name_;
    std::vector<Repository> repositories_;
    std::map<std::string, Entry> entries_;  // By their absolute paths.
    std::set<std::string> added_;           // What is on the disk and not ignored, but not in the commit.
    Cache<std::string> contents_{{.bytes = 64 << 20, .entries = 1024}};
    std::optional<Failure> problem_;
};

}  // namespace tintype
