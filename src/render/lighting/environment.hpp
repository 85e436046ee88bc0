#pragma once

#include "render/core/async_loader.hpp"
#include "render/core/shader_options.hpp"
#include "scene/light.hpp"
#include "scene/texture.hpp"
#include "world/environment/light_sources.hpp"
#include "world/environment/prefilter.hpp"

namespace tintype {

// What lights and rays need to know about an environment.
struct Sky {
    std::optional<Sun> sun{};  // In world space.
    std::string key{};         // Equal keys mean equal atlases.
    gl::Texture atlas{};       // The rest of its light. A uniform one has none.
    int atlas_height = 0;      // Of its sharpest level, in texels.
    glm::dvec3 scale{0};       // Multiplies the atlas.
    glm::dmat3 to_world{1};

    Light sun_light() const;
};

struct LoadedEnvironment {
    gl::Texture atlas;
    float scale;
    glm::ivec3 levels;  // See ENVIRONMENT_LEVELS in shader_contract.hpp.
    std::optional<Sun> sun;

    std::size_t bytes() const { return atlas.bytes(); }
};

struct EnvironmentCache {
    Cache<LoadedEnvironment> atlases{{.bytes = 64 << 20, .entries = 4}};
    Cache<gl::Texture> brdf_table{{.bytes = 1 << 20, .entries = 1}};
};

// Prefilters one job's environments for image-based lighting, and makes the BRDF table that goes with them.
class EnvironmentLoader {
public:
    EnvironmentLoader(EnvironmentCache& cache, Inputs& files, Encoding encoding)
        : files_(files), encoding_(encoding), atlases_(cache.atlases), table_(cache.brdf_table) {}

    // prefetch() starts the filtering. check() waits for it, and throws bad input for a file that cannot be used.
    // Neither starts the driver.
    void prefetch(const std::optional<Environment>& environment);
    void check(const Environment& environment);

    // Adds what shaders/lighting/environment.glsl and the pbr material need.
    Sky add_to(ShaderOptions& options, const std::optional<Environment>& environment);

private:
    struct Prepared {
        EnvironmentAtlas atlas;
        std::optional<Sun> sun;
    };

    static Prepared prepare(ImageF radiance);
    std::string start(const Environment& environment);

    Inputs& files_;
    Encoding encoding_;
    AsyncLoader<Prepared, LoadedEnvironment> atlases_;
    AsyncLoader<ImageF, gl::Texture> table_;
};

// The environment's file as a plain texture, because the background shows it at full resolution.
ImageTexture sky_texture(const Environment& environment);

}  // namespace tintype
