#pragma once

#include "world/import/gltf/file.hpp"

#include <glm/glm.hpp>

#include <span>

namespace tintype {

// A validated glTF accessor. Reading converts integer components, normalised or not, to floats.
class Accessor {
public:
    Accessor(GltfFile& file, const JsonView& index);

    // Reads from tightly packed `bytes`, such as a decompressor's output, instead of the accessor's buffer view.
    Accessor(const JsonView& entry, std::string bytes, std::size_t count, float step = 0);

    std::size_t count() const { return count_; }
    int components() const { return components_; }
    std::size_t element_size() const { return std::size_t(components_) * component_size_; }
    const JsonView& entry() const { return entry_; }

    // Reads the elements that `selection` lists, or all if it is null. The accessor must have at least
    // `min_components`, and `fill` supplies the rest.
    template <class Vector>
    std::vector<Vector> read(int min_components, Vector fill,
                             const std::vector<std::uint32_t>* selection = nullptr) const {
        constexpr int width = sizeof(Vector) / sizeof(float);
        expect_components(min_components, width);
        std::vector<Vector> values(selection != nullptr ? selection->size() : count_, fill);
        convert({reinterpret_cast<float*>(values.data()), values.size() * width}, width, selection);
        return values;
    }

    bool is_integer() const { return entry_["componentType"].count() != 5126; }
    float step() const;  // The distance between neighbouring values as they are read, or 0 for plain floats.

    std::vector<float> floats() const;  // Throws for a NaN or an infinity.
    std::vector<std::uint32_t> indices() const;

private:
    explicit Accessor(const JsonView& entry);
    void expect_components(int min_components, int max_components) const;
    void apply_sparse(GltfFile& file, const JsonView& sparse);
    void convert(std::span<float> out, int width, const std::vector<std::uint32_t>* selection) const;
    const char* data() const { return owned_.empty() ? borrowed_.data() : owned_.data(); }

    JsonView entry_;
    std::size_t count_;
    int component_size_;
    int components_;
    std::size_t stride_;
    std::string_view borrowed_;
    std::string owned_;
    float codec_step_ = 0;
};

}  // namespace tintype
