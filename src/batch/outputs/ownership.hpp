#pragma once

#include "base/diagnostics.hpp"
#include "base/files.hpp"

namespace tintype {

// A file whose name tintype chose is replaced or deleted only if tintype wrote it.

// Whether this is an image or a camera file as tintype writes them, whole or cut short. An editor may keep tintype's
// note in a file that it saves, but it does not keep the layout around the note.
bool is_written_by_tintype(const Path& file);

// Whether anything has that name, a broken link included.
bool name_is_taken(const Path& path);

Failure foreign_file_error(const Path& file);

// Whether nobody has permission to write the file.
bool is_read_only(const Path& file);

// Throws bad input for such a file.
void refuse_read_only(const Path& file);

}  // namespace tintype
