#pragma once

#include "batch/jobs/load.hpp"
#include "gl/context.hpp"
#include "regress/causes/fingerprints.hpp"

namespace tintype {

// What an image was made from. It is embedded in each golden, so that a failure can say what has changed since. It
// holds no time, user name or absolute path.
struct Provenance {
    std::string version{};
    std::string driver{};
    std::string cpu{};                               // Empty if it is not known.
    std::string scene{};                             // JobScene::hash().
    std::map<std::string, std::string> documents{};  // Hashes, by path relative to the input's folder.
    std::map<std::string, std::string> assets{};
    // Hashes that ignore comments, for the documents and assets whose formats have them.
    std::map<std::string, std::string> without_comments{};
    std::vector<Fingerprint> passes{};  // Only for scenes with passes or effects of their own.
    std::optional<Bounds> bounds{};     // Only for a bare model, whose size and place the framing hides.
    std::string key{};                  // See test_key().
    int samples = 1;                    // Of the render that `passes` come from.

    // Sets only the version, the driver and the CPU.
    static Provenance of_platform(const gl::DeviceInfo& device);
    void add_inputs(const Job& job, const JobScene& loaded, const Inputs& inputs);
    // On the same platform, equal inputs give equal pixels.
    bool has_same_platform(const Provenance& other) const;

    // Both are empty unless there is a provenance that this version understands.
    static std::optional<Provenance> of_golden(std::string_view file);
    static std::optional<Provenance> from_note(const std::string& note);
    std::string to_note() const;  // With a blank mark.
};

// One line, such as "inputs changed: wood.png" or "same inputs, another driver".
std::string explain_change(const std::optional<Provenance>& golden, const Provenance& now);

}  // namespace tintype
