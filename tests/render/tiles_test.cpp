#include "compare/compare.hpp"
#include "render/renderer.hpp"
#include "scene/format/document.hpp"
#include "scene/format/read_scene.hpp"

#include <doctest/doctest.h>

namespace tintype {
namespace {

Image8 draw_gallery_scene(const std::string& name, int tile_side) {
    const std::size_t at = name.find('@');
    Assets assets;
    Inputs inputs;
    Document document = load_document(Path(TINTYPE_SOURCE_DIR) / "scenes" / (name.substr(0, at) + ".json"), inputs);
    const Json json = apply_overrides(document, name.substr(at + 1), {}, document.errors);
    World world(std::make_shared<const Scene>(read_valid_scene(json)), json, {}, assets, {}, inputs);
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

}  // namespace tintype
