#pragma once

#include "batch/jobs/job.hpp"
#include "image/raster.hpp"

#include <map>

namespace tintype {

// One labelled picture of a run's images, for --sheet.
class ContactSheet {
public:
    // `names` are the full names of the jobs that it shows, in order. Throws bad input for a path or a number of images
    // that it cannot take.
    ContactSheet(Path path, const std::vector<std::string>& names, std::size_t views);

    bool shows(const Job& job) const { return positions_.contains(job.full_name()); }

    // Runs in a worker, and makes Outcome::thumbnail.
    std::string thumbnail_of(AnyImage image) const;

    void add(const Job& job, const Outcome& outcome);
    OutputFile file() const;

private:
    struct Entry {
        std::string label;
        std::string thumbnail{};
    };

    Path path_;
    std::map<std::string, std::size_t> positions_;
    std::vector<Entry> entries_;
    int columns_;
};

}  // namespace tintype
