#pragma once

#include "compare/compare.hpp"
#include "regress/causes/blame.hpp"
#include "render/debug/coverage.hpp"

#include <map>

namespace tintype {

// It becomes a folder's name, on any system.
bool is_platform_name(std::string_view name);

// A pixel that fails the scene's `expect` check. Colours are in hexadecimal.
struct UnmetPixel {
    glm::ivec2 pixel{};
    std::string expected{};
    std::string actual{};
};

// The result for one golden of a test. Saved files' paths are relative to the results folder, or "" if not saved.
struct ImageResult {
    std::string golden{};       // The one that `accept` writes, relative to the golden folder.
    std::string golden_hash{};  // Its hash during the run, or "" if it was missing.
    std::string actual{};       // The file that `accept` would make the golden.
    std::string actual_hash{};
    std::string expected_view{};  // PNGs for the report.
    std::string actual_view{};
    std::string difference_view{};
    std::string thumbnail{};  // Saved instead of the views when a colour image matches its golden.
    std::vector<UnmetPixel> unmet_pixels{};
    std::optional<Comparison> comparison{};  // If there is a golden. It lacks the raster of changed pixels.
    std::optional<double> passing_tolerance{};
    std::string name{};         // The test's name with the image's ending, unless `golden` is that.
    std::string compared{};     // The golden that was compared, from the working folder, unless it is `golden`.
    std::string alternative{};  // The first free name for one, unless that is "a~2.png".
    bool is_in_place = false;   // `golden` and `alternative` are relative to the working folder.

    const std::string& shown_name() const { return name.empty() ? golden : name; }

    Json to_json() const;
    static ImageResult from_json(const JsonView& json);
    std::vector<std::string> saved_files() const;  // Excludes the thumbnail.
};

// What a test's worker says beyond that which every job does.
struct TestDetails {
    bool is_drawn = false;  // Not if it is unchanged, or had an error first.
    std::vector<ImageResult> images{};
    bool acceptable = false;
    std::vector<ObjectShare> objects{};
    std::string first_differing_pass{};
    std::string success_key{};  // See success_key().

    Json to_json() const;
};

// A test's record in results.json.
struct TestResult : JobResult, TestDetails {
    std::string platform{};
    std::string other_members{};  // Those of another version, or of --profile, as compact JSON. They are only kept.

    Json to_json() const;
    static TestResult from_json(const Json& record);  // Throws bad input.
};

struct Results {
    Shard shard{};
    std::string suite{};  // A hash of the names of all shards' jobs.
    std::string golden_folder{};
    std::vector<TestResult> tests{};
    std::vector<std::string> orphans{};
    std::vector<std::string> gone{};      // With --against: the tests that only the revision has.
    std::vector<std::string> problems{};  // Errors of the run as a whole, such as a missing shard.
    std::optional<Coverage> coverage{};
    std::string platform{};
    std::string against{};  // The revision, as it was given.
    bool is_of_compare = false;
    bool has_several_platforms = false;  // It follows from the tests.

    // The test's name, after "@PLATFORM/" if the results hold several.
    std::string label_of(const TestResult& test) const;
    Status status() const;
    std::map<Verdict, int> verdict_counts() const;
    std::string summary() const;  // "12 tests: 1 failed, 11 passed".
    // Equal for two runs only if `accept` would write the same goldens from both.
    std::string run_id() const;
    void sort_failures_first();

    std::string to_text() const;  // That of results.json.

    // The first two throw bad input.
    static Results parse(Source source);
    static Results read(const Path& folder);         // Reads the folder's results.json.
    static Results read_if_any(const Path& folder);  // Empty if there is none, or it is another program's.
};

}  // namespace tintype
