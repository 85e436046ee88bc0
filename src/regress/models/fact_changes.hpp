#pragma once

#include "regress/models/content_changes.hpp"

namespace tintype {

struct FactChange {
    std::string text;
    bool fails = false;
};

// The changes of content, among those of size, counts and names. Those that fail come first.
std::vector<FactChange> fact_changes(const ModelFacts& before, const ModelFacts& after, const ContentChanges& content);

}  // namespace tintype
