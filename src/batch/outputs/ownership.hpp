#pragma once

#include "batch/jobs/job.hpp"

// A file whose name tintype chose is replaced or deleted only if tintype wrote it. Its checksum shows that. The
// checksum is in the file's mark, or else in a hidden list in its folder, for a format that has no room for a mark.
namespace tintype {

// Each entry is a label, a hash, a space, a path and a NUL. Only the files of a results folder have no label.
inline constexpr const char* list_name = ".tintype-written";

// With a label, as for blank_mark(), the file must also be whole and have that label.
bool is_written_by_tintype(const Path& file, const std::string& label = {});

// Adds a file to the list beside it. If that fails, replacing the file will take --overwrite.
void add_to_list(const OutputFile& file, const std::string& label);
// The same for the list of a folder above it, which is not searched first, as it may be long.
void add_to_list_of(const Path& folder, const OutputFile& file, const std::string& label = {});

// The resolved paths of the files without a label that `wants` takes by their names, unless they have been edited.
std::set<std::string> listed_files(const Path& folder, const std::function<bool(const std::string&)>& wants);

void unlist_results(const Path& folder);  // Keeps the entries that have a label.

// Whether anything exists at the path, including a broken symbolic link.
bool name_is_taken(const Path& path);

// Whether nobody has permission to write the file.
bool is_read_only(const Path& file);

}  // namespace tintype
