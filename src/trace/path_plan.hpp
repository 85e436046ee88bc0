#pragma once

#include "trace/film.hpp"

namespace tintype::trace {

// Paths start at a fragment's diffuse lobes, at its specular ones, or at a shadow catcher.
enum PathKind { diffuse_paths, specular_paths, shadow_paths, path_kinds };

// How many paths each block of pixels gets. A pilot run, with one path of each kind in each pixel, measures the noise.
// Its paths are not kept, since a count that depended on a pixel's own paths would bias them.
class PathPlan {
public:
    static constexpr glm::ivec2 block_size{8, 4};

    // Sums over the pilot's pixels.
    struct Pilot {
        struct Kind {
            float count = 0;
            float albedo = 0;
            glm::vec4 light{0};  // Without the albedo. Alpha is the share of the background that shows.
            float squares = 0;
            float rays = 0;
        };
        std::array<Kind, path_kinds> kinds{};
        float brightness = 0;
        float coverage = 0;

        void add(const Pilot& other);
    };

    explicit PathPlan(const FilmSettings& settings);

    glm::ivec2 block_of(glm::ivec2 pixel) const { return (pixel + offset_) / block_size; }
    int block_rows() const { return pilots_.height(); }
    int first_row(int block_row) const { return block_row * block_size.y - offset_.y; }

    Pilot& pilot_at(glm::ivec2 pixel) { return pilots_.at(block_of(pixel).x, block_of(pixel).y); }
    void finish(const FilmSettings& settings);

    // Of each kind. They are powers of two, in which Sobol's points are best.
    glm::vec3 paths_at(glm::ivec2 pixel) const { return paths_.at(block_of(pixel).x, block_of(pixel).y); }

private:
    glm::ivec2 offset_;
    Raster<Pilot> pilots_;
    Raster<glm::vec3> paths_;
};

}  // namespace tintype::trace
