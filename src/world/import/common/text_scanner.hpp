#pragma once

#include "base/inputs.hpp"
#include "base/text.hpp"

#include <glm/glm.hpp>

#include <optional>

namespace tintype {

// Parses the whole word as a number. It may have a decimal comma. The result may be a NaN or an infinity.
std::optional<double> parse_number(std::string_view word);

// A tokenizer for OBJ, MTL, STL and PLY text. Numbers keep double precision, and errors give the line number.
class TextScanner {
public:
    // In OBJ and MTL, a word that starts with # begins a comment, and a trailing backslash continues the line.
    enum class Syntax { plain, wavefront };

    TextScanner(const FileData& file, Syntax syntax);

    // Throws unless the whole file is 8-bit text.
    void expect_text() const;

    bool next_line();                           // False at the end of the file.
    std::string_view word();                    // Empty at the end of the line.
    std::string_view next_word_across_lines();  // Empty at the end of the file.
    std::string_view peek_word() const { return TextScanner(*this).word(); }
    std::string_view rest_of_line();  // Trimmed.

    double number(std::string_view text) const;
    double finite_number(std::string_view text) const;
    glm::dvec3 point();  // Three finite numbers.

    std::string_view peek_line() const { return line_; }  // What is left of it, comments included.
    int line() const { return line_number_; }
    std::string_view unread() const { return unread_; }  // The text after the current line.
    bool line_is_unterminated() const { return unterminated_; }

    Diagnostic error(std::string message, std::string hint = {}) const;
    [[noreturn]] void fail(std::string message, std::string hint = {}) const;

private:
    const FileData* file_;
    Syntax syntax_;
    std::string_view unread_;
    std::string_view line_;
    int line_number_ = 0;
    bool unterminated_ = false;  // The file ends in the current line, without a newline.
};

}  // namespace tintype
