#include "image/subimages.hpp"

#include "base/diagnostics.hpp"
#include "base/files.hpp"
#include "image/animation_readers.hpp"
#include "image/dds.hpp"
#include "image/decode.hpp"
#include "image/exr.hpp"
#include "image/orientation.hpp"
#include "image/tiff.hpp"

#include <utility>

namespace tintype {
namespace {

class StillReader final : public SubimageReader {
public:
    StillReader(std::string_view bytes, const std::string& name)
        : still_({.image = decode_stored_image(bytes, name), .space = stated_color_space(bytes)}) {}

    std::optional<Subimage> next() override { return std::exchange(still_, std::nullopt); }

private:
    std::optional<Subimage> still_;
};

class UprightReader final : public SubimageReader {
public:
    UprightReader(std::unique_ptr<SubimageReader> stored, int orientation)
        : stored_(std::move(stored)), orientation_(orientation) {}

    std::optional<Subimage> next() override {
        std::optional<Subimage> subimage = stored_->next();
        if (subimage) subimage->image = apply_orientation(std::move(subimage->image), orientation_);
        return subimage;
    }

    std::optional<Playback> playback() const override { return stored_->playback(); }

private:
    std::unique_ptr<SubimageReader> stored_;
    int orientation_;
};

std::unique_ptr<SubimageReader> read_stored_subimages(std::string_view bytes, const std::string& name) {
    const glm::ivec2 size = decode_image_size(bytes, name);
    // A JPEG decoder would see only the first of its pictures.
    if (extension_of(name) == ".mpo")
        throw bad_file(name, ".mpo images are not supported", "save each of its pictures as a JPEG");
    if (is_gif(bytes)) return read_gif_frames(bytes, size, name);
    if (is_animated_png(bytes)) return read_png_frames(bytes, size, name);
    if (is_animated_webp(bytes)) return read_webp_frames(bytes, name);
    if (is_tiff(bytes)) return read_tiff_pages(bytes, name);
    if (is_dds(bytes)) return read_dds_surfaces(bytes, name);
    return std::make_unique<StillReader>(bytes, name);
}

}  // namespace

std::unique_ptr<SubimageReader> read_subimages(std::string_view bytes, const std::string& name) {
    return std::make_unique<UprightReader>(read_stored_subimages(bytes, name), exif_orientation(bytes));
}

bool may_have_subimages(std::string_view bytes, const std::string& name) {
    return is_gif(bytes) || is_animated_png(bytes) || is_animated_webp(bytes) || is_tiff(bytes) || is_dds(bytes) ||
           is_exr(bytes) || extension_of(name) == ".mpo";
}

}  // namespace tintype
