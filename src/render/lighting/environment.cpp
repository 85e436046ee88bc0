#include "render/lighting/environment.hpp"

#include "image/convert.hpp"
#include "image/load.hpp"
#include "world/environment/brdf_table.hpp"
#include "world/environment/studio.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include <bit>
#include <fmt/core.h>

namespace tintype {

Light Sky::sun_light() const {
    return {.type = DirectionalLight{-sun->direction, sun->diameter}, .color = {sun->light}};
}

EnvironmentLoader::Prepared EnvironmentLoader::prepare(ImageF radiance) {
    const std::optional<Sun> sun = extract_sun(radiance);
    return {pack_environment(prefilter_environment(std::move(radiance))), sun};
}

std::string EnvironmentLoader::start(const Environment& environment) {
    if (environment.file.empty()) {
        atlases_.start("studio", [] { return prepare(studio_environment()); });
        return "studio";
    }
    const FileData& file = files_.read(environment.file);
    const Encoding encoding = encoding_;
    std::string key = file.hash + std::to_string(int(encoding));
    atlases_.start(key, [file, encoding, named = environment.file] {
        const ImageUse use{.heeds_color_space = encoding == Encoding::srgb, .alpha_is_opacity = false};
        return prepare(to_linear(load_image(file, use, named), encoding));
    });
    return key;
}

void EnvironmentLoader::prefetch(const std::optional<Environment>& environment) {
    table_.start("", brdf_table);
    if (environment && !environment->color) start(*environment);
}

void EnvironmentLoader::check(const Environment& environment) {
    if (!environment.file.empty()) atlases_.wait(start(environment));
}

Sky EnvironmentLoader::add_to(ShaderOptions& options, const std::optional<Environment>& environment) {
    prefetch(environment);
    const auto upload_table = [](const ImageF& table) { return gl::Texture({.size = table.size()}, table.data()); };
    options.set("u_brdf_table", table_.get("", upload_table), bilinear_clamp);

    Sky sky;
    double texel_scale = 1;
    if (environment && !environment->color) {
        const std::string key = start(*environment);
        const LoadedEnvironment& map = atlases_.get(key, [](const Prepared& prepared) {
            const EnvironmentAtlas& atlas = prepared.atlas;
            const int halvings = std::countr_zero(unsigned(atlas.base_level_height / smallest_level_height));
            return LoadedEnvironment{
                gl::Texture({.size = atlas.texels.size(), .format = gl::Format::rgb9e5}, atlas.texels.data()),
                atlas.scale,
                {atlas.base_level_height, halvings, atlas.levels - 1},
                prepared.sun};
        });
        sky = {map.sun, key, map.atlas, map.levels.x};
        texel_scale = map.scale;
        options.define("ENVIRONMENT_MAP")
            .define("ENVIRONMENT_LEVELS", fmt::format("{}, {}, {}", map.levels.x, map.levels.y, map.levels.z))
            .define("ENVIRONMENT_SIZE", fmt::format("{}, {}", map.atlas.size().x, map.atlas.size().y))
            .define_if(environment->turn || environment->rotation != 0, "ENVIRONMENT_TURNS")
            .set("u_environment", map.atlas, bilinear_clamp);
    }
    if (environment) {
        sky.scale = glm::dvec3(environment->color.value_or(glm::vec3(1))) * environment->intensity;
        sky.to_world = glm::rotate(glm::dmat4(environment->turn.value_or(glm::dmat3(1))),
                                   glm::radians(environment->rotation), {0, 1, 0});
        if (sky.sun) sky.sun = {sky.to_world * sky.sun->direction, sky.sun->light * sky.scale, sky.sun->diameter};
    }
    const Sun sun = sky.sun.value_or(Sun{{0, 1, 0}, glm::dvec3(0), 1});
    sky.scale *= texel_scale;
    options.set("u_environment_scale", sky.scale)
        .set("u_world_to_environment", glm::transpose(sky.to_world))
        .set("u_sun_light", sun.light)
        .set("u_sun_direction", sun.direction)
        .set("u_sun_radius", glm::radians(sun.diameter / 2));
    return sky;
}

ImageTexture sky_texture(const Environment& environment) {
    return {.file = environment.file, .sampler = {.wrap_v = Wrap::clamp}};
}

}  // namespace tintype
