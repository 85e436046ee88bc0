#pragma once

#include "scene/format/patch.hpp"

#include <chrono>
#include <optional>

namespace tintype {

using Clock = std::chrono::steady_clock;  // For time-outs and reports. No image depends on it.

// One image to make.
struct Job {
    std::string name{};  // Its path below the root without the extension, then "@variant".
    Path input{};        // "-" for standard input.
    Path folder{};       // The folder of inputs that it was found in, if it was.
    std::string variant{};
    std::optional<int> frame{};
    std::optional<Failure> preflight_error{};  // Found before it could run.
    bool is_unreadable = false;                // Then its variants are unknown.

    // With the frame, as in "walk.0012".
    std::string full_name() const;
    std::string frame_text() const;  // Four digits.
};

// The frames that each scene is drawn as.
struct Sequence {
    int first = 0;
    int count = 0;      // 0 for a still.
    int turntable = 0;  // The frames that one turn takes.
    bool advances_time = false;
};

// What the command line says about every job's scene.
struct SceneOptions {
    Path template_scene{};
    std::vector<Change> changes{};
    std::vector<Path> asset_roots{};
    std::string standard_input{};
    Sequence sequence{};
    bool wants_linear_light = false;  // The output is an EXR file.
};

struct OutputFile {
    Path path{};  // "-" for standard output.
    std::string bytes{};
};

// What came of a job. Workers write no files: the parent does, so that killing a worker cannot leave half of one.
struct Outcome {
    Status status = Status::done;
    std::string verdict{};             // One word, such as "rendered" or "passed".
    std::vector<std::string> notes{};  // Lines that explain the verdict.
    Diagnostics diagnostics{};
    Json details = Json::Object{};  // More members for the job's JSON line.
    std::vector<OutputFile> files{};
    std::vector<std::pair<Path, std::string>> inputs{};  // With their hashes.
    double seconds = 0;

    void fail(const Failure& failure);
};

// For --json and results.json.
Json job_record(const Job& job, const Outcome& outcome);

}  // namespace tintype
