#pragma once

#include "base/json_view.hpp"
#include "scene/format/patch.hpp"
#include "scene/format/project.hpp"

#include <array>
#include <chrono>
#include <optional>
#include <set>

namespace tintype {

using Clock = std::chrono::steady_clock;  // For time-outs and reports. No image depends on it.

inline double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

// The range of frames to render for each scene.
struct Sequence {
    int first = 0;
    int count = 0;      // 0 for a still.
    int turntable = 0;  // The number of frames in one turn of the camera, or 0.
    bool advances_time = false;
};

enum class OutputKind { png, jpeg, webp, gif, exr, depth, normal, id, part, instance, albedo, camera };
using AovKinds = std::vector<OutputKind>;

// What the command line, or an input of the project, says about its jobs' scenes.
struct SceneOptions {
    Path template_scene{};
    std::vector<Change> changes{};
    std::vector<Path> asset_roots{};
    std::vector<Path> images{};  // For shaders that are given without a scene.
    std::string standard_input{};
    Sequence sequence{};
    std::vector<std::string> views{};
    bool wants_linear_light = false;  // The output is an EXR file.
    bool may_lack_materials = false;  // See ModelAccess.
    AovKinds aovs{};
    std::vector<std::string> arguments{};  // The options that change scenes, to repeat them in a hint.
    std::shared_ptr<const Project> project = std::make_shared<const Project>();
};

// One image to make, or to test.
struct Job {
    std::string name{};  // Its path below the root without the extension, then "@variant" and "@view".
    Path input{};        // "-" for standard input.
    Path folder{};       // The input folder that it was found in, or empty if it was named directly.
    std::string variant{};
    std::optional<int> frame{};
    bool is_unreadable = false;  // The scene could not be parsed, so its variants are unknown.
    Path model{};                // For a vertex shader: the model that was given with it.
    std::string view{};          // One of --views.
    std::shared_ptr<const std::set<Path>> model_folders{};  // See ModelAccess.
    std::shared_ptr<const SceneOptions> options{};
    std::shared_ptr<const Json> own_test_block{};  // Null if there is none. It is known before the scene is read.
    bool is_image = false;                         // The input is the image, and there is nothing to draw.

    // The name with the frame number, as in "walk.0012".
    std::string full_name() const;
    std::string frame_text() const;  // Four digits.
    Json test_block() const;         // Its own, over the project's settings for it.
};

struct OutputFile {
    Path path{};  // "-" for standard output.
    std::string bytes{};
    bool is_listed = false;  // Its format has no room for a mark: see ownership.hpp.
};

// In the order of their names, which is that of a summary. A job that only prints something has none.
enum class Verdict {
    none,
    baked,
    error,
    failed,
    known_failure,
    missing,
    new_test,
    passed,
    rendered,
    skipped,
    unchanged,
    updated,
    valid
};

inline constexpr std::array verdict_names{"",          "baked",   "error",  "failed",   "known_failure",
                                          "missing",   "new",     "passed", "rendered", "skipped",
                                          "unchanged", "updated", "valid"};
static_assert(verdict_names.size() == std::size_t(Verdict::valid) + 1);

std::string name_of(Verdict verdict);

// A job's result. Only the parent process writes files, so that killing a worker cannot leave a partial one.
struct Outcome {
    Status status = Status::done;
    Verdict verdict = Verdict::none;
    std::vector<std::string> notes{};  // Lines that explain the verdict.
    Diagnostics diagnostics{};
    Json details = Json::Object{};  // More members for the job's JSON line.
    std::vector<OutputFile> files{};
    std::string frame{};                                 // For an animation that the parent assembles.
    std::string thumbnail{};                             // A PNG, for --sheet.
    std::vector<std::pair<Path, std::string>> inputs{};  // The files that the job read, with their hashes.
    double seconds = 0;

    Outcome& fail(const Failure& failure);
};

// What every command's --json says of a job.
struct JobResult {
    std::string name{};
    std::string input{};
    Verdict verdict = Verdict::none;
    Status status = Status::done;
    double seconds = 0;
    std::vector<std::string> notes{};
    std::vector<std::string> messages{};

    std::vector<std::string> lines() const;  // Messages, then notes.
    Json to_json(const Json& details) const;
    static JobResult from_json(const JsonView& json);  // Throws bad input.
};

std::vector<std::string> strings_of(const JsonView& list);

Json job_record(const Job& job, const Outcome& outcome);

}  // namespace tintype
