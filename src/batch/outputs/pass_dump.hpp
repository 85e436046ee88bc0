#pragma once

#include "batch/jobs/job.hpp"
#include "render/debug/pass_observer.hpp"

namespace tintype {

// Encodes every target and buffer after every pass, as PASS.TARGET.exr and PASS.BUFFER.bin.
class PassDump : public PassObserver {
public:
    explicit PassDump(Path folder) : folder_(std::move(folder)) {}

    void after_pass(const PassResult& result) override;
    void after_built_in(const std::string& name, const ImageF& picture, bool is_frame) override;

    // The last is a list of the buffers' files, which cannot hold a note that tintype wrote them.
    std::vector<OutputFile> take_files();

    // Whether such a list names this file with its present contents, or the file is such a list.
    static bool has_written(const Path& file);

private:
    void add(const std::string& name, const std::string& extension, std::string bytes);

    Path folder_;
    std::set<std::string> passes_;
    std::set<std::string> names_;
    std::vector<OutputFile> files_;
    std::string list_;
    std::size_t bytes_ = 0;
};

}  // namespace tintype
