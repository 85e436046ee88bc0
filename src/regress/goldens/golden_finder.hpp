#pragma once

#include "batch/jobs/job.hpp"
#include "batch/outputs/output_targets.hpp"

#include <map>

namespace tintype {

// One right answer for an image.
struct Golden {
    Path path{};
    bool is_own = true;           // Not if it is shared, and the run has a platform.
    std::string strict_reason{};  // Why the rule is strict whatever the file records, or "".
    std::string bytes{};
};

// The goldens of one image.
struct Goldens {
    Path name{};                    // The test's name with the image's ending, as in "town/harbour.depth.exr".
    std::vector<Golden> answers{};  // Those that exist.
    Path target{};                  // The golden that -u and `accept` write. Empty if there is no such place.
    Path alternative{};             // The name of a first alternative, if a pattern calls for another than "a~2.png".
    bool hides_shared = false;      // The platform's own goldens have taken the place of shared ones.
    bool is_in_place = false;       // A pattern has put the target outside the golden folder.

    void read();  // Fills in the bytes. Throws bad input.
};

// A job's `test` block as the parent process sees it. If it has errors, the job reports them.
TestSettings test_settings_of(const Job& job);

// The images that a scene's test draws.
std::vector<OutputTarget> tested_targets(const Job& job);

// Names such as "a.png" and "a.depth.exr", for each of the job's images.
std::vector<Path> image_names(const Job& job);

Path numbered(const Path& golden, int number);  // "a~2.png".
Path without_number(const Path& golden);
// Raises the number at the end of the name until that is not taken.
Path count_up(Path first, const std::function<bool(const Path&)>& is_taken);

// Knows where goldens lie: by platform, by a test's patterns, and with their alternatives.
class GoldenFinder {
public:
    // `platform` may be empty.
    GoldenFinder(Path folder, std::string platform) : folder_(std::move(folder)), platform_(std::move(platform)) {}

    const Path& folder() const { return folder_; }
    Path own_folder() const { return platform_.empty() ? folder_ : folder_ / ('@' + platform_); }

    // Throws bad input if the image would be its own golden.
    Goldens find(const Job& job, const TestSettings& settings, const Path& name);

    // Notes the job's main goldens, which are then no alternatives for another job.
    void reserve(const Job& job, const TestSettings& settings);

    // The files that the job's patterns give to any platform.
    std::vector<Path> of_all_platforms(const Job& job, const TestSettings& settings, const Path& name);

    // The pattern with globs for its placeholders. Empty if it needs a platform and there is none, which by default is
    // the run's.
    std::string glob_of(const GoldenPattern& pattern, const Path& input_folder, const Path& top,
                        const std::string& name, const std::optional<std::string>& platform = {}) const;
    std::vector<Path> files_matching(const std::string& glob);

private:
    // Those of the patterns that name a platform, or for "" of the others.
    std::vector<std::string> globs_for(const Job& job, const TestSettings& settings, const Path& name,
                                       const std::string& platform) const;
    Goldens look_in(const std::vector<std::string>& globs, const Job& job, const Path& name,
                    const std::vector<Path>& left_out = {});
    const std::set<std::string>& listing_of(const Path& folder);

    Path folder_;
    std::string platform_;
    std::map<std::string, std::set<std::string>> listings_;
    std::set<std::string> reserved_;
};

}  // namespace tintype
