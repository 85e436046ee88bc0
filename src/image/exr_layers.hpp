#pragma once

#include "image/exr_file.hpp"

namespace tintype {

// Channels of one part that are read together, as one image.
struct ExrLayer {
    enum class Kind {
        color,      // R, G, B and perhaps A.
        luminance,  // Y, and perhaps RY, BY and A.
        vector,     // X, Y, Z.
        single,     // Any other channel, which is read as grey.
    };

    std::string name;  // Unique in its file: "RGB", "diffuse", "normal.XYZ", "Z", "depth.Z".
    Kind kind = Kind::single;
    int part = 0;
    std::vector<ExrChannel> channels;  // In the order above. Alpha is always the fourth.
};

// Groups every channel of the file's non-deep parts into exactly one layer. The likeliest beauty layer comes first.
std::vector<ExrLayer> layers_of(const ExrFile& file);

// The layer that holds the finished picture. Throws bad input if there is none.
ExrLayer beauty_layer(const ExrFile& file);

// Each channel of a layer as a layer of its own.
std::vector<ExrLayer> split_layer(const ExrLayer& layer);

// Throws bad input, which names the part, if the file has deep data.
void refuse_deep_parts(const ExrFile& file);

// The data window as linear RGBA. Colour is premultiplied, as in the file.
ImageF read_layer(ExrFile& file, const ExrLayer& layer, glm::ivec2 level = {});

// Crops and pads the pixels of a layer's data window to `window`. Where the file has no data, its channels are 0.
ImageF crop_or_pad_to_window(ImageF pixels, const ExrFile& file, const ExrLayer& layer, const ExrWindow& window);

}  // namespace tintype
