#pragma once

#include "compare/compare.hpp"
#include "image/exr_layers.hpp"

namespace tintype::comparing {

struct TypedLayer {
    ExrLayer layer;
    Content content = Content::color;
};

// A file's layers, each with the scale that it is compared on. A layer of depths or ids is split into its channels.
std::vector<TypedLayer> typed_layers(const ExrFile& file, Content unnamed_content);

// The layer's data window, in the form that compare() takes for `content`.
ImageF read_as(Content content, ExrFile& file, const ExrLayer& layer, glm::ivec2 level);

}  // namespace tintype::comparing
