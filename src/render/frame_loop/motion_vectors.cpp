#include "render/frame_loop/motion_vectors.hpp"

#include "render/geometry/motion.hpp"
#include "render/passes/aov_pass.hpp"
#include "render/passes/frame.hpp"

namespace tintype {

ImageF render_motion_vectors(const ShaderResources& shading, World& world, const PassOutputs& outputs,
                             const SubView& sub_view, Rect region, double shutter) {
    const double time = world.scene().time;
    const std::array snapshots{world.snapshot_at(time - shutter / 2), world.snapshot_at(time + shutter / 2)};
    const std::array eyes{sub_view.aim(world.viewpoint_in(snapshots[0])),
                          sub_view.aim(world.viewpoint_in(snapshots[1]))};
    const std::array to_eyes{eyes[0].from_world(), eyes[1].from_world()};

    // The surfaces' own motion is drawn, in world space. The camera's is added below.
    const SceneSnapshot snapshot = with_motion(world.snapshot(), snapshots[0], snapshots[1]);
    const auto moving = build_scene(shading, snapshot, world.viewpoint(), sub_view.size.y, outputs);
    const View view = tile_view(*moving, sub_view.aim(world.viewpoint()), sub_view, region);
    ImageF motion =
        shading.gpu.device().read(render_surface_data(shading.gpu, *moving, view, Output::motion).colors[0]);
    const Raster<float> depths = render_aovs(shading.gpu, *moving, view).depth;

    for (int y = 0; y < motion.height(); ++y) {
        for (int x = 0; x < motion.width(); ++x) {
            // A background colour or image does not move, and the environment lies far away.
            const bool is_hit = depths.at(x, y) > 0;
            const double depth = is_hit ? depths.at(x, y) : 1e4 * view.depth_range.y;
            const glm::dvec3 point = view.point_at({x + 0.5, motion.height() - y - 0.5}, depth);
            glm::dvec2 velocity(0);
            for (int end = 0; end < 2 && (is_hit || world.scene().background.as<EnvironmentBackground>() != nullptr);
                 ++end) {
                const glm::dvec3 seen =
                    transform_point(to_eyes[end], point + glm::dvec3(motion.at(x, y)) * (end - 0.5));
                const glm::dvec2 window =
                    glm::dvec2(seen) / (eyes[end].orthographic ? 1 : std::max(-seen.z, 1e-3 * depth));
                velocity += (window - eyes[end].low) / (eyes[end].high - eyes[end].low) * glm::dvec2(sub_view.size) *
                            (end - 0.5);
            }
            motion.at(x, y) = {velocity, depth, 0};
        }
    }
    return motion;
}

}  // namespace tintype
