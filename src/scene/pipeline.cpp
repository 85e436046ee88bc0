#include "scene/pipeline.hpp"

#include "base/limits.hpp"
#include "base/slots.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"

#include <fmt/core.h>
#include <glm/common.hpp>

#include <algorithm>
#include <bit>
#include <set>

namespace tintype {
namespace {

using gl::TextureType;

constexpr double largest_int = std::numeric_limits<int>::max();

Slot format_slot(gl::Format& target) {
    auto names = vector_of(gl::format_traits, &gl::FormatTraits::name);
    names.pop_back();
    return slot::word(target, std::move(names));
}

Slot numbers_slot(std::vector<std::uint32_t>& target, int& forms_given, Range range, bool is_integer) {
    return {form::Vector{1, limits::json_values, range, is_integer, [&, is_integer](std::span<const double> numbers) {
                             ++forms_given;
                             for (const double number : numbers)
                                 target.push_back(is_integer ? std::uint32_t(std::int64_t(number))
                                                             : std::bit_cast<std::uint32_t>(float(number)));
                         }}};
}

Slot slice_slot(SliceChoice& target, int count, const std::vector<std::string_view>& names = {}) {
    std::vector<std::string_view> words{"all"};
    words.insert(words.end(), names.begin(), names.end());
    const form::Word word{
        words, [&target](std::size_t i) { target = i == 0 ? SliceChoice{.is_all = true} : SliceChoice{int(i) - 1}; }};
    return slot::either({slot::integer(target.index, {.min = 0, .max = count - 1.0}), {word}});
}

Slot names_slot(std::optional<std::vector<ResourceName>>& target, const std::function<Slot(ResourceName&)>& item,
                const std::function<void()>& begin = {}) {
    return {form::List{.append = [&target, item] { return item(target->emplace_back()); },
                       .begin =
                           [&target, begin] {
                               target.emplace();
                               if (begin) begin();
                           }}};
}

Slot draw_slot(UserPass& pass) {
    const auto object_name = [](ResourceName& item) -> Slot {
        return {form::Text{[&item](const std::string& name, const SourceLocation& location) {
            item = {name, location};
        }}};
    };
    const form::Record vertices{"vertex draw", [&pass](Fields& fields) {
                                    pass.draws = DrawKind::vertices;
                                    pass.vertices.describe(fields);
                                }};
    return slot::either({slot::word(pass.draws, {"screen", "objects"}),
                         names_slot(pass.objects, object_name, [&pass] { pass.draws = DrawKind::objects; }),
                         {vertices}},
                        "screen");
}

Slot pass_camera_slot(UserPass& pass) {
    constexpr std::string_view prefix = "@light:";
    const form::Text light{[&pass, prefix](const std::string& text, const SourceLocation& location) {
                               pass.camera_light = {text.substr(prefix.size()), location};
                           },
                           prefix};
    return slot::either({slot::typed("camera", pass.camera, true), {light}});
}

Slot counts_slot(std::optional<glm::ivec3>& target, double most) {
    return {form::Vector{1, 3, {.min = 1, .max = most}, true, [&target](std::span<const double> numbers) {
                             std::ranges::copy(numbers, &target.emplace(1).x);
                         }}};
}

void describe_outputs(Fields& f, UserPass& pass) {
    const auto output = [](ResourceName& item) { return slot::either({resource_name_slot(item), {form::Nothing{}}}); };
    const auto image = [](ImageBinding& item) {
        return slot::either({resource_name_slot(item.target), slot::record("image binding", item)});
    };
    const auto captured = [](CaptureBinding& item) {
        return slot::either({resource_name_slot(item.buffer), slot::record("capture binding", item)});
    };
    f.add("outputs", names_slot(pass.outputs, output),
          "The targets that receive the fragment shader's outputs, by location. `null` drops an output. Without this "
          "key, the pass draws the image, which `\"@image\"` also names.")
        .fixed();
    f.add("depth", resource_name_slot(pass.depth), "The target for depth and stencil.").fixed();
    f.add("face", slice_slot(pass.face, 6, {"+x", "-x", "+y", "-y", "+z", "-z"}),
          "The face of a cube that is drawn. By default all are, in turn or through `gl_Layer`.")
        .fixed();
    f.add("layer", slice_slot(pass.layer, limits::texture_layers),
          "The layer of an array or a volume that is drawn. By default all are, in turn or through `gl_Layer`.")
        .fixed();
    f.add("level", slice_slot(pass.level, std::bit_width(unsigned{limits::texture_side})),
          "The mip level that is drawn, or `all` for each in turn. By default it is level 0, and the others are made "
          "from it.")
        .fixed();
    f.add("viewport", slot::vector(pass.viewport, {.min = -limits::texture_side, .max = limits::texture_side}),
          "The x, y, width and height of `glViewport`. By default it is the whole output.");
    f.add("images", slot::map(pass.images, image), "The target for each image uniform, as `\"@NAME\"`.").fixed();
    f.add("capture", slot::map(pass.capture, captured),
          "Transform feedback: the buffer for each output of the last stage before the rasteriser, as `\"@NAME\"`.")
        .fixed();
    f.rule("outputs", [&pass] {
        return pass.outputs && pass.outputs->size() > limits::pass_outputs
                   ? fmt::format("more outputs than the limit of {}", limits::pass_outputs)
                   : "";
    });
    f.forbid(
        "viewport", [&pass] { return pass.viewport && std::min(pass.viewport->z, pass.viewport->w) < 1; },
        "its width and height must be at least 1");
}

void forbid_mixed_kinds(Fields& f, const UserPass& pass) {
    using glsl::Stage;
    const auto draws_too = [&pass] {
        return std::any_of(pass.stages.begin(), pass.stages.end() - 1,
                           [](const auto& source) { return !source.empty(); }) ||
               pass.draws != DrawKind::screen || pass.outputs || !pass.depth.name.empty() || !pass.capture.empty() ||
               !pass.attributes.empty() || pass.viewport || pass.face.is_given() || pass.layer.is_given() ||
               pass.level.is_given() || !pass.state.location.pointer.empty() || !pass.state.blend.empty();
    };
    f.forbid(
        "compute", [&pass, draws_too] { return pass.is_compute() && draws_too(); },
        "a compute pass draws nothing, so it takes no other stage, and no keys about drawing",
        R"(it writes through "images" and "buffers")");
    f.forbid(
        "dispatch", [&pass] { return (pass.dispatch || pass.invocations) && !pass.is_compute(); },
        R"(only a pass with "compute" is dispatched)");
    f.forbid(
        "invocations", [&pass] { return pass.dispatch && pass.invocations; },
        R"(give "dispatch" or "invocations", not both)");
    f.forbid(
        "dispatch", [&pass] { return pass.is_compute() && !pass.dispatch && !pass.invocations && pass.images.empty(); },
        "a compute pass without an image must say how many work groups it has");
    f.forbid(
        "fragment", [&pass] { return pass.draws == DrawKind::screen && !pass.has_shaders(); },
        "a screen pass needs a shader", R"(to draw the objects with their own materials, add "draw": "objects")");
    f.forbid(
        "vertex", [&pass] { return pass.draws == DrawKind::vertices && !pass.has(Stage::vertex); },
        "a pass that draws vertices needs a vertex shader");
    f.forbid(
        "draw",
        [&pass] {
            const ShaderInputs& inputs = pass.inputs;
            return !pass.has_shaders() &&
                   (!inputs.uniforms.empty() || !inputs.textures.empty() || !inputs.buffers.empty() ||
                    !inputs.defines.empty() || !pass.attributes.empty() || !pass.images.empty() ||
                    !pass.capture.empty() || pass.vertex_count || pass.instance_count);
        },
        "the pass names no shaders, so it has nothing to feed", "each object's material has inputs of its own");
    f.forbid(
        "draw",
        [&pass] {
            return pass.draws == DrawKind::vertices &&
                   (pass.vertex_count || pass.instance_count || pass.primitive != UserPrimitive::mesh);
        },
        R"("vertex_count", "instance_count" and "primitive" are for meshes; this draw has keys of its own for them)");
    f.forbid(
        "camera",
        [&pass] {
            return pass.camera && (pass.camera->is_panorama() || pass.camera->stereo || pass.camera->aperture > 0 ||
                                   pass.camera->shutter > 0);
        },
        R"(a pass's camera cannot be a panorama, and takes no "stereo", "aperture" or "shutter")");
}

}  // namespace

glm::ivec2 UserTarget::size_for(glm::ivec2 image) const {
    return size.value_or(glm::max(glm::ivec2(glm::dvec2(image) * scale + 1e-6), 1));
}

int UserTarget::layer_count() const {
    return layers.value_or(1) * (type == TextureType::cube || type == TextureType::cube_array ? 6 : 1);
}

void UserTarget::describe(Fields& f) {
    const form::Vector sides{
        2, 3, {.min = 1, .max = limits::texture_side}, true, [this](std::span<const double> numbers) {
            size = glm::ivec2(numbers[0], numbers[1]);
            if (numbers.size() == 3) layers = int(numbers[2]);
        }};
    const form::Flag all_levels{[this](bool on) { levels = on ? 0 : 1; }};
    const auto is_cube = [this] { return type == TextureType::cube || type == TextureType::cube_array; };
    const auto is_layered = [this] { return type != TextureType::texture_2d && type != TextureType::cube; };
    f.keep_location(location);
    f.add("type", slot::word(type, {"2d", "array", "cube", "volume", "cube_array"}), "The kind of texture.");
    f.add("size", {sides},
          "The width and height in texels, and the number of layers if it has any. By default it is the image's size.");
    f.add("scale", slot::number_or_vector(scale, {.min = 0, .max = limits::texture_side, .exclusive_min = true}),
          "The size as a multiple of the image's, rounded down, in place of `size`.");
    f.add("layers", slot::integer(layers, {.min = 1, .max = limits::texture_layers}),
          "The number of layers of an array or a volume, or of cubes in a `cube_array`.");
    f.add("format", format_slot(format), "How each texel is stored. The names are OpenGL's.");
    sampler.describe(f);
    f.add("mips", slot::either({{all_levels}, slot::integer(levels, {.min = 1, .max = 15})}, false),
          "Whether it has mip levels, or how many. Its `filter` then uses them.");
    f.add("samples", slot::integer(samples, {.min = 1, .max = 4}),
          "With 4, it is a multisample texture. A `sampler2D` reads the mean of the samples.");
    f.add("top_down", slot::flag(is_top_down),
          "Whether OpenGL shaders keep the picture's top row at v = 0. It matters only to `debug`, `--dump` and "
          "`expect`.");
    f.forbid(
        "scale", [this] { return size && scale != glm::dvec2(1); }, R"(a target takes "size" or "scale", not both)");
    f.forbid(
        "size", [this, is_cube] { return is_cube() && (!size || size->x != size->y); }, "a cube needs a square size");
    f.forbid(
        "type", [this, is_layered] { return is_layered() != layers.has_value(); },
        "an array or a volume needs a number of layers, and other types take none",
        R"(write "size": [width, height, layers])");
    f.forbid(
        "size",
        [this] {
            const bool is_wide =
                type == TextureType::texture_3d && size && std::max(size->x, size->y) > limits::texture_layers;
            return is_wide || layer_count() > limits::texture_layers;
        },
        "the number of layers, and each side of a volume, have a limit of 2048");
    f.forbid(
        "format", [this] { return type == TextureType::texture_3d && gl::traits_of(format).is_depth(); },
        "a volume cannot hold depth");
    f.forbid(
        "filter",
        [this] {
            return sampler.filter == Filter::anisotropic ||
                   (gl::traits_of(format).is_integer() && sampler.filter > Filter::nearest);
        },
        "this target cannot have that filter", "integers take only nearest, and no target takes anisotropic");
    f.forbid(
        "samples", [this] { return samples != 1 && (samples != 4 || type != TextureType::texture_2d || levels != 1); },
        "expected 1, or 4 for a 2d target without mips");
}

void UserBuffer::describe(Fields& f) {
    const auto forms_given = std::make_shared<int>(0);
    f.keep_location(location);
    f.add("bytes", slot::integer(bytes, {.min = 1, .max = largest_int}),
          "The size. What the other keys leave of it starts as zeros.");
    f.add("floats", numbers_slot(words, *forms_given, {}, false), "The first contents, as 32-bit floats.");
    f.add("ints", numbers_slot(words, *forms_given, {.min = -0x1p31, .max = largest_int}, true),
          "The first contents, as 32-bit integers.");
    f.add("uints", numbers_slot(words, *forms_given, {.min = 0, .max = 0x1p32 - 1}, true),
          "The first contents, as unsigned 32-bit integers.");
    f.add("file", slot::file(file), "A file whose bytes are the first contents.");
    f.forbid(
        "bytes",
        [this, forms_given] {
            const int contents = *forms_given + (file.empty() ? 0 : 1);
            return contents > 1 || (contents == 0 && !bytes);
        },
        R"(a buffer needs "bytes", or one of "floats", "ints", "uints" and "file")");
}

void VertexDraw::describe(Fields& f) {
    f.keep_location(location);
    f.add("vertices", slot::integer(vertices, {.min = 0, .max = limits::model_vertices}),
          "The number of vertices, or of indices.")
        .required();
    f.add("primitive",
          slot::word(primitive, {"points", "lines", "triangles", "lines_adjacency", "triangles_adjacency", "patches",
                                 "line_strip", "line_loop", "triangle_strip", "triangle_fan", "line_strip_adjacency",
                                 "triangle_strip_adjacency"}),
          "How the vertices are grouped. Defaults to what the shaders take, or else to `triangles`.");
    f.add("instances", slot::integer(instances, {.min = 0, .max = limits::model_vertices}), "The number of instances.");
    f.add("indices", resource_name_slot(indices),
          "A buffer of unsigned 32-bit indices. In a strip or a fan, 4294967295 starts a new one.");
    f.rule("instances", [this] {
        return double(vertices) * instances > limits::scene_vertices
                   ? fmt::format("the pass draws more vertices than the limit of {}", limits::scene_vertices)
                   : "";
    });
}

void ImageBinding::describe(Fields& f) {
    f.add("target", resource_name_slot(target), "The target.").required();
    f.add("level", slot::integer(level, {.min = 0, .max = 14}),
          "The mip level. By default it is level 0, and the others are made from it.");
    f.add("layer", slot::integer(layer, {.min = 0, .max = limits::texture_layers - 1}),
          "One face or layer, for an `image2D`.");
}

void CaptureBinding::describe(Fields& f) {
    f.add("buffer", resource_name_slot(buffer), "The buffer.").required();
    f.add("offset", slot::integer(offset, {.min = 0, .max = 256}), "Where the output lies in each vertex, in bytes.");
    f.add("stride", slot::integer(stride, {.min = 0, .max = 256}),
          "The size of each vertex, in bytes. With 0, it ends after the last output in this buffer.");
    f.forbid(
        "offset", [this] { return offset % 4 != 0 || stride % 4 != 0; },
        "the offset and the stride must be multiples of 4");
}

void UserPass::describe(Fields& f) {
    f.add("name", slot::text(name), "A name for the pass in pointers and messages.").fixed();
    f.add("draw", draw_slot(*this),
          "What is drawn: the whole output, all objects, the objects with these names and their children, or a number "
          "of vertices.");
    const std::size_t first_stage = f.fields.size();
    describe_program(f);
    f.add("compute", source_slot(stage(glsl::Stage::compute)), "A compute shader, in place of the other stages.")
        .fixed();
    for (std::size_t i = 0; i + 1 < stages.size(); ++i) f.fields[first_stage + i].fixed();
    f.add("dispatch", counts_slot(dispatch, limits::work_groups),
          "The number of work groups along x, y and z. By default there are enough to cover the largest image.");
    f.add("invocations", counts_slot(invocations, largest_int),
          "The least number of invocations along x, y and z, in place of `dispatch`.");
    describe_outputs(f, *this);
    f.add("camera", pass_camera_slot(*this), "The pass's own camera, or a light's view as `\"@light:NAME\"`.");
    f.add(
        "clear", clear_slot(clear),
        "Whether the outputs are cleared first, or the colour to clear them to. By default, screen and compute passes "
        "clear nothing, and others clear colour, depth and stencil. An object clears only the parts that it names.");
    f.add("state", slot::record("state", state), "Depth, stencil, blending, culling and the like.");
    f.add("blend", blend_slot(state.blend), "Short for the `blend` of `state`.");
    f.add("repeat", slot::integer(repeat, {.min = 1, .max = limits::pass_runs}),
          "How many times the pass runs in each frame. `u_repeat` counts them from 0.")
        .fixed();
    f.add("once", slot::flag(once), "Whether the pass runs only in frame 0.").fixed();
    f.add("as_window", slot::flag(as_window),
          "Whether the rows are rasterised from the top, as Mesa does in a window. It changes only the rounding, which "
          "shows where a pixel's centre falls exactly between two texels.")
        .fixed();
    f.forbid(
        "as_window",
        [this] { return as_window && (outputs || viewport || is_compute() || draws == DrawKind::objects); },
        "it is for a pass that draws the whole image, without objects");
    forbid_mixed_kinds(f, *this);
}

std::string UserPass::label() const {
    return name.empty() ? split(location().pointer, '/').back() : name;
}

double Pipeline::bytes(glm::ivec2 image) const {
    double total = 0;
    for (const auto& [name, target] : targets) {
        const glm::dvec2 size = target.size_for(image);
        total += size.x * size.y * target.layer_count() * target.samples * gl::traits_of(target.format).bytes *
                 (target.levels != 1 ? 4.0 / 3 : 1);
    }
    for (const auto& [name, buffer] : buffers)
        total += std::max<double>(buffer.bytes.value_or(0), 4.0 * double(buffer.words.size()));
    return total;
}

void Pipeline::describe(Fields& f) {
    f.add("targets", slot::map(targets, [](UserTarget& item) { return slot::record("target", item); }),
          "Textures that `passes` draw to. Refer to one as `\"@NAME\"`.")
        .fixed();
    f.add("buffers", slot::map(buffers, [](UserBuffer& item) { return slot::record("buffer", item); }),
          "Buffers for your own shaders. Refer to one as `\"@NAME\"`.")
        .fixed();
    f.add("passes", slot::records("pass", passes),
          "Your own draw calls and dispatches, which run in this order. See [Passes](passes.md).");
    f.rule("passes", [this] {
        if (passes.size() > limits::passes) return fmt::format("more passes than the limit of {}", limits::passes);
        std::set<std::string> names;
        for (const UserPass& pass : passes)
            if (!pass.name.empty() && !names.insert(pass.name).second)
                return "two passes are named " + in_quotes(pass.name);
        return std::string();
    });
}

}  // namespace tintype
