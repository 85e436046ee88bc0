#pragma once

#include "render/prefetcher.hpp"
#include "render/shader_options.hpp"
#include "scene/scene.hpp"
#include "world/environment/light_sources.hpp"
#include "world/environment/prefilter.hpp"

namespace tintype {

class Workshop;

// What shadows need to know of an environment.
struct Sky {
    std::optional<Sun> sun{};                // In world space.
    std::shared_ptr<const ImageF> coarse{};  // Without the sun.
    glm::dvec3 scale{0};
    glm::dmat3 to_world{1};
};

// Environments, filtered for lighting, and the table that goes with them.
class Environments {
public:
    // Starts the filtering, and needs no context.
    void prefetch(Workshop& workshop, const std::optional<Environment>& environment);

    // Waits for the filtering alone. Throws bad input for a file that cannot be used.
    void check(Workshop& workshop, const Environment& environment);

    // What shaders/lighting/environment.glsl and the pbr material need.
    Sky add_to(ShaderOptions& options, Workshop& workshop, const std::optional<Environment>& environment);

    void end_job();

private:
    struct Prepared {
        EnvironmentAtlas atlas;
        Sky sky;
    };

    struct Uploaded {
        gl::Texture atlas;
        float scale;
        glm::ivec3 levels;
        Sky sky;

        std::size_t bytes() const { return atlas.bytes(); }
    };

    static Prepared prepare(ImageF radiance);
    std::string start(Workshop& workshop, const Environment& environment);

    Prefetcher<Prepared, Uploaded> atlases_{{.bytes = 64 << 20, .entries = 4}};
    Prefetcher<ImageF, gl::Texture> table_{{.bytes = 1 << 20, .entries = 1}};
};

// The file as a texture for the background, which wants all of its detail.
ImageTexture sky_texture(const Environment& environment);

}  // namespace tintype
