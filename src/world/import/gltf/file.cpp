#include "world/import/gltf/file.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "image/unaligned.hpp"
#include "world/import/common/import_helpers.hpp"

#include <fmt/core.h>
#include <meshoptimizer.h>

#include <algorithm>

namespace tintype {
namespace {

std::uint32_t little_endian(std::string_view bytes, std::size_t offset) {
    return load_unaligned<std::uint32_t>(bytes.data() + offset);
}

// The JSON chunk, then the binary one if there is one.
std::vector<std::string_view> glb_chunks(const FileData& file) {
    constexpr std::size_t file_header = 12, chunk_header = 8;
    std::string_view rest = file.bytes;
    if (rest.size() < file_header + chunk_header) throw bad_file(file.name, "the file is cut short");
    if (little_endian(rest, 4) != 2)
        throw bad_file(file.name, fmt::format("GLB version {} is not supported", little_endian(rest, 4)),
                       "export glTF 2.0");
    const std::size_t length = little_endian(rest, 8);
    if (length > rest.size())
        throw bad_file(file.name, fmt::format("the file is cut short: it has {} of its {} bytes", rest.size(), length));
    rest = rest.substr(0, length).substr(std::min(length, file_header));

    std::vector<std::string_view> chunks;
    while (rest.size() >= chunk_header && chunks.size() < 2) {
        const std::size_t size = little_endian(rest, 0);
        if (size > rest.size() - chunk_header) throw bad_file(file.name, "a chunk runs past the end of the file");
        if (rest.substr(4, 3) == (chunks.empty() ? "JSO" : "BIN")) chunks.push_back(rest.substr(chunk_header, size));
        rest.remove_prefix(chunk_header + size);
    }
    if (chunks.empty()) throw bad_file(file.name, "the file has no JSON chunk");
    return chunks;
}

std::string decode_data_uri(const JsonView& uri) {
    const std::string_view text = uri.string();
    const std::size_t comma = text.find(',');
    if (comma == std::string_view::npos || !text.substr(0, comma).ends_with(";base64"))
        uri.fail("a data URI must be base64");
    std::optional<std::string> bytes = decode_base64(text.substr(comma + 1));
    if (!bytes) uri.fail("the data URI is not valid base64");
    return std::move(*bytes);
}

}  // namespace

GltfFile::GltfFile(const FileData& file, ModelFiles& files) : file_(file), files_(files) {
    const bool is_binary = file.bytes.starts_with("glTF");
    if (!is_binary && extension_of(file.name) == ".glb" && file.bytes.substr(0, 64).find('{') == std::string_view::npos)
        throw bad_file(file.name, "not a GLB file: it does not start with \"glTF\"");
    const std::vector<std::string_view> chunks = is_binary ? glb_chunks(file) : std::vector{file.bytes};
    if (chunks.size() > 1) binary_chunk_ = chunks[1];
    json_ = parse_json({.name = file.name, .text = std::string(chunks[0]), .has_lines = !is_binary});

    const JsonView version = (*this)["asset"]["version"];
    if (!version) throw bad_file(file.name, "not a glTF file: it has no /asset/version");
    if (!version.string().starts_with("2"))
        version.fail("glTF version " + in_quotes(version.string()) + " is not supported", "export glTF 2.0");
    if (const JsonView least = (*this)["asset"]["minVersion"]; least.string("2.0") != "2.0")
        least.fail("the model needs glTF version " + in_quotes(least.string()) + ", and tintype reads 2.0",
                   "export glTF 2.0");
}

FileData GltfFile::content_at(const JsonView& uri, ModelFiles::Kind kind, const std::string& label) {
    if (uri.string().starts_with("data:")) return FileData::of(label, decode_data_uri(uri));
    try {
        return files_.read(uri.string(), kind);
    } catch (const Failure& failure) {
        const Diagnostic& cause = failure.diagnostics().front();
        uri.fail(cause.where.file.empty() ? cause.message : cause.where.file + ": " + cause.message, cause.hint);
    }
}

const FileData& GltfFile::buffer(const JsonView& index) {
    const std::size_t number = index.index_into((*this)["buffers"]);
    if (const auto known = buffers_.find(number); known != buffers_.end()) return known->second;
    const JsonView entry = (*this)["buffers"][number];
    if (!entry["uri"] && (number != 0 || !binary_chunk_)) entry.fail("the buffer has no data");
    const FileData content = entry["uri"] ? content_at(entry["uri"], ModelFiles::Kind::buffer, file_.name)
                                          : FileData{file_.name, *binary_chunk_, "", file_.owner};
    if (std::ssize(content.bytes) < entry["byteLength"].count())
        entry.fail(fmt::format("{} is cut short: it has {} of {} bytes", entry["uri"] ? content.name : "the buffer",
                               content.bytes.size(), entry["byteLength"].count()));
    return buffers_[number] = content;
}

std::string_view GltfFile::buffer_range(const JsonView& range) {
    const std::string_view bytes = buffer(range["buffer"]).bytes;
    const std::int64_t offset = range["byteOffset"].count(0), length = range["byteLength"].count();
    if (offset + length > std::ssize(bytes))
        range.fail(fmt::format("bytes {} to {} lie past the end of the buffer, which has {}", offset, offset + length,
                               bytes.size()));
    return bytes.substr(offset, length);
}

// meshoptimizer asserts its preconditions, so each is checked here.
GltfFile::DecompressedView GltfFile::decompress_view(const JsonView& compressed) {
    const std::string_view source = buffer_range(compressed);
    const auto* data = reinterpret_cast<const unsigned char*>(source.data());
    const std::size_t count = compressed["count"].count(), stride = compressed["byteStride"].count();
    const std::string mode = compressed["mode"].string(), filter = compressed["filter"].string("NONE");
    const bool is_vertices = mode == "ATTRIBUTES";
    const bool fits = is_vertices ? stride > 0 && stride <= 256 && stride % 4 == 0 : stride == 2 || stride == 4;
    if (!fits || (mode == "TRIANGLES" && count % 3 != 0)) compressed.fail("the count and stride do not suit the mode");
    if (count * stride > limits::asset_bytes) compressed.fail("the view is past the limit of 2 GiB");

    std::string bytes(count * stride, '\0');
    const auto decode = is_vertices ? meshopt_decodeVertexBuffer
                        : mode == "TRIANGLES"
                            ? static_cast<decltype(&meshopt_decodeVertexBuffer)>(meshopt_decodeIndexBuffer)
                            : static_cast<decltype(&meshopt_decodeVertexBuffer)>(meshopt_decodeIndexSequence);
    if (decode(bytes.data(), count, stride, data, source.size()) != 0)
        compressed.fail("the compressed data is damaged");

    // The first two filters store the integer that stands for 1. Each step is scaled so that rounding every decoded
    // component to it would do as much harm as the filter's worst case.
    DecompressedView view;
    const auto integer_at = [&](std::size_t component) {
        const std::size_t size = stride / 4;
        const auto byte = [&](std::size_t k) { return int(std::uint8_t(bytes[component * size + k])); };
        return count == 0 ? 1 : std::max(size == 1 ? byte(0) : byte(0) + 256 * byte(1), 1);
    };
    if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
        view.step = octahedral_stretch / float(integer_at(2));
        meshopt_decodeFilterOct(bytes.data(), count, stride);
    } else if (filter == "QUATERNION" && stride == 8) {
        view.step = std::sqrt(1.5F) / float(integer_at(3) | 3);
        meshopt_decodeFilterQuat(bytes.data(), count, stride);
    } else if (filter == "EXPONENTIAL" && stride % 4 == 0) {
        for (std::size_t i = 0; i < bytes.size(); i += 4)
            view.exponents.push_back(std::int8_t((little_endian(bytes, i) & 0xFFFFFF) == 0 ? -128 : bytes[i + 3]));
        meshopt_decodeFilterExp(bytes.data(), count, stride);
    } else if (filter != "NONE") {
        compressed["filter"].fail("unknown filter, or one that does not suit the stride");
    }
    view.bytes = std::move(bytes);
    return view;
}

float GltfFile::filter_step(const JsonView& index, std::size_t offset, std::size_t size) const {
    const auto found = decompressed_views_.find(index.count());
    if (found == decompressed_views_.end()) return 0;
    const std::vector<std::int8_t>& exponents = found->second.exponents;
    const std::size_t first = offset / 4, end = std::min((offset + size) / 4, exponents.size());
    if (first >= end) return found->second.step;
    return std::ldexp(1.0F, std::ranges::max(std::span(exponents).subspan(first, end - first)));
}

std::string_view GltfFile::view_bytes(const JsonView& index) {
    const JsonView view = item("bufferViews", index);
    const JsonView compressed = view["extensions"]["EXT_meshopt_compression"];
    if (!compressed) return buffer_range(view);
    const auto [entry, is_new] = decompressed_views_.try_emplace(index.count());
    if (is_new) entry->second = decompress_view(compressed);
    return entry->second.bytes;
}

const FileData& GltfFile::image(const JsonView& index) {
    const JsonView entry = item("images", index);
    const auto [known, is_new] = images_.try_emplace(index.count());
    if (!is_new) return known->second;
    const std::string label = fmt::format("{}#/images/{}", file_.name, index.count());
    if (entry["uri"]) return known->second = content_at(entry["uri"], ModelFiles::Kind::image, label);
    const JsonView view = item("bufferViews", entry["bufferView"]);
    // Copied, so that the buffer can be freed.
    return known->second = FileData::of(label, std::string(buffer_range(view)));
}

std::string GltfFile::geometry_hash() const {
    std::string hashes = file_.hash;
    for (const auto& [number, content] : buffers_) hashes += content.hash;
    return content_hash(hashes);
}

}  // namespace tintype
