#include "compare/compare.hpp"
#include "render/renderer.hpp"
#include "scene/document.hpp"

#include <doctest/doctest.h>

namespace tintype {

TEST_CASE("an image drawn in tiles equals the whole") {
    const Path scenes = Path(TINTYPE_SOURCE_DIR) / "scenes";
    Renderer whole;
    Renderer tiled({.tile_side = 128});
    Assets assets({});
    for (const std::string name :
         {"effects@bloom", "effects@outline", "effects@ambient_occlusion", "effects@glsl", "shadows@volume", "mirror@",
          "glass@", "classic-glsl@", "many-lights@", "shadertoy@", "depth-of-field@fast"}) {
        CAPTURE(name);
        const std::size_t at = name.find('@');
        Inputs inputs;
        Document document = load_document(scenes / (name.substr(0, at) + ".json"), inputs);
        World world(customize(document.json, name.substr(at + 1), {}, document.errors), assets, inputs);
        CHECK(compare(whole.render(world).encoded, tiled.render(world).encoded, {}).same());
    }
}

}  // namespace tintype
