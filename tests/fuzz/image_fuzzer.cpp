#include "fuzz.hpp"
#include "image/color_space.hpp"
#include "image/decode.hpp"
#include "image/mark.hpp"
#include "image/png.hpp"
#include "image/subimages.hpp"
#include "image/unmarked.hpp"

void tintype::parse(const std::string& bytes) {
    png_note(bytes);
    is_intact(bytes);
    is_unmarked_image(bytes);
    const glm::ivec2 size = decode_image_size(bytes, "image");
    require(size.x > 0 && size.y > 0);
    // Larger images are within the limits, and would only spend the fuzzer's time.
    if (std::int64_t{size.x} * size.y > 1 << 18) return;
    AnyImage image = decode_image(bytes, "image");
    apply_color_space(image, stated_color_space(bytes));
    require(size_of(image) == size);

    const std::unique_ptr<SubimageReader> reader = read_subimages(bytes, "image");
    for (int count = 0; count < 8 && reader->next(); ++count) {
    }
}
