#pragma once

#include "batch/run/runner.hpp"

#include <set>

namespace tintype {

// A page opened from a file may show the images beside it, but not read their pixels. It may load scripts, so each
// image's bytes are also written as a script, pixels/HASH.js, which the page loads when it needs a colour.
class PixelScripts {
public:
    PixelScripts(Path folder, std::function<void(const OutputFile&)> write);

    // Writes the script for an image in the results folder. Returns its hash, or "" if it is missing or too large.
    std::string add(const std::string& image);

private:
    Path folder_;
    std::function<void(const OutputFile&)> write_;
    std::set<std::string> written_;
};

}  // namespace tintype
