#pragma once

#include "base/files.hpp"

// How tintype tells that it wrote a file: by one word in it, the mark, which holds a checksum of the rest. The word may
// stand wherever the format has room for text. An editor may keep it, but then the checksum is wrong.
namespace tintype {

// The word to embed, once. `label` says what the file is or what it was made from, in letters and digits.
std::string blank_mark(std::string_view label = {});

// Fills in the mark of a file that is otherwise complete. The encoders of images do so for a mark in their `note`.
std::string sealed(std::string file);

bool has_mark(std::string_view file);  // Whether or not it is right.

// Whether the file is as tintype wrote it, and its mark has this label. An empty label stands for any.
bool is_intact(std::string_view file, std::string_view label = {});

// Whether tintype wrote what the file holds, even if it has been cut short since. False if it cannot be read.
bool has_own_content(const Path& file);

}  // namespace tintype
