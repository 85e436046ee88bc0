#include "world/import/gltf/draco.hpp"

#include <draco/compression/decode.h>

namespace tintype {

DracoPrimitive decode_draco(GltfFile& file, const JsonView& primitive) {
    const JsonView extension = primitive["extensions"]["KHR_draco_mesh_compression"];
    const std::string_view bytes = file.view_bytes(extension["bufferView"]);
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) extension.fail("the compressed data is damaged: " + decoded.status().error_msg_string());
    const draco::Mesh& mesh = *decoded.value();

    DracoPrimitive result;
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face)
        for (const draco::PointIndex& corner : mesh.face(face)) result.indices.push_back(corner.value());

    for (const std::string& name : extension["attributes"].keys()) {
        const JsonView id = extension["attributes"][name];
        const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(std::uint32_t(id.count()));
        if (attribute == nullptr) id.fail("the compressed data has no such attribute");
        const JsonView entry = file.item("accessors", primitive["attributes"][name]);
        const std::size_t size = Accessor(entry, {}, 0).element_size();
        if (std::size_t(attribute->byte_stride()) != size)
            id.fail("the compressed attribute is not of its accessor's type");

        std::string values(mesh.num_points() * size, '\0');
        for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
            if (attribute->mapped_index(point).value() >= attribute->size()) id.fail("the compressed data is damaged");
            attribute->GetMappedValue(point, &values[point.value() * size]);
        }
        result.attributes.emplace(name, Accessor(entry, std::move(values), mesh.num_points()));
    }
    return result;
}

}  // namespace tintype
