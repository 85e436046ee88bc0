#pragma once

#include "batch/jobs/job.hpp"

namespace tintype {

struct Shard {
    int index = 1;  // From 1.
    int count = 1;

    // Decided by a hash of the job's name, so adding a scene moves no other job to another shard. A sequence's frames
    // are dealt round-robin.
    bool contains(const Job& job) const;
};

struct Selection {
    std::vector<Path> inputs{};
    std::vector<std::string> match{};  // Globs for the files in folders; scenes when empty.
    std::vector<std::string> only{};   // Globs for jobs' names.
    // A job's name is its path from the first root that contains it. When empty, the root is the inputs' deepest common
    // folder.
    std::vector<Path> roots{};
    std::vector<Path> skipped_folders{};
    Shard shard{};
};

struct InputFile {
    Path path;
    Path folder;                                            // The input folder that it was found in, or empty.
    Path model{};                                           // See Job::model.
    std::shared_ptr<const std::set<Path>> model_folders{};  // See ModelAccess.
};

// The resolved folders of those files that are models.
std::shared_ptr<const std::set<Path>> folders_of_models(const std::vector<Path>& files);

// The input files, with folders expanded, in a fixed order. Throws bad input for a folder that cannot be read.
std::vector<InputFile> find_inputs(const Selection& selection);

// The jobs of all shards. A run may have a million, so each is stored as a few numbers.
struct Plan {
    struct Entry {
        std::uint32_t scene;
        std::uint32_t view;
        std::optional<int> frame{};
    };

    std::vector<Job> scenes{};  // Every variant of every input, without views or frames, and not filtered by --only.
    std::vector<std::string> views{};
    std::vector<Entry> entries{};

    std::size_t size() const { return entries.size(); }
    Job job(const Entry& entry) const;
    Job job(std::size_t index) const { return job(entries[index]); }
    std::size_t count_in(Shard shard) const;
};

// A bad file is one job, which fails when it runs. Throws bad input when there are no jobs, or too many.
Plan plan_jobs(const Selection& selection, const SceneOptions& options);

// The input's path without its extensions. The names of its jobs start with that.
Path input_stem(const Path& input);

// The path relative to the first root that contains it, if any does.
std::optional<Path> relative_to_roots(const Path& path, const std::vector<Path>& roots);

}  // namespace tintype
