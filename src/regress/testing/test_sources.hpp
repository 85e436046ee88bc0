#pragma once

#include "batch/run/runner.hpp"

namespace tintype {

// Inputs that share their options.
struct TestSource {
    Selection selection;
    std::shared_ptr<const SceneOptions> options;
    const ProjectInput* entry = nullptr;  // If it is the whole of one of the project's inputs, as that states it.
};

// The folder that names and the golden folder start from: that of the project's file if it holds all inputs, and else
// the working folder, as "".
Path project_folder(const Project& project, const std::vector<Path>& inputs);

// The command line's inputs, or else the project's. What lies in one of the project's inputs has that one's options,
// which `options_of` gives together with the command line's. Throws bad input.
std::vector<TestSource> test_sources(const BatchOptions& batch,
                                     const std::function<SceneOptions(const ProjectInput&)>& options_of);

// Whether the input does not exist, and is meant to be a folder.
bool is_absent_folder(const Path& input, const TestSource& source);

// The scenes and images of those inputs that exist. The plan has no entries yet.
Plan plan_sources(const std::vector<TestSource>& sources);

}  // namespace tintype
