#pragma once

#include "trace/emitters.hpp"
#include "trace/environment.hpp"
#include "trace/light_tree.hpp"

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
    glm::dvec3 origin{0};            // Of render space.
    std::optional<glm::vec3> eye{};  // In render space. A lightmap has none.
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

        bool is_emission() const { return tree.kind == LightKind::triangle; }
    };

    Lighting(const Scene& scene, const LightingSettings& settings);

    bool has_ambient() const { return max_component(ambient + open_ambient) > 0; }

    Transport transport;
    Environment environment;
    std::vector<Group> groups;
    glm::vec3 ambient{0};                                     // It is blocked as the environment is.
    glm::vec3 open_ambient{0};                                // Nothing blocks it.
    std::array<glm::vec4, relief_lights> relief_positions{};  // Homogeneous. See Light::first_relief.
    Emitters emitters;                                        // They are the last group.
};

}  // namespace tintype::trace
