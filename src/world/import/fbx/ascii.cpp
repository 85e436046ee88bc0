#include "world/import/common/text_scanner.hpp"
#include "world/import/fbx/syntax.hpp"

#include <charconv>

namespace tintype::fbx {
namespace {

// A record is `Name: value, value { records }`, and an array is `*length { a: number, number }`.
class AsciiParser {
public:
    explicit AsciiParser(const FileData& file) : file_(file), rest_(without_byte_order_mark(file.bytes)) {}

    void read_children(Record& parent, int depth) {
        if (depth > max_depth) fail("the file is damaged: its records are nested too deeply");
        while (depth == 0 ? has_more() : !accept('}')) {
            Record& record = parent.children.emplace_back(Record{word()});
            expect(':');
            while (has_more() && rest_[0] != '{' && rest_[0] != '}' && !is_at_name())
                if (!accept(',')) record.values.push_back(read_value());
            if (accept('{')) read_children(record, depth + 1);
        }
    }

private:
    [[noreturn]] void fail(const std::string& message) const {
        const std::string_view before(file_.bytes.data(), rest_.data());
        throw bad_input({.where = {file_.name, int(std::ranges::count(before, '\n')) + 1},
                         .message = rest_.empty() ? "the file is cut short" : message});
    }

    // Skips blanks and comments.
    bool has_more() {
        while (!rest_.empty() && (rest_[0] == ';' || static_cast<unsigned char>(rest_[0]) <= ' '))
            rest_.remove_prefix(rest_[0] == ';' ? std::min(rest_.find_first_of("\r\n"), rest_.size()) : 1);
        return !rest_.empty();
    }

    bool accept(char letter) {
        if (!has_more() || rest_[0] != letter) return false;
        rest_.remove_prefix(1);
        return true;
    }

    void expect(char letter) {
        if (!accept(letter)) fail(std::string("the file is damaged: expected ") + letter);
    }

    std::string_view word() {
        has_more();
        const auto* end = std::ranges::find_if(rest_, [](unsigned char letter) {
            return letter <= ' ' || std::string_view(",:;{}\"").find(char(letter)) != std::string_view::npos;
        });
        const std::string_view result(rest_.begin(), end);
        rest_.remove_prefix(result.size());
        return result;
    }

    bool is_at_name() const {
        AsciiParser ahead = *this;
        return !ahead.word().empty() && ahead.accept(':');
    }

    std::string_view take_until(char letter) {
        const std::string_view result = rest_.substr(0, rest_.find(letter));
        rest_.remove_prefix(result.size());
        expect(letter);
        return result;
    }

    Value read_value() {
        if (accept('"')) return {.kind = Value::Kind::text, .bytes = take_until('"')};
        const bool is_array = accept('*');
        const std::string_view text = word();
        if (text.empty()) fail("the file is damaged: expected a value");
        Value value{.number = parse_number(text).value_or(0), .bytes = text};
        std::from_chars(text.data(), text.data() + text.size(), value.integer);
        if (!is_array) return value;
        expect('{');
        if (accept('a')) expect(':');
        return {.kind = Value::Kind::text_array, .integer = value.integer, .bytes = take_until('}')};
    }

    const FileData& file_;
    std::string_view rest_;
};

}  // namespace

Record parse_ascii(const FileData& file) {
    Record root;
    AsciiParser(file).read_children(root, 0);
    return root;
}

}  // namespace tintype::fbx
