#pragma once

#include "image/raster.hpp"
#include "trace/lit_shapes.hpp"

#include <functional>

namespace tintype::trace {

// A fragment that OpenGL has drawn, and that waits for its light.
template <class Float, class Int, class Vec2, class Vec3, class Vec4>
struct FragmentOf {
    Int shape;
    Vec3 position, to_eye;
    Float slack;         // How far along the view ray the true surface may lie, in metres.
    Float weight;        // Its share of the sample, after its alpha, the fog and the layers in front of it.
    Float fog_distance;  // Metres.
    Vec2 pixel_size;     // In metres, and in radians.
    std::array<Float, Lighting::relief_lights> relief;  // See Light::first_relief.
    SurfaceOf<Float, Vec2, Vec3, Vec4> surface;
};
using Fragment = FragmentOf<float, std::uint32_t, glm::vec2, glm::vec3, glm::vec4>;

// Appends a pixel's fragments. It is called from several threads.
using FragmentSource = std::function<void(glm::ivec2 pixel, std::vector<Fragment>& fragments)>;

struct FilmSettings {
    glm::ivec2 size{1};
    glm::ivec2 corner{0};  // Its offset in the whole image, so that a tile draws the same paths.
    int samples = 1;
    std::optional<int> paths{};  // For each pixel in all. Without it, they go where the noise is.
    float effort = 32;           // Then, the paths for a pixel where single paths vary by as much as its light.
    bool denoises = true;
    float white = 1;           // The light that the picture shows as white.
    bool is_lightmap = false;  // Then each fragment is white and matte, whatever its material.
    std::uint32_t seed = 0;
    std::function<void()> keep_alive = [] {};  // Called on the thread that calls the film.
};

// Sums the traced light of an image's samples, apart from the albedo that multiplies it. The light alone is denoised,
// so textures and edges stay as sharp as OpenGL drew them.
class Film {
public:
    // For the best instruction set that the processor has.
    static std::unique_ptr<Film> make(FilmSettings settings);
    virtual ~Film() = default;

    // Fills the radiance cache anew, with `paths` from each pixel of a small picture of the whole image. Without that,
    // all paths go on to their end.
    virtual void learn(glm::ivec2 size, int paths, const FragmentSource& fragments, const LitShapes& shapes) = 0;

    // Adds one sample. `drawn` is what OpenGL has shaded itself, premultiplied. It may be null.
    virtual void add(const ImageF* drawn, const FragmentSource& fragments, const LitShapes& shapes) = 0;

    // The mean of the samples, premultiplied.
    virtual ImageF develop() const = 0;
};

// The picture and the paths for Film::learn().
struct Lesson {
    glm::ivec2 size;
    int paths;
};

// `pixels` is how many the cache will serve, and `shape` gives the picture's proportions.
Lesson plan_lesson(glm::ivec2 shape, double pixels, const FilmSettings& settings);

}  // namespace tintype::trace
