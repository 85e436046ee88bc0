#pragma once

#include "render/rendering.hpp"
#include "world/world.hpp"

namespace tintype {

// One of the files that a job makes.
struct Product {
    enum class Kind { png };

    Kind kind;
    Path path;
};

// The files of a job whose picture goes to `picture`.
std::vector<Product> products_at(const Path& picture);

RenderRequest request_for(const std::vector<Product>& products);

// What the file holds.
AnyImage product_image(const Product& product, const Rendering& rendering, const World& world);

// The file's bytes, with `note` kept inside.
std::string encode_product(const Product& product, const Rendering& rendering, const World& world,
                           const std::string& note);

// The note in such a file, or in the one that is there now, if it is whole.
std::optional<std::string> note_in(const Product& product, std::string_view bytes);
std::optional<std::string> stored_note(const Product& product);

std::string non_finite_text(const Rendering& rendering);

}  // namespace tintype
