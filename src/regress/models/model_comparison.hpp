#pragma once

#include "batch/run/runner.hpp"
#include "compare/compare.hpp"

namespace tintype {

struct ModelPair {
    InputFile before;
    InputFile after;
    Revision* revision = nullptr;  // Where `before` is read, unless it is on the disk.
    bool keeps_pictures = false;
    bool draws_unchanged = false;  // Whether there is a picture even if no view changed.
};

struct ViewPictures {
    std::string name;  // Such as "front" or "velvet, top".
    Image8 before;
    Image8 after;
    Image8 difference;
    Comparison comparison;
};

struct ModelReview {
    bool is_same = false;
    std::vector<std::string> changes{};
    Diagnostics warnings{};
    Json::Array views{};                   // A record for each one that was drawn.
    std::vector<ViewPictures> pictures{};  // Of the first views that changed.

    Image8 sheet() const;  // Needs pictures.
};

// Runs in a worker. Throws bad input.
ModelReview review_models(const ModelPair& pair, const SceneOptions& options, const CompareOptions& rule,
                          Worker& worker);

}  // namespace tintype
