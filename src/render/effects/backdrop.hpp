#pragma once

#include "base/parallel.hpp"
#include "render/effects/picture.hpp"
#include "scene/scene.hpp"

namespace tintype {

// A background colour or image. It is composited between the effects, so that it is never fogged or tone-mapped.
class Backdrop {
public:
    // Starts decoding an image.
    Backdrop(const Background& background, Inputs& files, Encoding encoding);

    // Throws bad input for an image that cannot be used.
    void check() const;

    void put_behind(Picture& picture) const;

private:
    Background background_;
    std::optional<Future<ImageF>> image_;
};

}  // namespace tintype
