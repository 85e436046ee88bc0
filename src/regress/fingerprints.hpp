#pragma once

#include "base/json_view.hpp"
#include "render/debug/pass_observer.hpp"

namespace tintype {

// A summary of what one pass wrote to one target or buffer.
struct Fingerprint {
    std::string pass{};
    std::string output{};  // With " at the start" for frame 0 of a simulation.
    std::string hash{};    // Of the exact values.
    std::int64_t texels = 0;
    // In pairs: the mean, and the mean difference between neighbours. There is one for each channel, and then one for
    // each of 4x4 regions.
    std::vector<double> statistics{};

    Json to_json() const;
    static Fingerprint from_json(const JsonView& json);
};

class Fingerprinter : public PassObserver {
public:
    std::vector<Fingerprint> fingerprints;

    void after_pass(const PassResult& result) override;
    void after_built_in(const std::string& name, const ImageF& picture) override;

private:
    void add(const std::string& pass, const std::string& output, const Raster<glm::dvec4>& texels);

    std::set<std::string> seen_;
};

// The first pass of `now` whose output differs from the golden's, or null. On one platform the values must be equal.
// Between platforms their statistics must be close.
const Fingerprint* first_difference(const std::vector<Fingerprint>& golden, const std::vector<Fingerprint>& now,
                                    bool is_same_platform);

}  // namespace tintype
