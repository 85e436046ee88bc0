#pragma once

#include <optional>
#include <string>

// A note near the end of a WebP or GIF file. It holds a checksum of the bytes before it, so an edited file has none.
namespace tintype {

// The text to embed. `note` is a hash.
std::string trailing_note_text(std::string_view note);

// Fills in the checksum, once the file with that text is complete.
std::string with_note_checksum(std::string file);

std::optional<std::string> trailing_note(std::string_view file);

}  // namespace tintype
