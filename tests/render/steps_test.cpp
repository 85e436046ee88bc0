#include "render/debug/pass_observer.hpp"
#include "render/renderer.hpp"
#include "scene/format/read_scene.hpp"

#include <doctest/doctest.h>

namespace tintype {
namespace {

struct RunCounter : PassObserver {
    void after_pass(const PassResult& result) override { runs[result.name] += result.is_start ? 0 : 1; }
    void after_built_in(const std::string&, const ImageF&, bool) override {}

    std::map<std::string, int> runs;
};

// A pass that writes `value`, which may read the target `input` as `t`.
Json screen_pass(const std::string& name, const std::string& value, const std::string& input,
                 const std::string& output) {
    const std::string code = "#version 450\nuniform sampler2D t; uniform mat4 u_projection; out vec4 c;\n"
                             "void main() { c = " +
                             value + "; }";
    return Json::Object{{"name", name},
                        {"fragment", Json::Object{{"code", code}}},
                        {"textures", Json::Object{{"t", input}}},
                        {"outputs", Json::Array{output}}};
}

// For an image of 8 samples. Each step also runs once through the pixels' centres.
std::map<std::string, int> runs_of(const Json::Array& passes) {
    const Json json = Json::Object{{"image", Json::Object{{"width", 4}, {"height", 4}, {"samples", 8}}},
                                   {"time", 0.1},
                                   {"targets", Json::Object{{"a", Json::Object{}}, {"b", Json::Object{}}}},
                                   {"passes", passes}};
    Assets assets;
    Inputs inputs;
    World world(std::make_shared<const Scene>(read_valid_scene(json)), json, {}, assets, {}, inputs);
    RunCounter counter;
    Renderer().render(world, {.observer = &counter});
    return counter.runs;
}

using Runs = std::map<std::string, int>;
const std::string texel = "texelFetch(t, ivec2(0), 0)";

}  // namespace

TEST_CASE("a simulation runs once for all samples, and what sees the camera runs for each") {
    CHECK(runs_of({screen_pass("simulate", texel + " + 1", "@a", "@a"),
                   screen_pass("look", texel + " + u_projection[2]", "@a", "@b"),
                   screen_pass("show", texel, "@b", "@image")}) == Runs{{"simulate", 1}, {"look", 9}, {"show", 9}});
}

TEST_CASE("a step runs for each sample if a later one that does so changes its result") {
    CHECK(runs_of({screen_pass("table", "vec4(1)", "@a", "@a"), screen_pass("fill", texel, "@a", "@b"),
                   screen_pass("look", texel + " + u_projection[2]", "@b", "@b"),
                   screen_pass("show", texel, "@b", "@image")}) ==
          Runs{{"table", 1}, {"fill", 9}, {"look", 9}, {"show", 9}});
}

}  // namespace tintype
