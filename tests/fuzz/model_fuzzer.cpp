#include "base/text.hpp"
#include "fuzz.hpp"
#include "world/import/import.hpp"
#include "world/model/model_pose.hpp"

#include <zip.h>

namespace tintype {
namespace {

// A mutation would only break an archive's checksums, so the input holds a 3MF's files as text, between form feeds.
std::string as_3mf(const std::string& bytes) {
    constexpr std::array names{"_rels/.rels", "3D/3dmodel.model", "Metadata/model_settings.config",
                               "Metadata/project_settings.config", "t.png"};
    const std::vector<std::string> parts = split(bytes, '\f');
    zip_source_t* buffer = zip_source_buffer_create(nullptr, 0, 0, nullptr);
    zip_source_keep(buffer);
    zip_t* archive = zip_open_from_source(buffer, ZIP_TRUNCATE, nullptr);
    for (std::size_t i = 0; i < std::min(parts.size(), names.size()); ++i)
        zip_file_add(archive, names.at(i), zip_source_buffer(archive, parts[i].data(), parts[i].size(), 0), 0);
    zip_close(archive);
    std::string packed(2 * bytes.size() + 4096, '\0');
    zip_source_open(buffer);
    packed.resize(std::max<zip_int64_t>(zip_source_read(buffer, packed.data(), packed.size()), 0));
    zip_source_free(buffer);
    return packed;
}

}  // namespace
}  // namespace tintype

// The first line is the file's name.
void tintype::parse(const std::string& bytes) {
    const std::size_t end = std::min(bytes.find('\n'), bytes.size());
    const Path name = "empty/model" + extension_of(bytes.substr(0, end));
    const std::string content = bytes.substr(std::min(end + 1, bytes.size()));
    Inputs inputs;
    ModelFiles files(name, {}, inputs);
    const Model model =
        import_model(FileData::of(name, extension_of(name) == ".3mf" ? as_3mf(content) : content), files);
    const ModelPose posed(model, model.clips.empty() ? nullptr : model.clips.data(), 0.5);
    for (std::size_t node = 0; node < model.nodes.size(); ++node)
        for (const Primitive& primitive : model.nodes[node].primitives) {
            const MeshPtr mesh = posed.deform(node, primitive.mesh);
            for (const std::uint32_t index : mesh->indices) require(index < mesh->positions.size());
        }
}
