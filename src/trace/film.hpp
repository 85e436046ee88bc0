#pragma once

#include "trace/denoiser.hpp"
#include "trace/integrator.hpp"

#include <functional>

namespace tintype::trace {

struct FilmSettings {
    glm::ivec2 size{1};
    glm::ivec2 corner{0};  // Its offset in the whole image, so that a tile draws the same paths.
    int samples = 1;
    std::optional<int> paths{};  // For each pixel in all. Without it, they go where the noise is.
    int effort = 16;             // Then, the paths for a pixel where single paths vary by as much as its light.
    bool denoises = true;
    std::uint32_t seed = 0;
    glm::vec3 backdrop{0};                     // An estimate of the background's colour, for tinting it.
    std::function<void()> keep_alive = [] {};  // Called on the thread that calls add().
};

// Sums the traced light of an image's samples, apart from the albedo that multiplies it. The light alone is denoised,
// so textures and edges stay as sharp as OpenGL drew them.
class Film {
public:
    explicit Film(FilmSettings settings);

    // Appends a pixel's fragments. It is called from several threads.
    using Fragments = std::function<void(glm::ivec2 pixel, std::vector<Fragment>& fragments)>;

    // Adds one sample. `drawn` is what OpenGL has shaded itself, premultiplied.
    void add(const ImageF& drawn, const Fragments& fragments, const Integrator& integrator);

    // The mean of the samples, premultiplied.
    ImageF develop() const;

private:
    // A weighted mean of paths.
    struct Estimate {
        glm::vec4 sum{0};
        glm::vec4 weights{0};
        float squares = 0;
        float squared_weights = 0;
        int count = 0;

        void add(glm::vec4 light, glm::vec4 weight);
        void add(const Estimate& other);
        glm::vec4 mean() const;
        float effective_count() const;  // Less than `count` if a few paths outweigh the rest.
        float variance() const;         // Of one path.
    };

    // The alpha of specular light is the share of the background that shows. A shadow catcher's light is the share that
    // is blocked, and its albedo is what full shadow adds to the pixel.
    enum Kind { diffuse, specular, shadow, kind_count };

    struct Pixel {
        glm::vec4 exact{0};  // What has no noise.
        std::array<glm::vec4, kind_count> albedo{};
        // Direct light has sharp edges, and indirect light has more noise, so they are denoised apart.
        std::array<Estimate, kind_count> direct{};
        std::array<Estimate, shadow> indirect{};
        glm::vec4 seen{0};  // The sum of the colours, and of their squares.
        int bounces = 0;    // Of all diffuse paths.
    };

    using Paths = glm::ivec4;  // Of each kind, and then further diffuse ones that end after the direct light.
    class PixelTracer;

    void plan(const ImageF& drawn, const Fragments& fragments, const Integrator& integrator);
    Paths paths_for(const Pixel& pilot, float fragments) const;
    glm::ivec2 block_of(glm::ivec2 pixel) const;
    void for_each_row(int rows, const std::function<void(int)>& body) const;
    NoisyLight noisy_light(int kind, bool is_direct) const;

    FilmSettings settings_;
    int added_ = 0;
    Raster<Pixel> pixels_;
    Raster<Guide> guides_;
    Raster<Paths> plan_;  // For each block of pixels.
};

}  // namespace tintype::trace
