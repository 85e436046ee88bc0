#include "base/text.hpp"
#include "fuzz.hpp"
#include "glsl/instrument.hpp"
#include "glsl/preprocess.hpp"
#include "glsl/scan.hpp"
#include "glsl/zeroing.hpp"

#include <algorithm>

// The input is files with a form feed between them. They are named "0", "1" and so on, and the first is the shader.
void tintype::parse(const std::string& bytes) {
    std::vector<FileData> files;
    for (const std::string& text : split(bytes, '\f'))
        files.push_back(FileData::of(std::to_string(files.size()), text));
    glsl::Text shader;
    shader.append_file(files[0], [&](const std::string& name, const FileData&) {
        const auto found = std::ranges::find(files, name, &FileData::name);
        return found == files.end() ? std::nullopt : std::optional(*found);
    });
    const int lines = int(std::ranges::count(shader.text(), '\n'));
    for (const int line : {0, 1, lines / 2, lines, lines + 1})
        if (const FilePosition where = shader.error_at(line, {}).where; !where.file.empty()) require(where.line > 0);

    const glsl::Text text = glsl::preprocess(shader, "450");
    for (const auto mode : {glsl::ProbeMode::trace, glsl::ProbeMode::print, glsl::ProbeMode::find_non_finite,
                            glsl::ProbeMode::coverage}) {
        glsl::ProbePlan plan{mode, {{"0", lines / 2, "a"}}};
        std::vector<glsl::Site> sites;
        glsl::instrument(
            {text, {"450", glsl::Stage::fragment, false}, "main", [](int, const std::string& code) { return code; }},
            plan, sites);
    }
    const std::string& code = text.text();
    glsl::find_declarations(code);
    glsl::access_to(code, "a");
    glsl::depends_on_order(code);
    require(std::ranges::count(glsl::with_zeroed_variables(code), '\n') == lines);
}
