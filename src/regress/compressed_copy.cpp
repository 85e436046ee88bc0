#include "regress/compressed_copy.hpp"

#include "base/hash.hpp"
#include "compare/compare.hpp"
#include "image/color.hpp"
#include "image/convert.hpp"
#include "image/decode.hpp"

#include <algorithm>
#include <set>

namespace tintype {
namespace {

std::set<std::string> data_hashes(const Model& model, const ModelFacts& facts) {
    std::set<std::string> hashes;
    std::set<const Mesh*> seen;
    const auto add = [&](const auto& values) {
        hashes.insert(content_hash({reinterpret_cast<const char*>(values.data()), std::span(values).size_bytes()}));
    };
    for (const Node& node : model.nodes) {
        for (const Primitive& primitive : node.primitives) {
            if (!seen.insert(primitive.mesh.get()).second) continue;
            add(primitive.mesh->positions);
            add(primitive.mesh->normals);
            add(primitive.mesh->uvs[0]);
        }
    }
    for (const ModelFacts::Image& image : facts.textures) hashes.insert(image.file.hash);
    return hashes;
}

// Without names, because optimisers merge and rename materials.
std::set<std::string> material_values(const ModelFacts& facts) {
    std::set<std::string> all;
    for (const MaterialPtr& material : facts.materials) {
        Json record = material_record(*material);
        record.erase("name");
        all.insert(to_compact_json(record));
    }
    return all;
}

// Lossy codecs keep the mean colour of each 8x8 block, and so does resizing. They shift that of a normal map, whose
// values they clip.
bool have_equal_means(const ModelFacts::Image& a, const ModelFacts::Image& b) {
    const auto means = [size = glm::max(glm::min(a.size, b.size) / 8, 1)](const ModelFacts::Image& image) {
        ImageF values = to_linear(decode_image(image.file.bytes, image.name), Encoding::none);
        std::ranges::transform(values.pixels(), values.data(), premultiplied);
        values = resample(values, {{0, 0}, values.size()}, size);
        Image8 result(size.x, size.y);
        for (int y = 0; y < size.y; ++y) encode_row(values.row(y), result.row(y), size.x, Encoding::none);
        return result;
    };
    return a.file.hash == b.file.hash || compare(means(a), means(b), {}).same();
}

bool has_edited_image(const ModelFacts& before, const ModelFacts& after) {
    std::map<std::string, const ModelFacts::Image*> by_use;
    for (const ModelFacts::Image& image : before.textures) by_use[image.uses.front()] = &image;
    return std::ranges::any_of(after.textures, [&](const ModelFacts::Image& image) {
        const ModelFacts::Image* old = by_use[image.uses.front()];
        const bool is_color = image.uses.front().ends_with("/texture") || image.uses.front().ends_with("/emissive_map");
        return old != nullptr && is_color && !have_equal_means(*old, image);
    });
}

}  // namespace

bool may_be_compressed_copy(const Model& before, const ModelFacts& old_facts, const Model& after,
                            const ModelFacts& new_facts) {
    return data_hashes(before, old_facts) != data_hashes(after, new_facts) &&
           std::ranges::includes(material_values(old_facts), material_values(new_facts)) &&
           !has_edited_image(old_facts, new_facts);
}

}  // namespace tintype
