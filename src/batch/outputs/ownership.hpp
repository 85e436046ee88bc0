#pragma once

#include "base/diagnostics.hpp"
#include "base/files.hpp"

namespace tintype {

// A file whose name tintype chose is replaced or deleted only if tintype wrote it.

// Whether this is an image or a camera file that tintype wrote, even if truncated. An image editor may preserve
// tintype's embedded note, but not the byte layout around it.
bool is_written_by_tintype(const Path& file);

// Whether anything exists at the path, including a broken symbolic link.
bool name_is_taken(const Path& path);

// Whether nobody has permission to write the file.
bool is_read_only(const Path& file);

}  // namespace tintype
