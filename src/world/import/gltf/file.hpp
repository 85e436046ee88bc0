#pragma once

#include "base/json_view.hpp"
#include "world/import/common/model_files.hpp"

namespace tintype {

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
    const FileData& image(const JsonView& index);

    // Changes when the JSON or any buffer does.
    std::string geometry_hash() const;

private:
    const FileData& buffer(const JsonView& index);
    std::string_view buffer_range(const JsonView& range);
    std::string decompress_view(const JsonView& compressed);
    FileData content_at(const JsonView& uri, ModelFiles::Kind kind, const std::string& label);

    FileData file_;
    ModelFiles& files_;
    Json json_;
    std::optional<std::string_view> binary_chunk_;
    std::map<std::size_t, FileData> buffers_;
    std::map<std::size_t, FileData> images_;
    std::map<std::size_t, std::string> decompressed_views_;
};

}  // namespace tintype
