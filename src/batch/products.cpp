#include "batch/products.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "image/png.hpp"

#include <fmt/core.h>

namespace tintype {

std::vector<Product> products_at(const Path& picture) {
    return {{Product::Kind::png, picture}};
}

RenderRequest request_for(const std::vector<Product>&) {
    return {};
}

std::string encode_product(const Product&, const Rendering& rendering, const World&, const std::string& note) {
    return encode_png(rendering.encoded, note);
}

AnyImage product_image(const Product&, const Rendering& rendering, const World&) {
    return rendering.encoded.clone();
}

std::optional<std::string> note_in(const Product&, std::string_view bytes) {
    return png_note(bytes);
}

std::optional<std::string> stored_note(const Product& product) {
    if (!file_exists(product.path)) return std::nullopt;
    return note_in(product, read_file(product.path, limits::asset_bytes));
}

std::string non_finite_text(const Rendering& rendering) {
    return fmt::format("NaN or infinity in {}, first at pixel ({}, {})",
                       counted(rendering.non_finite_samples, "sample"), rendering.first_non_finite.x,
                       rendering.first_non_finite.y);
}

}  // namespace tintype
