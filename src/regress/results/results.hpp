#pragma once

#include "base/json_view.hpp"
#include "batch/jobs/plan.hpp"
#include "image/raster.hpp"
#include "render/debug/coverage.hpp"

#include <map>

namespace tintype {

// A pixel that fails the scene's `expect` check. Colours are in hexadecimal.
struct UnmetPixel {
    glm::ivec2 pixel{};
    std::string expected{};
    std::string actual{};
};

// What the report reads back from the record of a comparison.
struct RecordedComparison {
    struct Region {
        Rect bounds{};
        std::string rule{};
    };

    glm::ivec2 expected_size{};
    std::vector<Region> regions{};
    std::int64_t region_count = 0;  // The total. `regions` lists only the largest.
};

// The result for one golden of a test. Saved files' paths are relative to the results folder, or "" if not saved.
struct ImageResult {
    std::string golden{};       // Relative to the golden folder.
    std::string golden_hash{};  // The golden's hash during the run, or "" if it was missing.
    std::string actual{};       // The file that `accept` would make the golden.
    std::string actual_hash{};
    std::string expected_view{};  // PNGs for the report.
    std::string actual_view{};
    std::string difference_view{};
    std::string thumbnail{};  // Saved instead of the views when a colour image matches its golden.
    std::vector<UnmetPixel> unmet_pixels{};
    Json comparison{};  // to_json() writes this, and from_json() reads it into `recorded`.
    RecordedComparison recorded{};

    Json to_json() const;
    static ImageResult from_json(const JsonView& json);
    std::vector<std::string> saved_files() const;  // Excludes the thumbnail.
};

// A test's line in results.json.
struct TestResult {
    std::string record{};  // As compact JSON, which takes a tenth of a tree's memory.
    std::string name{};
    std::string verdict{};
    Status status = Status::done;
    double seconds = 0;
    std::vector<std::string> lines{};  // Messages, then notes.
    std::vector<ImageResult> images{};
    bool acceptable = false;
    std::string input{};
    std::string pass_key{};

    // Throws bad input if the record is not well formed.
    static TestResult from_record(const Json& record);
};

struct Results {
    Shard shard{};
    std::string suite{};  // A hash of the names of all shards' jobs.
    std::string golden_folder{};
    std::vector<TestResult> tests{};
    std::vector<std::string> orphans{};
    std::vector<std::string> problems{};  // Errors of the run as a whole, such as a missing shard.
    std::optional<Coverage> coverage{};

    Status status() const;
    std::map<std::string, int> verdict_counts() const;
    std::string summary() const;  // "12 tests: 1 failed, 11 passed".
    // Equal for two runs only if `accept` would write the same goldens from both.
    std::string run_id() const;
    void sort_failures_first();

    std::string to_text() const;  // That of results.json.

    // Both throw bad input.
    static Results parse(Source source);
    static Results read(const Path& folder);  // Reads the folder's results.json.
};

}  // namespace tintype
