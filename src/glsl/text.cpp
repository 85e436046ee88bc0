#include "glsl/text.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace tintype::glsl {
namespace {

std::string normalize_line_ends(std::string_view source) {
    source = without_byte_order_mark(source);
    return replace_all(replace_all(std::string(source), "\r\n", "\n"), "\r", "\n");
}

std::string included_name(std::string_view line) {
    const std::size_t open = line.find_first_of("\"<");
    const std::size_t close = open == std::string_view::npos ? open : line.find_first_of("\">", open + 1);
    return close == std::string_view::npos ? "" : std::string(line.substr(open + 1, close - open - 1));
}

}  // namespace

std::string without_comments(std::string_view source) {
    std::string text = normalize_line_ends(source);
    for (std::size_t at = text.find_first_of("/\""); at < text.size(); at = text.find_first_of("/\"", at)) {
        std::size_t end = at + 1;
        if (text[at] == '"') {
            at = std::min(text.find_first_of("\"\n", end), text.size()) + 1;
            continue;
        }
        if (text.compare(at, 2, "//") == 0) end = std::min(text.find('\n', at), text.size());
        if (text.compare(at, 2, "/*") == 0) {
            end = text.find("*/", at + 2);
            if (end == std::string::npos) break;  // Left for the compiler to report.
            end += 2;
        }
        // A backslash that ends a line of a block comment still continues the macro around it.
        for (std::size_t i = at; i < end && end > at + 1; ++i)
            if (text[i] != '\n' && (i + 1 == end || text.compare(i, 2, "\\\n") != 0)) text[i] = ' ';
        at = end;
    }
    return text;
}

std::vector<std::string> directive_words(std::string_view line) {
    const std::size_t hash = line.find_first_not_of(" \t");
    if (hash == std::string_view::npos || line[hash] != '#') return {};
    std::string rest(line.substr(hash + 1));
    std::ranges::replace_if(
        rest, [](char c) { return c == '\t' || c == '"' || c == '<' || c == ':'; }, ' ');
    std::vector<std::string> words = split(rest, ' ');
    std::erase(words, "");
    return words;
}

std::string stated_version(std::string_view source) {
    for (const std::string& line : split(without_comments(source), '\n'))
        if (const std::vector<std::string> words = directive_words(line); words.size() > 1 && words[0] == "version")
            return join({words.begin() + 1, words.end()}, " ");
    return {};
}

bool is_es(const std::string& version) {
    return version == "100" || version.ends_with(" es");
}

void Text::add_line(std::string_view line, LineOrigin origin) {
    text_.append(line).append(1, '\n');
    origins_.push_back(origin);
}

void Text::append(std::string_view text) {
    for (const std::string& line : split(text, '\n')) add_line(line, {-1, 0});
}

void Text::append(const Text& other) {
    text_ += other.text_;
    for (const LineOrigin& origin : other.origins_)
        origins_.push_back({origin.file < 0 ? -1 : origin.file + int(files_.size()), origin.line, origin.is_generated});
    files_.insert(files_.end(), other.files_.begin(), other.files_.end());
}

Text Text::after(std::string_view lines) const {
    Text whole;
    whole.append(lines);
    whole.append(*this);
    return whole;
}

void Text::append_file(const FileData& file, const Resolver& resolve, bool is_generated) {
    if (text_.size() + file.bytes.size() > limits::shader_bytes || files_.size() >= limits::shader_includes)
        throw bad_file(file.name, fmt::format("the shader and its includes are past the limit of {} MiB or {} files",
                                              limits::shader_bytes >> 20, limits::shader_includes));
    LineOrigin origin{int(files_.size()), 0, is_generated || file.name.starts_with("<tintype>")};
    files_.push_back(file);
    include_stack_.push_back(file.hash);
    bool is_guarded = false;
    for (const std::string& line : split(without_comments(file.bytes), '\n')) {
        ++origin.line;
        const std::vector<std::string> words = directive_words(line);
        const std::string directive = words.empty() ? "" : words[0];
        const std::string argument = words.size() > 1 ? words[1] : "";
        conditional_depth_ += directive.starts_with("if") ? 1 : directive == "endif" ? -1 : 0;
        if (directive == "include") {
            include(included_name(line), file, origin, resolve);
        } else if (directive == "pragma" && argument == "once" && !is_guarded) {
            // Only the preprocessor knows whether a conditional include is active, so this becomes an include guard.
            is_guarded = true;
            append(fmt::format("#ifndef ONCE_{0}\n#define ONCE_{0}", content_hash(file.hash)));
            if (conditional_depth_ == 0) included_once_.insert(file.hash);
        } else if (directive != "version" && directive != "line" &&
                   (directive != "extension" || argument.find("include") == std::string::npos)) {
            add_line(line, origin);
        }
    }
    if (is_guarded) append("#endif");
    include_stack_.pop_back();
}

void Text::include(const std::string& name, const FileData& from, LineOrigin origin, const Resolver& resolve) {
    const std::optional<FileData> file = name.empty() ? std::nullopt : resolve(name, from);
    if (!file) return add_line("#error cannot find the included file " + printable(name), origin);
    if (included_once_.contains(file->hash)) return;
    // A file may be re-entered once, because its include guard may end the cycle.
    if (std::ranges::count(include_stack_, file->hash) > 1)
        return add_line("#error include cycle through " + printable(name), origin);
    if (include_stack_.size() > limits::include_depth)
        return add_line("#error includes are nested past the limit", origin);
    append_file(*file, resolve);
}

std::optional<FilePosition> Text::users_position(int line) const {
    if (line < 1 || line > std::ssize(origins_)) return std::nullopt;
    const auto [file, number, is_generated] = origins_[line - 1];
    return file < 0 || is_generated ? std::nullopt : std::optional(FilePosition{files_[file].name, number});
}

Diagnostic Text::error_at(int line, std::string message, std::string hint) const {
    Diagnostic error{.message = std::move(message), .hint = std::move(hint)};
    if (line < 1 || line > std::ssize(origins_) || origins_[line - 1].file < 0) return error;
    const auto [file, number, is_generated] = origins_[line - 1];
    error.where = {files_[file].name, number};
    error.excerpt = split(normalize_line_ends(files_[file].bytes), '\n').at(number - 1);
    return error;
}

Text Text::take_directives(std::string_view directive, bool only_from_files) {
    Text taken;
    if (text_.find('#') == std::string::npos) return taken;
    taken.files_ = files_;
    std::vector<std::string> lines = split(text_, '\n');
    for (std::size_t i = 0; i < origins_.size(); ++i)
        if (const std::vector<std::string> words = directive_words(lines[i]);
            !words.empty() && words[0] == directive && (!only_from_files || origins_[i].file >= 0))
            taken.add_line(std::exchange(lines[i], {}), origins_[i]);
    text_ = join(lines, "\n");
    return taken;
}

}  // namespace tintype::glsl
