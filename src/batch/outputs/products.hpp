#pragma once

#include "render/core/rendering.hpp"
#include "world/world.hpp"

namespace tintype {

// One of the files that a job makes.
struct Product {
    enum class Kind { png, jpeg, exr, depth, normal, id, camera };

    Kind kind;
    Path path;
};

using DataKinds = std::vector<Product::Kind>;  // Some of depth, normal and id.

// By its extension.
std::optional<Product::Kind> picture_kind(const Path& path);

// The files of a job whose picture goes to `picture`. Data images bring the camera file with them.
std::vector<Product> products_at(const Path& picture, const DataKinds& data);

RenderRequest request_for(const std::vector<Product>& products);

// What the file holds, unless it is the camera's.
AnyImage product_image(const Product& product, const Rendering& rendering, const World& world);

// The file's bytes, with `note` kept inside.
std::string encode_product(const Product& product, const Rendering& rendering, const World& world,
                           const std::string& note);

// The note in such a file, if it is whole.
std::optional<std::string> note_in(const Product& product, std::string_view bytes);

// Whether the file that is there now is whole, and has this note.
bool is_stored_with(const Product& product, const std::string& note);

std::string non_finite_text(const Rendering& rendering);

}  // namespace tintype
