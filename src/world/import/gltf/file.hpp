#pragma once

#include "base/json_view.hpp"
#include "world/import/common/model_files.hpp"

namespace tintype {

// A unit vector in octahedral coordinates is off by up to 3 times their error, which is in two components of three.
constexpr float octahedral_stretch = 2.45F;

// A glTF file's JSON, and the bytes of its buffer views and images.
class GltfFile {
public:
    GltfFile(const FileData& file, ModelFiles& files);

    JsonView operator[](std::string_view key) const { return JsonView(json_)[key]; }

    // The element of the top-level array `table` at `index`.
    JsonView item(std::string_view table, const JsonView& index) const {
        return (*this)[table][index.index_into((*this)[table])];
    }

    std::string_view view_bytes(const JsonView& index);  // Decompressed.
    // The quantization that a meshopt filter gave to these bytes of the view, or 0. Needs view_bytes() first.
    float filter_step(const JsonView& index, std::size_t offset, std::size_t size) const;
    const FileData& image(const JsonView& index);

    // Changes when the JSON or any buffer does.
    std::string geometry_hash() const;

private:
    struct DecompressedView {
        std::string bytes;
        float step = 0;                        // Of the filters for unit vectors and quaternions.
        std::vector<std::int8_t> exponents{};  // Of the exponential filter, for each float.
    };

    const FileData& buffer(const JsonView& index);
    std::string_view buffer_range(const JsonView& range);
    DecompressedView decompress_view(const JsonView& compressed);
    FileData content_at(const JsonView& uri, ModelFiles::Kind kind, const std::string& label);

    FileData file_;
    ModelFiles& files_;
    Json json_;
    std::optional<std::string_view> binary_chunk_;
    std::map<std::size_t, FileData> buffers_;
    std::map<std::size_t, FileData> images_;
    std::map<std::size_t, DecompressedView> decompressed_views_;
};

}  // namespace tintype
