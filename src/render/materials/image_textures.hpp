#pragma once

#include "gl/resources.hpp"
#include "render/prefetcher.hpp"
#include "scene/texture.hpp"

namespace tintype {

class Workshop;

struct LoadedImage {
    gl::Texture texture;
    bool translucent;  // Then its colours are premultiplied.

    std::size_t bytes() const { return texture.bytes(); }
};

// Image files as textures. Each call throws bad input for a file that cannot be used.
class ImageTextures {
public:
    // Starts decoding, and needs no context.
    void prefetch(Workshop& workshop, const ImageTexture& image, TexelOptions options) {
        start(workshop, image, options);
    }

    // Waits for the decoding alone, and needs no context.
    void check(Workshop& workshop, const ImageTexture& image, TexelOptions options);

    const LoadedImage& get(Workshop& workshop, const ImageTexture& image, TexelOptions options);
    void end_job();

private:
    std::string start(Workshop& workshop, const ImageTexture& image, TexelOptions options);

    Prefetcher<Texels, LoadedImage> images_{{.bytes = 256 << 20, .entries = 48}};
    std::int64_t pixels_in_job_ = 0;
};

}  // namespace tintype
