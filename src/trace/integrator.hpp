#pragma once

#include "scene/fog.hpp"
#include "trace/bsdf.hpp"
#include "trace/lighting.hpp"
#include "trace/photon_map.hpp"

namespace tintype::trace {

// A fragment that OpenGL has drawn, and that waits for its light.
struct Fragment {
    Surface surface{};
    std::uint32_t shape = 0;
    glm::vec3 position{0};
    glm::vec3 to_eye{0};
    float slack = 0;                 // How far along the view ray the true surface may lie, in metres.
    float weight = 1;                // Its share of the sample, after its alpha, the fog and the layers in front of it.
    float fog_distance = 0;          // Metres.
    glm::vec4 relief{1};             // See Light::relief_index.
    bool is_lightmap_texel = false;  // Then it is white and matte, whatever its material.
};

// The point at which a path begins.
struct Vertex {
    const Fragment* fragment;
    Point point;
    Bsdf bsdf;
};

struct IntegratorSettings {
    int bounces = 0;
    int photons = 0;
    std::uint32_t seed = 0;
    std::optional<Fog> fog{};

    // A background colour or image is added later, so a path that ends in it reports its share instead of light.
    bool background_shows_through_sheets = false;
    bool background_shows_through_solids = false;
    bool background_shows_in_mirrors = false;
    bool has_bright_field = false;  // See Scene::has_bright_field().
};

// A path tracer with next-event estimation and multiple importance sampling. Its paths begin at fragments.
class Integrator {
public:
    Integrator(const Scene& scene, const LightingSettings& lighting, const IntegratorSettings& settings);

    const Lighting& lighting() const { return lighting_; }
    Vertex vertex_at(const Fragment& fragment) const;

    // The light that needs no random numbers: that of a few lights without a size, and the caustics.
    glm::vec3 exact_light(const Vertex& vertex) const;

    // Whether there is any other.
    bool needs_paths() const;

    struct PathSample {
        glm::vec3 direct{0};
        glm::vec3 indirect{0};
        glm::vec3 background{0};  // The share of it that shows.
        glm::vec3 seen{1};        // The colour of what a sharp reflection or refraction shows, for the denoiser.
        int bounces = 0;
    };

    // One sample of that other light. `part` is the diffuse or the specular part of the vertex's BSDF.
    PathSample trace(const Vertex& vertex, const Bsdf& part, Sequence& sequence, bool only_direct) const;

    // For a shadow catcher: one sample of the luminance that shadows take away, and of that without them.
    glm::vec2 trace_shadow(const Vertex& vertex, Sequence& sequence) const;

private:
    class Path;
    struct Receiver;

    Bsdf make_bsdf(const Point& point, const Surface& surface, glm::vec3 to_eye, float least_roughness) const;
    void sample_lights(const Receiver& receiver, Sequence& sequence, const auto& add) const;
    glm::vec3 visibility(const Point& point, glm::vec3 direction, float distance, bool ignores_bending) const;

    const Scene& scene_;
    Lighting lighting_;
    IntegratorSettings settings_;
    PhotonMap caustics_;
};

}  // namespace tintype::trace
