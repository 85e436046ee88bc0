#pragma once

#include "render/core/tiles.hpp"
#include "render/frame_loop/sub_view.hpp"
#include "render/pipeline/pipeline_state.hpp"
#include "world/world.hpp"

// What is decided about a job's image before it is drawn. Each function throws bad input for what it cannot plan.
namespace tintype {

struct Eye {
    SubView sub_view;
    glm::ivec2 corner{0};       // Its offset in the whole image.
    glm::bvec4 channels{true};  // The channels that it fills.
};

// There are two for stereo. A panorama has one, and its faces are not listed.
std::vector<Eye> eyes_of(const Scene& scene);

// The steps that make an image of one eye, and their samples.
struct ImagePlan {
    // `samples` replaces the scene's.
    ImagePlan(const ShaderResources& resources, const Eye& eye, std::optional<int> samples = {});

    // Users' passes that draw the image run for each eye. Those that only feed the built-in frame run once for all.
    SubView passes_view;
    std::optional<PipelinePlan> steps;
    int image_samples = 1;
    int frame_samples = 1;  // Of the built-in frame, where a pass reads it.
};

std::vector<Tile> plan_tiles(const ImagePlan& plan, const RenderScene& render_scene, const Eye& eye, int tile_side);

// Throws the errors that drawing the image would throw, and draws nothing. It needs the driver, because only that can
// judge users' shaders. Returns whether they draw the image.
bool check_image(World& world, const DrawResources& resources);

}  // namespace tintype
