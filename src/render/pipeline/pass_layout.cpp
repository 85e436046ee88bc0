#include "render/pipeline/pass_layout.hpp"

#include "base/text.hpp"
#include "base/vectors.hpp"
#include "render/pipeline/pipeline_resources.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace tintype {
namespace {

std::string shape_text(const gl::TextureSpec& spec) {
    constexpr std::array kinds{"", " array", " cube", " volume", " array of cubes", " with 4 samples"};
    const bool is_stack = spec.layout == gl::TextureType::array || spec.layout == gl::TextureType::texture_3d;
    return fmt::format("{}x{}{}{}", spec.size.x, spec.size.y, is_stack ? fmt::format("x{}", spec.layers) : "",
                       kinds.at(std::size_t(spec.layout)));
}

bool has_same_shape(const gl::TextureSpec& a, const gl::TextureSpec& b) {
    return a.size == b.size && a.layout == b.layout && a.layers == b.layers;
}

class LayoutBuilder {
public:
    LayoutBuilder(const UserPass& pass, const Pipeline& pipeline, glm::ivec2 image_size)
        : pass_(pass), pipeline_(pipeline), image_size_(image_size) {
        layout_.spec.size = image_size;
    }

    PassLayout build(bool writes_color, bool chooses_layer) {
        const bool is_layered = chooses_layer && !pass_.face.is_given() && !pass_.layer.is_given();
        const bool names_depth = !pass_.depth.name.empty();
        const gl::TextureSpec depth = names_depth ? spec_of(pass_.depth) : gl::TextureSpec();
        // A pass that draws built-in materials into a shadow map has no use for their colours.
        const bool is_depth_only =
            !writes_color || (!pass_.has_shaders() && names_depth &&
                              (!pass_.camera_light.name.empty() || !has_same_shape(depth, layout_.spec)));
        if (pass_.outputs) {
            for (const ResourceName& output : *pass_.outputs) add_output(output);
        } else {
            if (!is_depth_only) layout_.colors = {image_target};
            has_shape_ = !is_depth_only;
            if (pass_.capture.empty() || !is_depth_only) layout_.depth = image_depth_target;
        }
        if (names_depth) add_depth(depth, is_layered);
        if (pass_.state.stencil && (names_depth ? !gl::traits_of(depth.format).has_stencil() : layout_.depth.empty()))
            pass_.state.location.fail(R"(the stencil test needs a "depth" target that has stencil bits)",
                                      R"(give it "format": "depth24_stencil8")");
        layout_.levels = chosen(pass_.level, layout_.spec.levels, "level", false);
        choose_layers(is_layered);
        return std::move(layout_);
    }

private:
    gl::TextureSpec spec_of(const ResourceName& name) const {
        return texture_spec(find_target(pipeline_, name), image_size_);
    }

    void match_shape(const ResourceName& name, const gl::TextureSpec& spec) {
        if (!has_shape_) layout_.spec = spec;
        if (!has_same_shape(spec, layout_.spec))
            name.location.fail(fmt::format("the target {} is {}, and the pass draws {}", in_quotes(name.name),
                                           shape_text(spec), shape_text(layout_.spec)),
                               "the targets of a pass must be of one size and type");
        layout_.spec.levels = std::min(layout_.spec.levels, spec.levels);
        has_shape_ = true;
    }

    void add_output(const ResourceName& name) {
        if (name.name.empty()) return layout_.colors.push_back({});
        if (name.name == image_target && !pipeline_.targets.contains(name.name)) return add_image(name);
        const gl::TextureSpec spec = spec_of(name);
        if (gl::traits_of(spec.format).is_depth())
            name.location.fail("the target " + in_quotes(name.name) + " holds depth, so it cannot be an output",
                               R"(name it in the pass's "depth")");
        if (std::ranges::count(layout_.colors, name.reference()) > 0)
            name.location.fail("two outputs go to the target " + in_quotes(name.name));
        match_shape(name, spec);
        layout_.colors.push_back(name.reference());
    }

    void add_image(const ResourceName& name) {
        if (!layout_.colors.empty()) name.location.fail("only the output at location 0 can go to the image");
        layout_.colors = {image_target};
        layout_.depth = image_depth_target;
        has_shape_ = true;
    }

    void add_depth(gl::TextureSpec spec, bool is_layered) {
        if (!gl::traits_of(spec.format).is_depth())
            pass_.depth.location.fail(fmt::format("the target {} has the format {}, which holds no depth",
                                                  in_quotes(pass_.depth.name), gl::traits_of(spec.format).name),
                                      R"(give it "format": "depth32f" or "depth24_stencil8")");
        // One plain depth buffer can serve each face and level in turn.
        if (has_shape_ && spec.layout == gl::TextureType::texture_2d && !is_layered &&
            layout_.spec.layout != gl::TextureType::multisample)
            spec = {spec.size, spec.format, layout_.spec.layout, layout_.spec.layers, layout_.spec.levels};
        match_shape(pass_.depth, spec);
        layout_.depth = pass_.depth.reference();
    }

    std::vector<int> chosen(const SliceChoice& choice, int count, const char* key, bool is_all_by_default) const {
        if (choice.index >= count || (choice.is_given() && count == 0))
            pass_.location().fail(count == 0 ? fmt::format("\"{}\" needs a target that has {}s", key, key)
                                             : fmt::format("there is no {} {}: the target has {}", key, *choice.index,
                                                           counted(count, key)),
                                  key == std::string("level") ? R"(a target has levels with "mips": true)" : "");
        if (choice.index) return {*choice.index};
        std::vector<int> indices(choice.is_all || is_all_by_default ? std::max(count, 1) : 1);
        std::iota(indices.begin(), indices.end(), 0);
        return indices;
    }

    void choose_layers(bool is_layered) {
        const gl::TextureSpec& spec = layout_.spec;
        const int faces = layout_.draws_a_cube() ? 6 : 1;
        const bool has_layers = spec.layout == gl::TextureType::array || spec.layout == gl::TextureType::texture_3d ||
                                spec.layout == gl::TextureType::cube_array;
        layout_.layers.clear();
        for (const int layer : chosen(pass_.layer, has_layers ? spec.layers / faces : 0, "layer", true))
            for (const int face : chosen(pass_.face, faces == 6 ? 6 : 0, "face", true))
                layout_.layers.emplace_back(layer * faces + face);
        if (is_layered && spec.layers > 1) layout_.layers = {std::nullopt};
    }

    const UserPass& pass_;
    const Pipeline& pipeline_;
    glm::ivec2 image_size_;
    PassLayout layout_;
    bool has_shape_ = false;
};

template <class Resource>
const Resource& find_resource(const std::map<std::string, Resource>& all, const ResourceName& name, const char* kind) {
    if (const auto found = all.find(name.name); found != all.end()) return found->second;
    const auto names = keys_of(all);
    name.location.fail(fmt::format("there is no {} {}", kind, in_quotes(name.name)),
                       names.empty() ? fmt::format(R"(declare it in the scene's "{}s")", kind)
                                     : suggest(name.name, names));
}

}  // namespace

const UserTarget& find_target(const Pipeline& pipeline, const ResourceName& name) {
    return find_resource(pipeline.targets, name, "target");
}

const UserBuffer& find_buffer(const Pipeline& pipeline, const ResourceName& name) {
    return find_resource(pipeline.buffers, name, "buffer");
}

std::vector<std::optional<int>> PassLayout::layers_at(int level) const {
    std::vector<std::optional<int>> present = layers;
    std::erase_if(present, [&](const std::optional<int>& layer) { return layer >= spec.size_at(level).z; });
    return present;
}

const UserTarget* first_target(const PassLayout& layout, const Pipeline& pipeline) {
    const auto color = std::ranges::find_if(layout.colors, [](const std::string& name) { return !name.empty(); });
    const std::string& name = color != layout.colors.end() ? *color : layout.depth;
    return name.starts_with('@') ? &pipeline.targets.at(name.substr(1)) : nullptr;
}

PassLayout lay_out(const UserPass& pass, const Pipeline& pipeline, glm::ivec2 image_size, bool writes_color,
                   bool chooses_layer) {
    return LayoutBuilder(pass, pipeline, image_size).build(writes_color, chooses_layer);
}

}  // namespace tintype
