#pragma once

#include "render/debug/inspector.hpp"

namespace tintype {

// In how many jobs each line, function and branch of a file has run.
struct FileCoverage {
    std::map<int, int> lines{};
    std::map<std::pair<int, std::string>, int> functions{};  // By their line and name.
    std::map<std::array<int, 3>, int> branches{};            // By their line, their decision in it, and their outcome.
    bool is_included = true;  // Otherwise no job has compiled it, and its statements are only what its text suggests.

    int& count_of(const glsl::Site& site) {
        if (site.branch) return branches[{site.where.line, site.branch->first, site.branch->second}];
        return site.expression.empty() ? lines[site.where.line] : functions[{site.where.line, site.expression}];
    }
};

using Coverage = std::map<std::string, FileCoverage>;

// Finds the statements that run, and the branches that are taken, in one job.
class CoverageCounter : public Inspector {
public:
    CoverageCounter() : Inspector({glsl::ProbeMode::coverage}) {}

    Coverage coverage;

    void add_sites(const std::vector<glsl::Site>& sites) override {
        for (const glsl::Site& site : sites) count_of(site);
    }

private:
    int& count_of(const glsl::Site& site) { return coverage[site.where.file].count_of(site); }

    static std::size_t words_for(const Probing& probing) {
        return probing.probed.sites.size() / glsl::statements_in_a_word + 1;
    }

    bool wants(const UserCall&) const override { return true; }
    gl::Buffer prepare(Probing& probing) override {
        return gl::Buffer::zeros(4 * (glsl::probe_header::size + words_for(probing)));
    }

    void collect(const Probing& probing, const gl::Buffer& buffer) override {
        const std::vector<std::int32_t> words = buffer.values(words_for(probing), sizeof(Header));
        for (std::size_t site = 1; site <= probing.probed.sites.size(); ++site)
            if ((words[site / glsl::statements_in_a_word] >> (site % glsl::statements_in_a_word) & 1) != 0)
                count_of(probing.probed.sites[site - 1]) = 1;
    }
};

}  // namespace tintype
