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

// Sets each file's `model_folders` from the models among them.
void share_model_folders(std::vector<InputFile>& files);

// The input files, with folders expanded, in a fixed order. Throws bad input for a folder that cannot be read.
std::vector<InputFile> find_inputs(const Selection& selection);

struct Plan {
    std::vector<Job> jobs;    // The jobs of all shards.
    std::vector<Job> scenes;  // Every variant of every input, without views or frames, and not filtered by --only.
};

// A bad file is one job, which fails when it runs. Throws bad input when there are no jobs, or too many.
Plan plan_jobs(const Selection& selection, const SceneOptions& options);

// The input's path without its extensions. The names of its jobs start with that.
Path input_stem(const Path& input);

// The path relative to the first root that contains it, if any does.
std::optional<Path> relative_to_roots(const Path& path, const std::vector<Path>& roots);

}  // namespace tintype
