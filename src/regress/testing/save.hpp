#pragma once

#include "regress/results/results.hpp"

namespace tintype {

// Makes the files that a test leaves in the results folder for one image, and names them in `result`.
struct ImageSaver {
    const Path& folder;
    Path stem;  // What their names start with.
    ImageResult& result;
    std::vector<OutputFile>& files;

    // A JPEG of a few kilobytes. Translucent pixels are composited over the report's checkerboard.
    void save_thumbnail(const AnyImage& picture, Content content);
    // The new golden's file, for `accept`.
    void offer(std::string file, const std::string& extension);
    // A PNG that the report shows. An image without pixels gives "".
    std::string save_view(const char* role, const Image8& image);

    std::string save(const char* subfolder, const std::string& ending, std::string bytes);
};

}  // namespace tintype
