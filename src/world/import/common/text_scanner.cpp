#include "world/import/common/text_scanner.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

namespace tintype {
namespace {

bool is_blank_byte(char letter) {
    return static_cast<unsigned char>(letter) <= ' ';
}

std::string_view trim_blanks(std::string_view text) {
    while (!text.empty() && is_blank_byte(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank_byte(text.back())) text.remove_suffix(1);
    return text;
}

}  // namespace

std::optional<double> parse_number(std::string_view word) {
    if (word.starts_with('+')) word.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error != std::errc()) return std::nullopt;
    if (end == word.data() + word.size()) return value;
    // Programs write a decimal comma where the system's language has one.
    if (*end == ',' && end + 1 != word.end() && std::ranges::count(word, ',') == 1 &&
        word.find('.') == std::string_view::npos)
        return parse_number(replace_all(std::string(word), ",", "."));
    if (*end == '#') return std::numeric_limits<double>::quiet_NaN();  // Microsoft's C library prints -1.#IND00.
    return std::nullopt;
}

TextScanner::TextScanner(const FileData& file, Syntax syntax)
    : file_(&file), syntax_(syntax), unread_(without_byte_order_mark(file.bytes)) {}

void TextScanner::expect_text() const {
    if (trim_blanks(file_->bytes).find('\0') != std::string_view::npos)
        throw bad_file(file_->name, "the file is not plain text: it holds zero bytes", "save it as UTF-8");
}

bool TextScanner::next_line() {
    line_ = {};
    if (unread_.empty()) return false;
    std::size_t end = 0;
    while (end < unread_.size() && unread_[end] != '\n' && unread_[end] != '\r') ++end;
    line_ = trim_blanks(unread_.substr(0, end));
    unread_.remove_prefix(end);
    const bool is_comment = syntax_ == Syntax::wavefront && line_.starts_with('#');
    unterminated_ = unread_.empty() && !is_comment;
    if (!unread_.empty()) unread_.remove_prefix(unread_.starts_with("\r\n") ? 2 : 1);
    ++line_number_;
    return true;
}

std::string_view TextScanner::word() {
    const bool wavefront = syntax_ == Syntax::wavefront;
    line_ = trim_blanks(line_);
    while (wavefront && line_ == "\\") next_line();
    if (wavefront && line_.starts_with('#')) line_ = {};
    std::size_t end = 0;
    while (end < line_.size() && !is_blank_byte(line_[end])) ++end;
    if (wavefront && end == line_.size() && line_.ends_with('\\')) --end;
    const std::string_view result = line_.substr(0, end);
    line_.remove_prefix(end);
    return result;
}

std::string_view TextScanner::next_word_across_lines() {
    std::string_view result = word();
    while (result.empty() && next_line()) result = word();
    return result;
}

std::string_view TextScanner::rest_of_line() {
    // Names such as "Material #25" are common, so here a comment needs a blank after its # too.
    const std::string_view rest = std::exchange(line_, {});
    return trim_blanks(rest.substr(0, syntax_ == Syntax::wavefront ? rest.find(" # ") : rest.size()));
}

double TextScanner::number(std::string_view text) const {
    if (const std::optional<double> value = parse_number(text)) return *value;
    if (text.empty()) fail("a number is missing");
    fail("expected a number, not " + in_quotes(text),
         text.find(',') != std::string_view::npos ? "write spaces between numbers, and no commas" : "");
}

double TextScanner::finite_number(std::string_view text) const {
    const double value = number(text);
    if (!(std::abs(value) < 1e30)) fail(in_quotes(text) + " is a NaN, an infinity or too large");
    return value;
}

glm::dvec3 TextScanner::point() {
    return {finite_number(word()), finite_number(word()), finite_number(word())};
}

Diagnostic TextScanner::error(std::string message, std::string hint) const {
    return {.where = {file_->name, line_number_}, .message = std::move(message), .hint = std::move(hint)};
}

void TextScanner::fail(std::string message, std::string hint) const {
    if (unterminated_ && hint.empty()) hint = "the file ends in this line: it may be cut short";
    throw bad_input(error(std::move(message), std::move(hint)));
}

}  // namespace tintype
