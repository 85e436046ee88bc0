#pragma once

#include <glm/glm.hpp>

#include <optional>
#include <string_view>
#include <vector>

namespace tintype {

// What the header of a lossy image says about its error. Values are in 8-bit levels, for luma and for chroma.
struct CodecError {
    int block = 8;              // The side of the blocks that it transforms.
    glm::dvec2 noise{0};        // The root mean square in a block, if every coefficient is off by half a step.
    glm::dvec2 bias{0};         // The error of a block's mean, for half a step.
    glm::ivec2 subsampling{1};  // Of chroma.
    double deblocking = 0;      // The highest step between two blocks that its decoder smooths.
    bool rounds_alpha = false;
    std::vector<double> luma_steps{};  // Of a JPEG: for each of the 8x8 frequencies, row by row.
};

// Nothing unless the file is a JPEG or a lossy WebP. It must have been decoded without error.
std::optional<CodecError> codec_error(std::string_view bytes);

}  // namespace tintype
