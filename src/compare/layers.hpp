#pragma once

#include "compare/compare.hpp"

#include <optional>
#include <string>

namespace tintype {

struct EncodedImage {
    std::string name;  // For messages.
    std::string_view bytes;
};

struct LayerComparison {
    std::string name;  // Empty if there is nothing to choose from: both files have one layer.
    Comparison comparison;
};

struct ReportedFrame {
    int index = 0;     // From 0.
    std::string name;  // Such as "frame 2 (page 3)".
};

// Two pictures, and the options by which they were compared.
struct ComparedPair {
    std::shared_ptr<const AnyImage> expected{};
    std::shared_ptr<const AnyImage> actual{};
    CompareOptions options{};
};

struct FileComparison {
    std::vector<LayerComparison> layers;  // The beauty layer first. For OpenEXR files, `changed` is left empty.
    std::size_t reported = 0;             // The first layer that fails, or else the first that differs, or else 0.
    Image8 difference;                    // Of that layer, if it was asked for.
    ComparedPair pair;                    // That layer's. It may be empty if it passes, unless `difference` is drawn.

    // If either file has several frames, pages or surfaces: the one that the layer's comparison is of, chosen likewise.
    std::optional<ReportedFrame> frame;
    int frames = 1;      // How many were read from the longer file. Reading stops at a failure.
    std::string timing;  // What is wrong, if Rule::timing failed.

    const Comparison& comparison() const { return layers[reported].comparison; }
};

enum class DrawDifference { never, on_failure, always };

// Compares two files of any formats, with all their frames or pages. Of two OpenEXR files it compares every layer, one
// pair at a time; against another format, an OpenEXR file stands for its beauty layer. `options.content` is that of the
// unnamed layer, and the others' follows from their names and types. Throws bad input for a file that cannot be read.
FileComparison compare_encoded(const EncodedImage& expected, const EncodedImage& actual, const CompareOptions& options,
                               DrawDifference draw);

// The same for two pictures.
FileComparison compare_pair(ComparedPair pair, DrawDifference draw);

// The same for a file and itself, which is not decoded.
FileComparison compare_with_itself(const EncodedImage& file, const CompareOptions& options);

// One line for people, which names the layers or the frame that differ.
std::string summarize(const FileComparison& comparison);

}  // namespace tintype
