#pragma once

#include "base/srgb.hpp"
#include "scene/camera.hpp"
#include "scene/effect.hpp"
#include "scene/fog.hpp"
#include "scene/light.hpp"
#include "scene/object.hpp"
#include "scene/pipeline.hpp"
#include "scene/test_settings.hpp"
#include "scene/track.hpp"

namespace tintype {

constexpr int scene_format_version = 1;

struct ImageSettings {
    int width = 800;
    int height = 600;
    int samples = 4;
    Encoding encoding = Encoding::srgb;
    bool dither = false;
    bool states_samples = false;  // Passes that draw the image take one sample unless the scene asks for more.

    glm::ivec2 size() const { return {width, height}; }
    void describe(Fields& f);
};

struct TransparentBackground {
    static constexpr auto type_name = "transparent";
    static constexpr auto doc = "A transparent background: alpha is 0 where nothing is drawn.";

    void describe(Fields&) {}
};

struct EnvironmentBackground {
    static constexpr auto type_name = "environment";
    static constexpr auto doc = "Shows the scene's environment, tone-mapped with the scene.";

    void describe(Fields&) {}
};

enum class Fit { cover, stretch };

struct ImageBackground {
    static constexpr auto type_name = "image";
    static constexpr auto doc = "Shows an image behind the scene.";

    FileRef file{};
    Fit fit = Fit::cover;

    void describe(Fields& f);
};

struct Background {
    std::optional<std::variant<TransparentBackground, EnvironmentBackground, ImageBackground>> type{};
    glm::vec3 color{0.045F, 0.05F, 0.06F};  // Shown when there is no type.

    template <class Type>
    const Type* as() const {
        return type ? std::get_if<Type>(&*type) : nullptr;
    }
};

enum class Lighting { automatic, forward, deferred };

// Plain data: everything that one image depends on, except the contents of the files that it names.
struct Scene {
    ImageSettings image{};
    double time = 0;
    double fps = 60;
    int seed = 0;
    Background background{};
    bool ground = false;
    Camera camera{};
    std::optional<Environment> environment{};
    std::optional<std::vector<Light>> lights{};
    Lighting lighting = Lighting::automatic;
    std::optional<TraceSettings> trace{};
    std::map<std::string, std::shared_ptr<Material>> materials{};
    std::vector<Object> objects{};
    std::optional<Fog> fog{};
    std::vector<Effect> effects{};
    std::vector<Track> animation{};
    std::map<std::string, Compute> compute{};
    Pipeline pipeline{};
    std::vector<Setting> uniforms{};
    TestSettings test{};
    SourceLocation location{};

    bool has_pipeline() const {
        return !compute.empty() || !pipeline.passes.empty() || !pipeline.targets.empty() || !pipeline.buffers.empty();
    }
    // Whether the studio lights glass that stands before a bright backdrop, which then gets dark edges.
    bool has_bright_field() const;
    // Whether samples must cover a lens, a shutter's interval or a light, and not only the pixel.
    bool needs_many_samples() const;
    int frame_at(double seconds) const;  // Never below 0.
    void describe(Fields& f);
};

}  // namespace tintype
