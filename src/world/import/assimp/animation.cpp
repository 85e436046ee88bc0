#include "world/import/assimp/animation.hpp"

#include <assimp/anim.h>

#include <algorithm>

namespace tintype {
namespace {

void append_key(std::vector<float>& values, const aiVectorKey& key, std::size_t) {
    values.insert(values.end(), {key.mValue.x, key.mValue.y, key.mValue.z});
}

void append_key(std::vector<float>& values, const aiQuatKey& key, std::size_t) {
    values.insert(values.end(), {key.mValue.x, key.mValue.y, key.mValue.z, key.mValue.w});
}

// A key lists only some of the targets. The others are NaN until fill_unlisted_weights().
void append_key(std::vector<float>& values, const aiMeshMorphKey& key, std::size_t targets) {
    const std::size_t start = values.size();
    values.resize(start + targets, std::numeric_limits<float>::quiet_NaN());
    for (unsigned i = 0; i < key.mNumValuesAndWeights; ++i)
        if (key.mValues[i] < targets) values[start + key.mValues[i]] = float(key.mWeights[i]);
}

// Interpolates each target's weight linearly between the keys that list it, and holds it before and after them.
void fill_unlisted_weights(Channel& channel, std::size_t targets) {
    const std::vector<float>& times = channel.times;
    for (std::size_t target = 0; target < targets; ++target) {
        const auto weight = [&](std::size_t key) -> float& { return channel.values[key * targets + target]; };
        std::size_t gap = 0;  // The first key after the last listed one.
        for (std::size_t key = 0; key < times.size(); ++key) {
            if (std::isnan(weight(key))) continue;
            const std::size_t from = gap == 0 ? key : gap - 1;
            const float span = times[key] - times[from];
            for (; gap < key; ++gap)
                weight(gap) = glm::mix(weight(from), weight(key), span > 0 ? (times[gap] - times[from]) / span : 1);
            gap = key + 1;
        }
        for (std::size_t key = gap; key < times.size(); ++key) weight(key) = gap == 0 ? 0 : weight(gap - 1);
    }
}

}  // namespace

AnimationClip read_assimp_clip(const aiAnimation& animation, const NamedNodes& names, const Model& model,
                               const FileData& file) {
    constexpr double default_ticks_per_second = 25;
    const double ticks_per_second =
        animation.mTicksPerSecond > 0 ? animation.mTicksPerSecond : default_ticks_per_second;
    AnimationClip clip{.name = animation.mName.C_Str()};
    const auto add = [&](std::size_t node, Channel::Target target, const auto* keys, unsigned count) {
        Channel channel{.node = node, .target = target};
        for (const auto& key : std::span(keys, count)) {
            channel.times.push_back(float(key.mTime / ticks_per_second));
            append_key(channel.values, key, model.nodes[node].rest.weights.size());
        }
        if (target == Channel::Target::weights) fill_unlisted_weights(channel, model.nodes[node].rest.weights.size());
        const auto is_finite = [](float value) { return std::isfinite(value); };
        if (!std::ranges::all_of(channel.times, is_finite) || !std::ranges::all_of(channel.values, is_finite))
            throw bad_file(file.name, "an animation holds a NaN or an infinity");
        if (!std::ranges::is_sorted(channel.times)) throw bad_file(file.name, "an animation's key times must rise");
        if (count > 0) clip.channels.push_back(std::move(channel));
    };

    for (const aiNodeAnim* node_channel : std::span(animation.mChannels, animation.mNumChannels)) {
        const auto node = names.nodes.find(node_channel->mNodeName.C_Str());
        if (node == names.nodes.end()) continue;
        add(node->second, Channel::Target::translation, node_channel->mPositionKeys, node_channel->mNumPositionKeys);
        add(node->second, Channel::Target::rotation, node_channel->mRotationKeys, node_channel->mNumRotationKeys);
        add(node->second, Channel::Target::scale, node_channel->mScalingKeys, node_channel->mNumScalingKeys);
    }
    for (const aiMeshMorphAnim* morph_channel :
         std::span(animation.mMorphMeshChannels, animation.mNumMorphMeshChannels)) {
        const auto [first, end] = names.morphed.equal_range(morph_channel->mName.C_Str());
        for (auto node = first; node != end; ++node)
            add(node->second, Channel::Target::weights, morph_channel->mKeys, morph_channel->mNumKeys);
    }
    return clip;
}

}  // namespace tintype
