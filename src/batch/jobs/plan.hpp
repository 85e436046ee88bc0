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
    std::vector<Path> skipped{};  // Folders and files that a folder's inputs leave out.
    Shard shard{};
    Path top{};                 // If set, the inputs are parts of this input folder.
    bool takes_images = false;  // Whether an image is an input.

    // Whether `match` takes the file at this path below an input folder.
    bool matches(const Path& below) const;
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

    std::vector<Job>
        scenes{};  // Every image and every variant of every input, without views or frames, and not filtered by --only.
    std::vector<Entry> entries{};

    std::size_t size() const { return entries.size(); }
    Job job(const Entry& entry) const;
    Job job(std::size_t index) const { return job(entries[index]); }
    std::size_t count_in(Shard shard) const;

    // The steps of plan_jobs(). The last fills `entries`.
    void add(const std::vector<InputFile>& files, const Selection& selection,
             const std::shared_ptr<const SceneOptions>& options);
    void check(const Selection& selection,
               const SceneOptions& options) const;  // That there are jobs for these options.
    void select(const std::vector<std::string>& only);
};

// A bad file is one job, which fails when it runs. Throws bad input when there are no jobs, or too many.
Plan plan_jobs(const Selection& selection, const SceneOptions& options);

// The error for a plan in which --only has left no job.
Failure nothing_selected(const Plan& plan, const std::vector<std::string>& only);

// The input's path without its extensions. The names of its jobs start with that.
Path input_stem(const Path& input);

// The path relative to the first root that contains it, if any does.
std::optional<Path> relative_to_roots(const Path& path, const std::vector<Path>& roots);

}  // namespace tintype
