#include "world/import/gltf/accessor.hpp"

#include "base/limits.hpp"
#include "image/unaligned.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace tintype {
namespace {

// Calls `visit` with a value of the C++ type that a componentType names.
void with_component_type(const JsonView& type, const auto& visit) {
    switch (type.count()) {
    case 5120: return visit(std::int8_t{});
    case 5121: return visit(std::uint8_t{});
    case 5122: return visit(std::int16_t{});
    case 5123: return visit(std::uint16_t{});
    case 5125: return visit(std::uint32_t{});
    case 5126: return visit(float{});
    default: type.fail(fmt::format("unknown component type {}", type.count()));
    }
}

int size_of_component(const JsonView& type) {
    int size = 0;
    with_component_type(type, [&](auto component) { size = sizeof component; });
    return size;
}

int count_components(const JsonView& type) {
    static const std::map<std::string, int> counts{{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
    const auto found = counts.find(type.string());
    if (found == counts.end()) type.fail("this type is not of use here");
    return found->second;
}

// The bytes of `owner`'s buffer view from its byteOffset on. Throws unless `count` elements fit.
std::string_view elements_in_view(GltfFile& file, const JsonView& owner, std::size_t count, std::size_t size,
                                  std::size_t stride) {
    const std::string_view bytes = file.view_bytes(owner["bufferView"]);
    const std::size_t offset = owner["byteOffset"].count(0);
    const std::size_t end = offset + (count == 0 ? 0 : (count - 1) * stride + size);
    if (end > bytes.size())
        owner.fail(fmt::format("{} elements need {} bytes, and the buffer view has {}", count, end, bytes.size()));
    return bytes.substr(offset);
}

std::vector<std::uint32_t> read_indices(const JsonView& type, const char* bytes, std::size_t count,
                                        std::size_t stride) {
    std::vector<std::uint32_t> indices(count);
    with_component_type(type, [&]<class Component>(Component) {
        if constexpr (std::is_unsigned_v<Component>)
            for (std::size_t i = 0; i < count; ++i) indices[i] = load_unaligned<Component>(bytes + i * stride);
        else
            type.fail("indices must be unsigned whole numbers");
    });
    return indices;
}

}  // namespace

Accessor::Accessor(const JsonView& entry)
    : entry_(entry), count_(entry["count"].count()), component_size_(size_of_component(entry["componentType"])),
      components_(count_components(entry["type"])), stride_(element_size()) {
    if (count_ > limits::model_vertices)
        entry["count"].fail(fmt::format("past the limit of {}", limits::model_vertices));
}

Accessor::Accessor(const JsonView& entry, std::string bytes, std::size_t count, float step) : Accessor(entry) {
    codec_step_ = step;
    owned_ = std::move(bytes);
    count_ = count;
}

Accessor::Accessor(GltfFile& file, const JsonView& index) : Accessor(file.item("accessors", index)) {
    if (entry_["bufferView"]) {
        const JsonView stride = file.item("bufferViews", entry_["bufferView"])["byteStride"];
        if (stride.count(0) != 0) stride_ = stride.count();
        if (stride_ < element_size() || stride_ > 65536)
            stride.fail("the stride does not suit the accessor's elements");
        borrowed_ = elements_in_view(file, entry_, count_, element_size(), stride_);
        codec_step_ = file.filter_step(entry_["bufferView"], entry_["byteOffset"].count(0), count_ * stride_);
    } else {
        owned_.assign(count_ * stride_, '\0');
    }
    if (entry_["sparse"]) apply_sparse(file, entry_["sparse"]);
}

void Accessor::apply_sparse(GltfFile& file, const JsonView& sparse) {
    const std::size_t size = element_size();
    std::string packed(count_ * size, '\0');
    for (std::size_t i = 0; i < count_; ++i) std::memcpy(&packed[i * size], data() + i * stride_, size);

    const std::size_t changes = sparse["count"].count();
    const JsonView index_type = sparse["indices"]["componentType"];
    const std::size_t index_size = size_of_component(index_type);
    const char* index_bytes = elements_in_view(file, sparse["indices"], changes, index_size, index_size).data();
    const char* values = elements_in_view(file, sparse["values"], changes, size, size).data();
    for (const std::uint32_t index : read_indices(index_type, index_bytes, changes, index_size)) {
        if (index >= count_)
            sparse["indices"].fail(fmt::format("index {} is out of range: the accessor has {}", index, count_));
        std::memcpy(&packed[index * size], values, size);
        values += size;
    }
    owned_ = std::move(packed);
    stride_ = size;
}

void Accessor::expect_components(int min_components, int max_components) const {
    if (components_ < min_components || components_ > max_components)
        entry_["type"].fail(fmt::format("expected elements of {} components, not {}", max_components, components_));
}

void Accessor::convert(std::span<float> out, int width, const std::vector<std::uint32_t>* selection) const {
    const bool normalized = entry_["normalized"].boolean(false);
    with_component_type(entry_["componentType"], [&]<class Component>(Component) {
        const bool scaled = normalized && std::is_integral_v<Component>;
        for (std::size_t i = 0; i < out.size() / width; ++i) {
            const char* element = data() + (selection != nullptr ? (*selection)[i] : i) * stride_;
            for (int k = 0; k < components_; ++k) {
                const auto value = float(load_unaligned<Component>(element + k * sizeof(Component)));
                out[i * width + k] =
                    scaled ? std::max(value / float(std::numeric_limits<Component>::max()), -1.0F) : value;
            }
        }
    });
}

// Some tools round to fewer bits than the type has, and then spread the result over the type's whole range.
float Accessor::step() const {
    float own = 0;
    with_component_type(entry_["componentType"], [&]<class Component>(Component) {
        if constexpr (std::is_integral_v<Component>) {
            own = 1;
            if (!entry_["normalized"].boolean(false)) return;
            constexpr double top = std::numeric_limits<Component>::max();
            own = float(1 / top);
            const auto all_values = [&](const auto& holds) {
                for (std::size_t i = 0; i < count_; i += count_ / 4096 + 1)  // A sample of them is proof enough.
                    for (int k = 0; k < components_; ++k)
                        if (!holds(std::abs(
                                double(load_unaligned<Component>(data() + i * stride_ + k * sizeof(Component))))))
                            return false;
                return true;
            };
            // 0 and 1 are on every lattice, so they prove no fewer bits than the 12 that tools use by default.
            const bool has_only_ends = all_values([&](double value) { return value == 0 || value >= top; });
            for (int bits = has_only_ends ? 12 : 7; sizeof(Component) == 2 && bits < 15; ++bits) {
                const double spacing = top / ((1 << bits) - 1);
                if (!all_values([&](double value) { return std::abs(std::remainder(value, spacing)) < 1; })) continue;
                own = float((spacing + 2) / top);
                return;
            }
        }
    });
    return own + codec_step_;
}

std::vector<float> Accessor::floats() const {
    std::vector<float> values(count_ * components_);
    convert(values, components_, nullptr);
    if (!std::all_of(values.begin(), values.end(), [](float value) { return std::isfinite(value); }))
        entry_.fail("it holds a NaN or an infinity");
    return values;
}

std::vector<std::uint32_t> Accessor::indices() const {
    expect_components(1, 1);
    return read_indices(entry_["componentType"], data(), count_, stride_);
}

}  // namespace tintype
