#pragma once

#include "base/json_view.hpp"
#include "render/debug/pass_observer.hpp"

namespace tintype {

struct ChangedPlace;
struct Scene;

// A summary of what one pass wrote to one buffer, or to one level of one target.
struct Fingerprint {
    std::string pass{};
    std::string output{};  // With ", level 2" above level 0, and then " at the start" for frame 0 of a simulation.
    std::string hash{};    // Of the exact values.
    std::int64_t texels = 0;
    // In pairs: the mean, and the mean difference between neighbours. There is one for each channel, and then one for
    // each of 4x4 regions. Faces and layers lie beneath each other.
    std::vector<double> statistics{};
    // The goldens of 0.3.0 lack these two.
    std::vector<double> slice_means{};  // Of the faces and layers, or of groups of them, if there are several.
    std::string sketch{};  // A byte's hash of each band of rows, of columns, of slices, and of each cell of a grid.

    // What only the run that took it knows.
    struct Source {
        std::string name{};  // Of the target or the buffer.
        int level = 0;
        glm::ivec3 size{0};
        std::int64_t buffer_words = 0;
        bool runs_once = false;
        bool is_unordered = false;  // It may differ in every run.
        std::set<std::string> read{};
        bool reaches_image = false;
    } source{};

    Json to_json() const;
    static Fingerprint from_json(const JsonView& json);
};

// Keeps copies of what the passes write, and sums them up only when asked, so that a test that passes pays little.
class Fingerprinter : public PassObserver {
public:
    explicit Fingerprinter(const Scene& scene);

    std::vector<Fingerprint> take();  // Once all is drawn.

    void after_pass(const PassResult& result) override;
    void after_built_in(const std::string& name, const ImageF& picture, bool is_frame) override;

private:
    // A pass or a built-in effect.
    struct Step {
        std::size_t first;  // Of its fingerprints.
        bool is_start = false;
        std::set<std::string> read{};
        std::set<std::string> replaced{};
    };

    void follow_image_back(std::set<std::string>& carried);
    using ReadTexels = std::function<Raster<glm::dvec4>()>;
    void add(const std::string& pass, bool is_start, const Fingerprint::Source& source, ReadTexels read);
    void sum_up();

    std::set<std::string> read_by_materials_;
    std::vector<Fingerprint> fingerprints_;
    std::vector<Step> steps_;
    std::set<std::string> seen_;
    std::vector<ReadTexels> copies_;  // Of the last fingerprints, which lack their sums.
    std::int64_t copied_texels_ = 0;
};

// An output in which a change may have started.
struct Suspect {
    const Fingerprint* now;
    const Fingerprint* golden;  // Null if the golden has none.

    ChangedPlace changed_place(bool is_same_platform) const;
};

// Only outputs that can reach the image count.
// The last is the first output of `now` that differs from the golden's. On one platform the values must be equal, and
// between platforms their statistics must be close. Before it come the outputs of other passes that it reads, and of
// which the fingerprints cannot tell. There are none if no output is known to differ.
std::vector<Suspect> find_suspects(const std::vector<Fingerprint>& golden, const std::vector<Fingerprint>& now,
                                   bool is_same_platform);

// "first differs at pass `blur`, in @half, level 2".
std::string suspects_text(const std::vector<Suspect>& suspects);

}  // namespace tintype
