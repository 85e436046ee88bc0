#pragma once

#include "compare/compare.hpp"

#include <string>

namespace tintype {

struct EncodedImage {
    std::string name;  // For messages.
    std::string bytes;
};

struct LayerComparison {
    std::string name;  // Empty if there is nothing to choose from: both files have one layer.
    Comparison comparison;
};

struct FileComparison {
    std::vector<LayerComparison> layers;  // The beauty layer first. `changed` is left empty.
    std::size_t reported = 0;             // The first layer that fails, or else the first that differs, or else 0.
    Image8 difference;                    // Of that layer, if it was asked for.

    const Comparison& comparison() const { return layers[reported].comparison; }
};

enum class DrawDifference { never, on_failure, always };

// Compares two files of any formats. Of two OpenEXR files it compares every layer, one pair at a time; against another
// format, an OpenEXR file stands for its beauty layer. `options.content` is that of the unnamed layer, and the
// others' follows from their names and types. Throws bad input for a file that cannot be read.
FileComparison compare_encoded(const EncodedImage& expected, const EncodedImage& actual, const CompareOptions& options,
                               DrawDifference draw);

// One line for people, which names the layers that differ.
std::string summarize(const FileComparison& comparison);

}  // namespace tintype
