#include "render/lighting/environment.hpp"

#include "image/convert.hpp"
#include "image/decode.hpp"
#include "render/workshop.hpp"
#include "world/environment/brdf_table.hpp"
#include "world/environment/studio.hpp"

#include <glm/gtc/matrix_transform.hpp>

namespace tintype {

std::string Environments::start(Workshop& workshop, const Environment& environment) {
    if (environment.file.empty()) {
        atlases_.start(workshop.background, "studio",
                       [] { return pack_environment(prefilter_environment(studio_environment())); });
        return "studio";
    }
    const FileData& file = workshop.inputs.read(environment.file);
    const Encoding encoding = workshop.image.encoding;
    std::string key = file.hash + std::to_string(int(encoding));
    atlases_.start(workshop.background, key, [file, encoding, named = environment.file] {
        AnyImage image = named.blaming([&] { return decode_image(file.bytes, file.name); });
        return pack_environment(prefilter_environment(to_linear(std::move(image), encoding)));
    });
    return key;
}

void Environments::prefetch(Workshop& workshop, const std::optional<Environment>& environment) {
    table_.start(workshop.background, "", brdf_table);
    if (environment && !environment->color) start(workshop, *environment);
}

void Environments::check(Workshop& workshop, const Environment& environment) {
    if (!environment.file.empty()) atlases_.wait(start(workshop, environment));
}

void Environments::add_to(Recipe& recipe, Workshop& workshop, const std::optional<Environment>& environment) {
    prefetch(workshop, environment);
    const auto upload_table = [](const ImageF& table) { return gl::Texture({.size = table.size()}, table.data()); };
    recipe.set("u_brdf_table", table_.get("", upload_table), clamped_bilinear);
    if (!environment) return;

    glm::dvec3 scale = glm::dvec3(environment->color.value_or(glm::vec3(1))) * environment->intensity;
    if (!environment->color) {
        const Uploaded& map = atlases_.get(start(workshop, *environment), [](const EnvironmentAtlas& atlas) {
            const int halvings = std::countr_zero(unsigned(atlas.top_height / smallest_level_height));
            return Uploaded{
                gl::Texture({.size = atlas.texels.size(), .format = gl::Format::rgb9e5}, atlas.texels.data()),
                atlas.scale,
                {atlas.top_height, halvings, atlas.levels - 1}};
        });
        scale *= map.scale;
        recipe.define("ENVIRONMENT_MAP")
            .set("u_environment", map.atlas, clamped_bilinear)
            .set("u_environment_texel", 1.0 / glm::dvec2(map.atlas.size()))
            .set("u_environment_levels", map.levels);
    }
    recipe.define("ENVIRONMENT")
        .set("u_environment_scale", scale)
        .set("u_world_to_environment",
             glm::dmat3(glm::rotate(glm::dmat4(1), -glm::radians(environment->rotation), {0, 1, 0})));
}

void Environments::end_job() {
    atlases_.end_job();
    table_.end_job();
}

ImageTexture sky_texture(const Environment& environment) {
    return {.file = environment.file, .sampler = {.wrap_v = Wrap::clamp}};
}

}  // namespace tintype
