#include "image/load.hpp"

#include "image/color_space.hpp"
#include "image/decode.hpp"
#include "image/orientation.hpp"

namespace tintype {

AnyImage load_image(const FileData& file, const ImageUse& use, const FileRef& named) {
    AnyImage image = named.with_error_location(
        [&] { return (use.alpha_is_opacity ? decode_image : decode_stored_image)(file.bytes, file.name); });
    if (use.heeds_color_space) apply_color_space(image, stated_color_space(file.bytes));
    return apply_orientation(std::move(image), use.heeds_orientation ? exif_orientation(file.bytes) : 1);
}

}  // namespace tintype
