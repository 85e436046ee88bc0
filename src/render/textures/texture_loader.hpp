#pragma once

#include "base/inputs.hpp"
#include "render/core/async_loader.hpp"
#include "render/core/render_context.hpp"
#include "scene/scene.hpp"

#include <set>

namespace tintype {

struct LoadedImage {
    gl::Texture texture;
    bool translucent;  // If so, its colours are premultiplied.

    std::size_t bytes() const { return texture.bytes(); }
};

// Turns one job's image files into textures. Each call throws bad input for a file that cannot be used.
class TextureLoader {
public:
    TextureLoader(RenderContext& gpu, Cache<LoadedImage>& cache, Inputs& files, const ImageSettings& image)
        : encoding(image.encoding), samples(image.samples), gpu_(gpu), files_(files), images_(cache) {}

    // Counts an image toward the limit on pixels by its header, once. Returns its key.
    std::string count(const ImageTexture& image, const TexelOptions& options);
    // prefetch() starts decoding, and check() waits for it. Neither starts the driver.
    void prefetch(const ImageTexture& image, const TexelOptions& options) { start(image, options); }
    void check(const ImageTexture& image, const TexelOptions& options) { images_.wait(start(image, options)); }

    const LoadedImage& get(const ImageTexture& image, const TexelOptions& options);
    const LoadedImage& get(const TestCard& card, const TexelOptions& options);

    // Counts a texture that the job makes for itself toward the limit on pixels, once for each key.
    void count_once(const std::string& key, std::int64_t pixels, const SourceLocation& location);
    // Throws if so many more would pass that limit, so that a job fails before it has made any of them.
    void expect_pixels(std::int64_t pixels, const SourceLocation& location) const;

    // The output image's settings, which decide how textures are decoded and filtered.
    const Encoding encoding;
    int samples;  // The plan may change it.

private:
    const FileData& file_of(const ImageTexture& image);
    void count_image(glm::ivec2 size, const std::string& name);
    const LoadedImage& uploaded(const std::string& key);
    std::string start(const ImageTexture& image, const TexelOptions& options);

    RenderContext& gpu_;
    Inputs& files_;
    AsyncLoader<Texels, LoadedImage> images_;
    std::set<std::string> counted_;
    std::int64_t pixels_in_job_ = 0;
};

}  // namespace tintype
