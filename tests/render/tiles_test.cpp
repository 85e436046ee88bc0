#include "compare/compare.hpp"
#include "render/renderer.hpp"
#include "scene/format/document.hpp"
#include "scene/format/read_scene.hpp"

#include <doctest/doctest.h>
#include <hwy/targets.h>

namespace tintype {
namespace {

Image8 draw_gallery_scene(const std::string& name, int tile_side, std::optional<glm::ivec2> size = {}) {
    const std::size_t at = name.find('@');
    Assets assets;
    Inputs inputs;
    Document document = load_document(Path(TINTYPE_SOURCE_DIR) / "scenes" / (name.substr(0, at) + ".json"), inputs);
    const Json json = apply_overrides(document, name.substr(at + 1), {}, document.errors);
    Scene scene = read_valid_scene(json);
    if (size) std::tie(scene.image.width, scene.image.height) = std::pair(size->x, size->y);
    World world(std::make_shared<const Scene>(std::move(scene)), json, {}, assets, {}, inputs);
    return Renderer({.tile_side = tile_side}).render(world).encoded;
}

}  // namespace

TEST_CASE("an image drawn in tiles equals the whole") {
    for (const std::string name :
         {"effects@bloom", "effects@outline", "effects@ambient_occlusion", "shadows@volume", "mirror@", "glass@",
          "classic-glsl@", "many-lights@", "depth-of-field@fast", "shadows@environment"}) {
        CAPTURE(name);
        const Comparison comparison = compare(draw_gallery_scene(name, 0), draw_gallery_scene(name, 128), {});
        CHECK_MESSAGE(comparison.same(), summarize(comparison));
    }
}

TEST_CASE("paths give the same picture without AVX2") {
    const AnyImage best = draw_gallery_scene("showcase@", 0, {{96, 54}});
    hwy::DisableTargets(HWY_AVX2);
    const AnyImage plain = draw_gallery_scene("showcase@", 0, {{96, 54}});
    hwy::DisableTargets(0);
    const Comparison comparison = compare(best, plain, {});
    CHECK_MESSAGE(comparison.same(), summarize(comparison));
}

}  // namespace tintype
