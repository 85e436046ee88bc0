#pragma once

#include "batch/jobs/job.hpp"
#include "render/debug/pass_observer.hpp"

namespace tintype {

// The faces and layers of one level, beneath each other.
template <class Texel>
Raster<Texel> all_layers(const StoredTexture& stored, int level) {
    const glm::ivec3 size = stored.spec().size_at(level);
    Raster<Texel> all(size.x, size.y * size.z);
    for (int layer = 0; layer < size.z; ++layer)
        std::ranges::transform(stored.read_upright(level, layer).pixels(), all.row(layer * size.y),
                               [](const glm::dvec4& texel) { return Texel(texel); });
    return all;
}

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
