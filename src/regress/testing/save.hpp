#pragma once

#include "regress/goldens/judge.hpp"
#include "regress/results/results.hpp"

namespace tintype {

// Makes the files that a test leaves in the results folder for one golden, and names them in `result`.
struct ImageSaver {
    const Path& folder;
    ImageResult& result;
    std::vector<OutputFile>& files;

    // A JPEG of a few kilobytes. Translucent pixels are composited over the report's checkerboard.
    void save_thumbnail(const Image8& image);
    // The new golden's file, for `accept`.
    void offer(std::string file);
    // The PNGs that the report shows. `file` is the new golden's, unless it has been offered.
    void save_views(const Judgement& judgement, std::string file = {});

    std::string save(const char* subfolder, const std::string& ending, std::string bytes);
};

}  // namespace tintype
