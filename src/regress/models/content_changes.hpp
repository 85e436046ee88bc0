#pragma once

#include "world/model/facts.hpp"

namespace tintype {

struct ModelVersion {
    const Model& model;
    const ModelFacts& facts;
    bool may_hold_decimals;  // Its format can store vertices as text.
};

struct ContentChanges {
    std::vector<std::string> lines{};  // Each of them fails the comparison.
    bool has_other_shape = false;
    bool has_other_materials = false;
    bool has_left_out_cameras = false;
    bool is_exact = false;     // Nothing differs that a picture at rest could show.
    bool has_excused = false;  // Something differs that the files' quantization or codecs, or the tolerance, explain.
};

// Compares what two models are: surfaces, vertex attributes, materials, maps, lights, cameras and clips.
ContentChanges content_changes(const ModelVersion& before, const ModelVersion& after, double tolerance);

}  // namespace tintype
