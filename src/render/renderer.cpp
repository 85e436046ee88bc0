#include "render/renderer.hpp"

#include "render/combinations.hpp"
#include "render/effects/chain.hpp"
#include "render/exposure.hpp"
#include "render/lighting/bake.hpp"
#include "render/prefetch.hpp"
#include "render/user/source.hpp"
#include "world/blank_reasons.hpp"

#include <algorithm>

namespace tintype {
namespace {

// A user's shader may move vertices anywhere and leave them any colour, and a shadow catcher is meant to be unseen.
bool can_judge_blankness(const Pose& pose, bool shows_a_surface) {
    const auto is_users = [](const Part& part) {
        return part.material->as<GlslMaterial>() != nullptr ||
               (part.material->lit() != nullptr && part.material->lit()->hooks);
    };
    const auto is_catcher = [](const Part& part) { return part.material->as<ShadowCatcher>() != nullptr; };
    return !pose.scene->camera.is_panorama() && std::ranges::none_of(pose.parts, is_catcher) &&
           !(shows_a_surface && std::ranges::any_of(pose.parts, is_users));
}

}  // namespace

Renderer::Renderer(RendererOptions options)
    : options_(std::move(options)), stores_(std::make_unique<Stores>(options_.device)) {}

Renderer::~Renderer() = default;

bool Renderer::read_shaders(World& world) {
    return read_user_shaders(world.pose(), world.inputs());
}

Rendering Renderer::render(World& world, const RenderRequest& request) {
    check_combinations(world.pose());
    check_effects(world.scene(), world.inputs());
    Workshop workshop(*stores_, world.inputs(), world.scene().image);
    prefetch_images(world.pose(), workshop);
    Rendering rendering = expose(world, workshop, request, options_.tile_side);

    Diagnostics& warnings = rendering.warnings;
    for (const Diagnostics* more : {&workshop.device().context().warnings(), &world.warnings()})
        warnings.insert(warnings.end(), more->begin(), more->end());
    if ((request.encoded || request.linear) && can_judge_blankness(world.pose(), rendering.shows_a_surface))
        if (auto reason = blank_reason(world, rendering.shows_a_surface, rendering.shows_light))
            warnings.push_back(*reason);
    return rendering;
}

Diagnostics Renderer::check(World& world) {
    check_combinations(world.pose());
    check_effects(world.scene(), world.inputs());
    Workshop workshop(*stores_, world.inputs(),
                      {.width = 8, .height = 8, .samples = 1, .encoding = world.scene().image.encoding});
    const Backdrop backdrop(world.scene().background, workshop);
    prefetch_images(world.pose(), workshop);
    check_images(world.pose(), workshop);
    backdrop.check();
    // Only a driver can judge users' shaders: it goes through a small frame, and draws nothing.
    if (read_user_shaders(world.pose(), world.inputs())) {
        workshop.device().is_rehearsing = true;
        expose(world, workshop, {}, 0);
    }
    Diagnostics warnings = world.warnings();
    if (can_judge_blankness(world.pose(), true))
        if (auto reason = blank_reason(world, true, true)) warnings.push_back(*reason);
    return warnings;
}

std::vector<BakedLightmap> Renderer::bake(World& world, const BakeRequest& request) {
    const Pose& pose = world.pose();
    check_combinations(pose);
    check_bakeable(pose);
    Workshop workshop(*stores_, world.inputs(), world.scene().image);
    workshop.heartbeat = [&] { request.progress(0); };
    prefetch_images(pose, workshop);
    std::vector<BakedLightmap> baked;
    std::vector<LightmapGroup> groups;
    for (std::size_t i = 0; i < pose.parts.size(); ++i) {
        if (!takes_lightmap(pose.parts[i])) continue;
        if (baked.empty() || baked.back().object != pose.parts[i].object) {
            baked.push_back({pose.parts[i].object, {}});
            groups.emplace_back();
        }
        groups.back().push_back(i);
    }
    const Stage stage(pose, world.viewpoint(), workshop.image.height, workshop, {.for_baking = true});
    std::vector<ImageF> images =
        bake_lightmaps(workshop, stage, groups,
                       {pose.lights, request.with_environment ? pose.scene->environment : std::nullopt, request.samples,
                        request.resolution});
    for (std::size_t i = 0; i < images.size(); ++i) (baked[i].light = std::move(images[i])).flip_rows();
    return baked;
}

const gl::DeviceInfo& Renderer::device_info() {
    return stores_->device().context().info();
}

}  // namespace tintype
