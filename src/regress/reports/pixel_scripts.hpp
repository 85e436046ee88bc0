#pragma once

#include "batch/run/runner.hpp"

#include <set>

namespace tintype {

// A page opened from a file may show the images beside it, but not read their pixels. It may load scripts, so each
// image's bytes are also written as a script, pixels/HASH.js, which the page loads when it needs a colour.
struct PixelScripts {
    const Path& folder;
    const std::function<void(const OutputFile&)>& write;
    std::set<std::string> written{};

    // Writes the script for an image in the results folder. Returns its hash, or "" if it is missing or too large.
    std::string add(const std::string& image);
};

}  // namespace tintype
