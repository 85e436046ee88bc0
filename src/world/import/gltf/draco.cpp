#include "world/import/gltf/draco.hpp"

#include <draco/attributes/attribute_octahedron_transform.h>
#include <draco/attributes/attribute_quantization_transform.h>
#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>

namespace tintype {
namespace {

// draco::Decoder would choose one of these too, but it does not tell how the attributes were quantized.
std::unique_ptr<draco::MeshDecoder> draco_decoder_for(draco::DecoderBuffer buffer) {
    draco::DracoHeader header{};
    if (draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok() &&
        header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING)
        return std::make_unique<draco::MeshEdgebreakerDecoder>();
    return std::make_unique<draco::MeshSequentialDecoder>();
}

float draco_step(const draco::PointAttribute* stored) {
    if (stored == nullptr) return 0;
    if (draco::AttributeQuantizationTransform grid; grid.InitFromAttribute(*stored))
        return grid.range() / (std::ldexp(1.0F, grid.quantization_bits()) - 1);
    if (draco::AttributeOctahedronTransform folded; folded.InitFromAttribute(*stored))
        return octahedral_stretch * 2 / (std::ldexp(1.0F, folded.quantization_bits()) - 2);
    return 0;
}

}  // namespace

DracoPrimitive decode_draco(GltfFile& file, const JsonView& primitive) {
    const JsonView extension = primitive["extensions"]["KHR_draco_mesh_compression"];
    const std::string_view bytes = file.view_bytes(extension["bufferView"]);
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    const draco::DecoderOptions options;
    draco::Mesh mesh;
    const std::unique_ptr<draco::MeshDecoder> decoder = draco_decoder_for(buffer);
    if (const draco::Status status = decoder->Decode(options, &buffer, &mesh); !status.ok())
        extension.fail("the compressed data is damaged: " + status.error_msg_string());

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
        const float step =
            draco_step(decoder->GetPortableAttribute(mesh.GetAttributeIdByUniqueId(attribute->unique_id())));
        result.attributes.emplace(name, Accessor(entry, std::move(values), mesh.num_points(), step));
    }
    return result;
}

}  // namespace tintype
