#pragma once

#include "image/color_space.hpp"

namespace tintype {

// One of the pictures in a file: a frame as a viewer shows it, a page, or a surface of a texture.
struct Subimage {
    AnyImage image;
    int index = 0;       // Counts the pictures of full size, from 0.
    int level = 0;       // Above 0 for a smaller copy of the picture `index`, such as a mip level.
    double seconds = 0;  // How long a frame of an animation is shown.
    std::string name{};  // What else its format calls it, such as "face +X".
    ImageColorSpace space{};
};

struct Playback {
    double tick = 0.001;     // The seconds to which the format rounds a frame's duration.
    std::int64_t plays = 0;  // 0 is for ever.
    double shortest = 0;     // A frame of fewer seconds is not played as it is stored.
};

// Decodes one subimage at a time, by index and then by level. The file's bytes must outlive it.
class SubimageReader {
public:
    SubimageReader() = default;
    SubimageReader(const SubimageReader&) = delete;
    SubimageReader& operator=(const SubimageReader&) = delete;
    virtual ~SubimageReader() = default;

    // Gives at least one, and nothing after the last. Throws bad input for one that is damaged.
    virtual std::optional<Subimage> next() = 0;

    // Only an animation has one. It is final once the last frame has been read.
    virtual std::optional<Playback> playback() const { return std::nullopt; }
};

}  // namespace tintype
