#pragma once

#include "base/inputs.hpp"
#include "scene/format/patch.hpp"

#include <map>
#include <set>

namespace tintype {

// A scene as JSON, with its `extends` applied.
struct Document {
    Json json{};
    Diagnostics errors{};  // Errors that did not stop the parser. They are reported with the reader's.
    // The `variants` are kept out of `json`, so that a job's cost does not grow with their number.
    std::vector<std::string> variant_names{};  // In the file's order.
    std::map<std::string, std::vector<Change>> variants{};
    std::set<std::string> used_materials{};  // Every name that the scene or a variant uses as a "material".
    bool has_default_tonemap = false;        // The only effect is default_tonemap(), which the user did not ask for.
};

// Parses JSON that a person wrote. Throws bad input, and adds repeated keys to `errors`.
Json parse_text(Source source, Diagnostics& errors);

// Both throw bad input. Files that are read are recorded in `inputs`.
Document load_document(const Path& path, Inputs& inputs);
Document load_document(Source source, Inputs& inputs);

// The effect that is added for a model that is given without a scene.
Json default_tonemap();

// Marks a value as coming from the command line: messages name `option`, and paths are relative to the working folder.
Json from_command_line(Json value, std::string option);

// The JSON of one job: the document with the variant (or none, for "") and then the command line's changes applied.
// `wants_linear_light` is for an OpenEXR output, which gets no default tone mapping.
Json apply_overrides(const Document& document, const std::string& variant, const std::vector<Change>& changes,
                     Diagnostics& errors, bool wants_linear_light = false);

// Warnings about the entries of the job's `materials` that no variant uses. Those of an extended scene are left out,
// because other scenes may use them.
Diagnostics unused_materials(const Document& document, const Json& customized);

}  // namespace tintype
