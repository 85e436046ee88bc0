#include "world/import/gltf/animation.hpp"

#include "base/text.hpp"
#include "world/import/gltf/accessor.hpp"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>

namespace tintype {
namespace {

Channel::Interpolation read_interpolation(const JsonView& value) {
    const std::string name = value.string("LINEAR");
    if (name == "STEP") return Channel::Interpolation::step;
    if (name == "LINEAR") return Channel::Interpolation::linear;
    if (name == "CUBICSPLINE") return Channel::Interpolation::cubic;
    value.fail("unknown interpolation " + in_quotes(name));
}

// With the target `weights`, a key may have any number of values.
Channel read_channel(GltfFile& file, const JsonView& sampler, Channel::Target target) {
    const Accessor output(file, sampler["output"]);
    Channel channel{.target = target,
                    .interpolation = read_interpolation(sampler["interpolation"]),
                    .times = Accessor(file, sampler["input"]).floats(),
                    .values = output.floats(),
                    .step = output.step()};
    if (channel.times.empty() || !std::ranges::is_sorted(channel.times)) sampler["input"].fail("key times must rise");
    const std::size_t entries = channel.times.size() * (channel.interpolation == Channel::Interpolation::cubic ? 3 : 1);
    const std::size_t width = target == Channel::Target::weights    ? channel.values.size() / entries
                              : target == Channel::Target::rotation ? 4
                                                                    : 3;
    if (channel.values.size() != entries * width)
        sampler["output"].fail("the number of values does not suit the number of keys");
    return channel;
}

}  // namespace

Skin read_gltf_skin(GltfFile& file, const JsonView& entry) {
    Skin skin;
    for (const JsonView& joint : entry["joints"].items()) skin.joints.push_back(joint.index_into(file["nodes"]));
    skin.inverse_binds.assign(skin.joints.size(), glm::dmat4(1));
    if (const JsonView index = entry["inverseBindMatrices"]) {
        const Accessor matrices(file, index);
        if (matrices.components() != 16 || matrices.count() < skin.joints.size())
            index.fail("expected a matrix for each joint");
        const std::vector<float> values = matrices.floats();
        for (std::size_t i = 0; i < skin.joints.size(); ++i) skin.inverse_binds[i] = glm::make_mat4(&values[16 * i]);
    }
    return skin;
}

AnimationClip read_gltf_clip(GltfFile& file, const JsonView& entry,
                             const std::shared_ptr<const PointerTargets>& targets, Diagnostics& warnings) {
    const std::vector<std::string> paths{"translation", "rotation", "scale", "weights"};
    AnimationClip clip{.name = entry["name"].string("")};
    PointerAnimation pointers(targets);
    for (const JsonView& item : entry["channels"].items()) {
        const JsonView target = item["target"], pointer = target["extensions"]["KHR_animation_pointer"]["pointer"];
        const JsonView sampler = entry["samplers"][item["sampler"].index_into(entry["samplers"])];
        const std::vector<std::string> steps = split(pointer.string(""), '/');
        const bool points_at_node = steps.size() == 4 && steps[1] == "nodes";
        const auto path = std::ranges::find(paths, points_at_node ? steps[3] : target["path"].string());
        if (path != paths.end() && (points_at_node || target["node"])) {
            Channel channel = read_channel(file, sampler, Channel::Target(path - paths.begin()));
            channel.node = points_at_node ? pointer_index(pointer, steps[2], file["nodes"])
                                          : target["node"].index_into(file["nodes"]);
            clip.channels.push_back(std::move(channel));
        } else if (pointer && !pointers.add(file, pointer, read_channel(file, sampler, Channel::Target::weights))) {
            warnings.push_back(pointer.error(in_quotes(pointer.string()) + " cannot be animated, and stays as it is")
                                   .as(Severity::warning));
        }
    }
    clip.animator = std::move(pointers).finish();
    return clip;
}

}  // namespace tintype
