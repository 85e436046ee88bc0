#pragma once

#include "base/inputs.hpp"

#include <functional>
#include <optional>
#include <set>

namespace tintype::glsl {

// A built-in shader, by its path below shaders/.
std::optional<FileData> built_in_shader(const std::string& name);

// GLSL concatenated from several files. It tracks each line's origin, which #line cannot do on every driver.
class Text {
public:
    // Finds the file that `from` includes as `name`.
    using Resolver = std::function<std::optional<FileData>(const std::string& name, const FileData& from)>;

    // Appends generated lines, which have no source file.
    void append(std::string_view text);

    // Appends a file, with its #include lines expanded and its #version line removed. An include that is missing or
    // cyclic becomes an #error, so it fails only if the preprocessor reaches it.
    void append_file(const FileData& file, const Resolver& resolve, bool is_generated = false);

    const std::string& text() const { return text_; }

    // The new text must keep the same line numbering.
    void rewrite(std::string text) { text_ = std::move(text); }

    // Appends another text, with its line origins.
    void append(const Text& other);
    Text after(std::string_view lines) const;  // A copy that starts with these generated lines.

    // `line` counts from 1 in text(). It gives nothing for a line that tintype wrote, even if that has a file.
    std::optional<FilePosition> users_position(int line) const;
    const std::vector<FileData>& files() const { return files_; }
    Diagnostic error_at(int line, std::string message, std::string hint = {}) const;

    // Blanks the lines that hold this directive, such as "extension", and returns them with their origins.
    Text take_directives(std::string_view directive, bool only_from_files = false);

private:
    struct LineOrigin {
        int file;
        int line;
        bool is_generated = false;
    };

    void add_line(std::string_view line, LineOrigin origin);
    void include(const std::string& name, const FileData& from, LineOrigin origin, const Resolver& resolve);

    std::string text_;
    std::vector<LineOrigin> origins_;
    std::vector<FileData> files_;
    std::vector<std::string> include_stack_;
    std::set<std::string> included_once_;
    int conditional_depth_ = 0;
};

// Removes the BOM, turns every line end into "\n", and replaces each character of a comment with a space.
std::string without_comments(std::string_view source);

// What follows #version in a file, such as "300 es", or "".
std::string stated_version(std::string_view source);
bool is_es(const std::string& version);

// The words of a preprocessor line, such as {"version", "300", "es"}; none for other lines.
std::vector<std::string> directive_words(std::string_view line);

}  // namespace tintype::glsl
