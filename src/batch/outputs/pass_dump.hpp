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

    std::vector<OutputFile> take_files() { return std::move(files_); }

private:
    void add(const std::string& name, const std::string& extension, std::string bytes);

    Path folder_;
    std::set<std::string> passes_;
    std::set<std::string> names_;
    std::vector<OutputFile> files_;
    std::size_t bytes_ = 0;
};

}  // namespace tintype
