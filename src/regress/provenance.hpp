#pragma once

#include "batch/load.hpp"

namespace tintype {

// What an image was made from. A golden keeps it, so that a failure can say what has changed since. It holds no time,
// user name or absolute path.
struct Provenance {
    std::string version{};
    std::string driver{};
    std::string scene{};                             // JobScene::hash().
    std::map<std::string, std::string> documents{};  // Hashes by path from the input's folder.
    std::map<std::string, std::string> assets{};

    static Provenance of(const Job& job, const JobScene& scene, const Inputs& inputs, std::string driver);

    // Nothing when the note is not a provenance that this version understands.
    static std::optional<Provenance> from_note(const std::string& note);
    std::string to_note() const;
};

// One line, such as "inputs changed: wood.png" or "same inputs, another driver".
std::string explain_change(const std::optional<Provenance>& golden, const Provenance& now);

}  // namespace tintype
