#pragma once

#include "batch/jobs/job.hpp"

namespace tintype {

struct Shard {
    int index = 1;  // From 1.
    int count = 1;

    // By the job's name alone, so adding a scene moves no other. A sequence's frames go round the shards.
    bool contains(const Job& job) const;
};

struct Selection {
    std::vector<Path> inputs{};
    std::vector<std::string> match{};  // Globs for the files in folders; scenes when empty.
    std::vector<std::string> only{};   // Globs for jobs' names.
    std::vector<Path> roots{};  // A job is named from the first that holds it. When empty: the deepest that holds all.
    std::vector<Path> skipped_folders{};
    Shard shard{};
};

struct InputFile {
    Path path;
    Path folder;  // The folder of inputs that it was found in, or empty.

    bool operator==(const InputFile&) const = default;
};

// The input files, with folders expanded, in a fixed order. Throws bad input for a folder that cannot be read.
std::vector<InputFile> find_inputs(const Selection& selection);

struct Plan {
    std::vector<Job> jobs;    // Of all shards.
    std::vector<Job> scenes;  // Every variant of every input, without frames, whether or not --only takes it.
};

// A bad file is one job, which fails when it runs. Throws bad input when there are no jobs, or too many.
Plan plan_jobs(const Selection& selection, const SceneOptions& options);

// A file's or folder's path below the first root that holds it.
std::optional<Path> relative_to_roots(const Path& path, const std::vector<Path>& roots);

}  // namespace tintype
