#pragma once

#include "world/model/facts.hpp"

namespace tintype {

struct FactChange {
    std::string text;
    bool fails = false;  // It would break a scene or an application that uses the model.
};

// Those that fail come first.
std::vector<FactChange> fact_changes(const ModelFacts& before, const ModelFacts& after);

}  // namespace tintype
