#include "world/import/assimp_animation.hpp"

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

// A key lists some of the targets; the others have no weight.
void append_key(std::vector<float>& values, const aiMeshMorphKey& key, std::size_t targets) {
    const std::size_t start = values.size();
    values.resize(start + targets);
    for (unsigned i = 0; i < key.mNumValuesAndWeights; ++i)
        if (key.mValues[i] < targets) values[start + key.mValues[i]] = float(key.mWeights[i]);
}

}  // namespace

Clip read_assimp_clip(const aiAnimation& animation, const NamedNodes& names, const Model& model, const FileData& file) {
    constexpr double usual_rate = 25;
    const double ticks_per_second = animation.mTicksPerSecond > 0 ? animation.mTicksPerSecond : usual_rate;
    Clip clip{.name = animation.mName.C_Str()};
    const auto add = [&](std::size_t node, Channel::Target target, const auto* keys, unsigned count) {
        Channel channel{.node = node, .target = target};
        for (const auto& key : std::span(keys, count)) {
            channel.times.push_back(float(key.mTime / ticks_per_second));
            append_key(channel.values, key, model.nodes[node].rest.weights.size());
        }
        const auto is_finite = [](float value) { return std::isfinite(value); };
        if (!std::ranges::all_of(channel.times, is_finite) || !std::ranges::all_of(channel.values, is_finite))
            throw bad_file(file.name, "an animation holds a NaN or an infinity");
        if (!std::ranges::is_sorted(channel.times)) throw bad_file(file.name, "an animation's key times must rise");
        if (count > 0) clip.channels.push_back(std::move(channel));
    };

    for (const aiNodeAnim* moves : std::span(animation.mChannels, animation.mNumChannels)) {
        const auto node = names.nodes.find(moves->mNodeName.C_Str());
        if (node == names.nodes.end()) continue;
        add(node->second, Channel::Target::translation, moves->mPositionKeys, moves->mNumPositionKeys);
        add(node->second, Channel::Target::rotation, moves->mRotationKeys, moves->mNumRotationKeys);
        add(node->second, Channel::Target::scale, moves->mScalingKeys, moves->mNumScalingKeys);
    }
    for (const aiMeshMorphAnim* morphs : std::span(animation.mMorphMeshChannels, animation.mNumMorphMeshChannels)) {
        const std::string name = morphs->mName.C_Str();  // From FBX, it is followed by * and a number.
        const auto [first, end] =
            names.morphed.equal_range(names.morphed.contains(name) ? name : name.substr(0, name.rfind('*')));
        for (auto node = first; node != end; ++node)
            add(node->second, Channel::Target::weights, morphs->mKeys, morphs->mNumKeys);
    }
    return clip;
}

}  // namespace tintype
