#pragma once

#include "trace/environment.hpp"
#include "trace/light_tree.hpp"
#include "trace/scene.hpp"

#include <unordered_map>

namespace tintype::trace {

// Which light is traced.
enum class Transport {
    all,
    // Only the environment's, as OpenGL draws the rest. Mirrors, glass and water still show all light on what they
    // show.
    environment,
    direct,  // What comes straight from the lights and the environment. Surfaces emit nothing.
};

struct LightingSettings {
    Transport transport = Transport::all;
    std::vector<tintype::Light> lights{};
    std::optional<tintype::Light> sun{};  // The environment's.
    Environment environment{};
    glm::dvec3 origin{0};  // Of render space.
};

// Everything that gives light. A point takes one sample from each group, so a bright sun outside cannot starve the
// lamps of a room.
class Lighting {
public:
    static constexpr int relief_lights = 4;

    struct Group {
        LightTree tree;
        bool is_environment = false;
        bool is_exact = false;  // It has a few lights without a size, so what the camera sees takes all of them.

        bool is_emission() const { return tree.lights()[0].kind == Light::Kind::triangle; }
    };

    Lighting(const Scene& scene, const LightingSettings& settings);

    // The triangle as one of the lights in the last group. Null if it is not among them.
    const Light* emitter_at(const Hit& hit) const;

    Transport transport;
    Environment environment;
    std::vector<Group> groups;
    glm::vec3 ambient{0};                                     // It is blocked as the environment is.
    glm::vec3 open_ambient{0};                                // Nothing blocks it.
    std::array<glm::vec4, relief_lights> relief_positions{};  // Homogeneous, by Light::relief_index.

private:
    void add_emitters(const Scene& scene);

    std::unordered_map<std::uint64_t, std::uint32_t> emitters_;  // By instance and triangle.
};

}  // namespace tintype::trace
