#include "image/orientation.hpp"

#include "image/decode.hpp"
#include "image/png_chunks.hpp"
#include "image/webp_chunks.hpp"

#include <libexif/exif-data.h>

namespace tintype {
namespace {

// `bytes` is a JPEG file, or the EXIF data of one.
int orientation_in_jpeg(std::string_view bytes) {
    const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(
        exif_data_new_from_data(reinterpret_cast<const unsigned char*>(bytes.data()), unsigned(bytes.size())),
        exif_data_unref);
    const ExifEntry* entry = data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
    if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
    return exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
}

template <class Pixel>
Raster<Pixel> turned(const Raster<Pixel>& stored, int orientation) {
    const bool swaps_axes = orientation >= 5;
    const glm::bvec2 mirrors(orientation == 2 || orientation == 3 || orientation >= 7,
                             orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7);
    Raster<Pixel> oriented(stored.size()[swaps_axes ? 1 : 0], stored.size()[swaps_axes ? 0 : 1]);
    for (int y = 0; y < oriented.height(); ++y) {
        for (int x = 0; x < oriented.width(); ++x) {
            const glm::ivec2 pixel = swaps_axes ? glm::ivec2(y, x) : glm::ivec2(x, y);
            const glm::ivec2 source = glm::mix(pixel, stored.size() - 1 - pixel, mirrors);
            oriented.at(x, y) = stored.at(source.x, source.y);
        }
    }
    return oriented;
}

}  // namespace

int exif_orientation(std::string_view bytes) {
    if (bytes.starts_with('\xFF')) return orientation_in_jpeg(bytes);
    const std::string_view chunk = is_png(bytes)    ? find_png_chunk(bytes, "eXIf")
                                   : is_webp(bytes) ? find_webp_chunk(bytes, "EXIF")
                                                    : "";
    if (chunk.empty()) return 1;
    // These chunks should lack JPEG's label, but some programs keep it.
    const std::string label("Exif\0\0", 6);
    return orientation_in_jpeg(chunk.starts_with(label) ? std::string(chunk) : label + std::string(chunk));
}

AnyImage apply_orientation(AnyImage image, int orientation) {
    if (orientation < 2 || orientation > 8) return image;
    return std::visit([&](const auto& stored) { return AnyImage(turned(stored, orientation)); }, image);
}

glm::ivec2 oriented_size(glm::ivec2 stored, int orientation) {
    return orientation >= 5 && orientation <= 8 ? glm::ivec2(stored.y, stored.x) : stored;
}

glm::ivec2 upright_size(std::string_view bytes, const std::string& name) {
    return oriented_size(decode_image_size(bytes, name), exif_orientation(bytes));
}

}  // namespace tintype
