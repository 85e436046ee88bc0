#pragma once

#include "world/import/gltf/file.hpp"
#include "world/model/model.hpp"

namespace tintype {

struct GltfMaterial {
    MaterialPtr material;
    std::vector<int> uv_sets;  // See read_gltf_material().
};

// What the importer has made of the entries that a pointer may name. All keys are indices into the file's tables.
struct PointerTargets {

    std::multimap<std::size_t, GltfMaterial> materials;
    std::multimap<std::size_t, std::size_t> light_nodes;
    std::map<std::size_t, std::optional<ImageTexture>> textures;
};

// One step of the pointer, as an index into `table`.
std::size_t pointer_index(const JsonView& pointer, const std::string& step, const JsonView& table);

// The channels of KHR_animation_pointer in one clip. For each pose, it writes their values into the JSON of a material,
// light or camera, and reads that again.
class PointerAnimation {
public:
    explicit PointerAnimation(std::shared_ptr<const PointerTargets> targets) : targets_(std::move(targets)) {}

    // Returns false if the pointer names nothing that can be animated.
    bool add(const GltfFile& file, const JsonView& pointer, Channel channel);
    Animator finish() &&;

private:
    enum class Table { materials, lights, cameras };

    struct Entry {
        Json json;
        std::vector<std::pair<std::string, Channel>> channels{};  // By their pointers within it.
    };

    bool add_to_node(std::size_t node, const std::string& rest, Channel channel);
    void apply_to_entry(Table table, std::size_t index, double time, ModelState& state) const;
    void apply(double time, ModelState& state) const;

    std::shared_ptr<const PointerTargets> targets_;
    std::map<std::pair<Table, std::size_t>, Entry> entries_;
    std::vector<std::pair<std::optional<std::size_t>, Channel>>
        node_channels_;  // Of one weight, or else of visibility.
    Animator animator_;
};

}  // namespace tintype
