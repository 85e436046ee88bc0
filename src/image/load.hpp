#pragma once

#include "base/inputs.hpp"
#include "image/raster.hpp"

namespace tintype {

// What the user of an image wants done to the values that its file stores.
struct ImageUse {
    bool heeds_color_space = false;  // See apply_color_space().
    bool heeds_orientation = false;  // Phone photographs need it. See exif_orientation().
    bool alpha_is_opacity = true;    // See decode_stored_image().
};

// Decodes any image that a scene or a model uses. If the scene has `named` it, errors are reported there.
AnyImage load_image(const FileData& file, const ImageUse& use = {}, const FileRef& named = {});

}  // namespace tintype
