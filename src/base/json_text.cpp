// JSON parsing and printing. Only this file includes nlohmann/json, which is slow to compile and keeps no positions.

#include "base/json.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace tintype {
namespace {

constexpr auto npos = std::string_view::npos;

// Scans the text in step with the parser, one token for each SAX event, to find the offset at which each token starts.
class TokenCursor {
public:
    explicit TokenCursor(std::string_view text)
        : text_(text), at_(text.size() - without_byte_order_mark(text).size()) {}

    std::uint32_t take() {
        const std::uint32_t start = peek();
        if (letter() == '"') {
            for (++at_; at_ < text_.size() && letter() != '"'; ++at_) at_ += letter() == '\\' ? 1 : 0;
            ++at_;
        } else if (std::string_view("{}[]").find(letter()) != npos) {
            ++at_;
        } else {
            while (std::isalnum(static_cast<unsigned char>(letter())) != 0 || letter() == '.' || letter() == '-' ||
                   letter() == '+')
                ++at_;
        }
        return start;
    }

    std::uint32_t peek() {
        follows_colon_ = false;
        for (comma_ = npos; at_ < text_.size(); ++at_) {
            if (letter() == ',')
                comma_ = at_;
            else if (letter() == ':')
                follows_colon_ = true;
            else if (letter() == ' ' || letter() == '\n' || letter() == '\t' || letter() == '\r')
                continue;
            else if (letter() == '/' && text_.substr(at_, 2) == "//")
                at_ = std::min(text_.find_first_of("\r\n", at_), text_.size() - 1);
            else if (letter() == '/' && text_.substr(at_, 2) == "/*")
                at_ = std::min(text_.find("*/", at_ + 2), text_.size() - 2) + 1;
            else
                break;
        }
        return static_cast<std::uint32_t>(std::min(at_, text_.size()));
    }

    char letter() const { return at_ < text_.size() ? text_[at_] : '\0'; }
    // The offset of the comma before the token that was peeked at, or npos.
    std::size_t comma() const { return comma_; }
    bool follows_colon() const { return follows_colon_; }

private:
    std::string_view text_;
    std::size_t at_;
    std::size_t comma_ = npos;
    bool follows_colon_ = false;
};

Failure too_many_values(const Origin& origin) {
    return bad_input({.where = origin.of_value(),
                      .message = fmt::format("more JSON values than the limit of {}", limits::json_values),
                      .hint = "keep large meshes in a model file"});
}

// A separate pass, so that a file over the limit is rejected before most of its tree is built.
void check_value_count(const std::shared_ptr<const Source>& source) {
    if (source->text.size() < 2 * std::size_t{limits::json_values}) return;
    TokenCursor cursor(source->text);
    int count = 0;
    for (std::uint32_t next = cursor.peek(), token = ~0U; next != token && cursor.letter() != '\0';) {
        const bool closes = cursor.letter() == ']' || cursor.letter() == '}';
        token = cursor.take();
        next = cursor.peek();
        if (!closes && !cursor.follows_colon() && ++count > limits::json_values) throw too_many_values({source, token});
    }
}

// The handler of nlohmann's SAX parser.
class TreeBuilder {
public:
    TreeBuilder(std::shared_ptr<const Source> source, Diagnostics& repeated_keys)
        : source_(std::move(source)), cursor_(source_->text), repeated_keys_(repeated_keys) {}

    void stream(std::string_view key, const std::function<void(const Json&)>& take) {
        streamed_key_ = key;
        take_ = &take;
    }

    Json take_result() { return std::move(result_); }

    bool null() { return add({}); }
    bool boolean(bool value) { return add(value); }
    bool number_integer(std::int64_t value) { return add(value); }
    bool number_unsigned(std::uint64_t value) { return add(value); }
    bool number_float(double value, const std::string&) { return add(Json::with_decimal_point(value)); }
    bool string(std::string& value) { return add(std::move(value)); }
    static bool binary(nlohmann::json::binary_t&) { return false; }
    bool start_array(std::size_t) { return open(Json::Array{}); }
    bool start_object(std::size_t) { return open(Json::Object{}); }
    bool end_array() { return close(); }
    bool end_object() { return close(); }

    bool key(std::string& key) {
        key_offset_ = cursor_.take();
        open_.back()->object()->push_back({std::move(key), {}});
        return true;
    }

    [[noreturn]] bool parse_error(std::size_t position, const std::string&, const nlohmann::json::exception& error) {
        const std::uint32_t token = cursor_.peek();
        const char letter = cursor_.letter();
        if (cursor_.comma() != npos && (letter == '}' || letter == ']'))
            fail(cursor_.comma(), fmt::format("trailing comma before '{}'", letter), "remove it: JSON allows none");
        if (token == source_->text.size())
            fail(token, count_ == 0 ? "the file holds no JSON" : "the file ends too soon",
                 count_ == 0 ? "the smallest scene is {}" : "is it cut short, or is a closing bracket missing?");

        // nlohmann writes "[id] parse error at line 1, column 2: syntax error while parsing X - reason; last read:
        // ...".
        std::string reason = error.what();
        const std::size_t dash = reason.find(" - ");
        reason.erase(0, dash != npos ? dash + 3 : reason.find("] ") + 2);
        reason = reason.substr(0, std::min<std::size_t>(reason.find("; last read"), 200));
        const bool inside_string = reason.starts_with("invalid string");
        fail(inside_string ? position - 1 : token, "invalid JSON: " + reason, syntax_hint(reason, letter));
    }

private:
    std::string syntax_hint(const std::string& reason, char letter) const {
        if (reason.find("backslash") != npos || reason.find("\\u") == reason.find('\'') + 1)
            return R"(write a backslash as \\, or use / in paths)";
        if (reason.find("UTF-8") != npos || count_ == 0) return "the file must be JSON, saved as UTF-8";
        if (reason.starts_with("invalid literal"))
            return "keys and strings take straight double quotes, numbers a leading digit, and true, false and null "
                   "lower case";
        if (reason.starts_with("unexpected") && cursor_.comma() == npos && !open_.empty() && letter != '}' &&
            letter != ']')
            return "is a comma or a colon missing before this?";
        return {};
    }

    [[noreturn]] void fail(std::size_t offset, std::string message, std::string hint = {}) const {
        const Origin origin{source_, static_cast<std::uint32_t>(offset)};
        throw bad_input({.where = origin.of_value(), .message = std::move(message), .hint = std::move(hint)});
    }

    Json& insert(Json value) {
        const std::uint32_t offset = cursor_.take();
        if (++count_ > limits::json_values) throw too_many_values({source_, offset});
        const bool keyed = !open_.empty() && open_.back()->object() != nullptr;
        value.set_origin({source_, offset, keyed ? key_offset_ : offset});
        if (open_.empty()) return result_ = std::move(value);
        if (keyed) return open_.back()->object()->back().value = std::move(value);
        return open_.back()->array()->emplace_back(std::move(value));
    }

    bool add(Json value) {
        insert(std::move(value));
        return hand_over_item();
    }

    bool hand_over_item() {
        if (take_ == nullptr || open_.size() != 2 || result_.object() == nullptr ||
            result_.object()->back().key != streamed_key_ || open_.back()->array() == nullptr)
            return true;
        (*take_)(open_.back()->array()->back());
        open_.back()->array()->clear();
        count_ = 1;
        return true;
    }

    bool open(Json container) {
        if (open_.size() >= limits::json_depth)
            fail(cursor_.peek(), fmt::format("nested deeper than the limit of {} levels", limits::json_depth));
        open_.push_back(&insert(std::move(container)));
        return true;
    }

    bool close() {
        cursor_.take();
        if (Json::Object* members = open_.back()->object(); members != nullptr && members->size() > 1)
            drop_repeated_keys(*members);
        open_.pop_back();
        return hand_over_item();
    }

    void drop_repeated_keys(Json::Object& members) {
        constexpr std::size_t max_reported = 20;
        std::unordered_map<std::string, std::size_t> index_of_key;
        std::size_t kept = 0;
        for (Json::Member& member : members) {
            const auto [entry, is_new] = index_of_key.try_emplace(member.key, kept);
            Json::Member& first = members[entry->second];
            if (!is_new && repeated_keys_.size() < max_reported)
                repeated_keys_.push_back(
                    {.where = member.value.origin().of_key(),
                     .pointer = child_pointer(open_pointer(), member.key),
                     .message = "repeated key " + in_quotes(member.key),
                     .hint = fmt::format("it is also on line {}; keep one", first.value.origin().of_key().line)});
            if (&first != &member) first = std::move(member);
            kept += is_new ? 1 : 0;
        }
        members.resize(kept);
    }

    std::string open_pointer() const {
        std::string pointer;
        for (std::size_t i = 0; i + 1 < open_.size(); ++i)
            pointer = open_[i]->object() != nullptr ? child_pointer(pointer, open_[i]->object()->back().key)
                                                    : child_pointer(pointer, open_[i]->array()->size() - 1);
        return pointer;
    }

    std::shared_ptr<const Source> source_;
    TokenCursor cursor_;
    Diagnostics& repeated_keys_;
    Json result_;
    std::vector<Json*> open_;  // The open containers. Each is the last value of its parent, so the pointers stay valid.
    std::uint32_t key_offset_ = 0;
    int count_ = 0;
    std::string_view streamed_key_;
    const std::function<void(const Json&)>* take_ = nullptr;
};

std::string string_literal(const std::string& text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

bool holds_container(const Json& value) {
    const auto is_container = [](const Json& item) { return item.array() != nullptr || item.object() != nullptr; };
    if (const Json::Array* items = value.array()) return std::any_of(items->begin(), items->end(), is_container);
    return value.object() != nullptr && !value.object()->empty();
}

// `depth` is negative for compact text.
void write(const Json& value, int depth, std::string& text) {
    const bool is_multiline = depth >= 0 && holds_container(value);
    const auto begin_item = [&](bool first) {
        if (!first) text += is_multiline || depth < 0 ? "," : ", ";
        if (is_multiline) text.append(1, '\n').append(2 * (depth + 1), ' ');
    };
    const auto end_container = [&](char bracket) {
        if (is_multiline) text.append(1, '\n').append(2 * depth, ' ');
        text += bracket;
    };
    const int inner = depth < 0 ? depth : depth + 1;

    if (const Json::Array* items = value.array()) {
        text += '[';
        for (const Json& item : *items) {
            begin_item(&item == items->data());
            write(item, inner, text);
        }
        end_container(']');
    } else if (const Json::Object* members = value.object()) {
        text += '{';
        for (const Json::Member& member : *members) {
            begin_item(&member == members->data());
            text += string_literal(member.key) + (depth < 0 ? ":" : ": ");
            write(member.value, inner, text);
        }
        end_container('}');
    } else if (const std::string* string = value.string()) {
        text += string_literal(*string);
    } else if (const double* number = value.number()) {
        text += std::isfinite(*number) ? fmt::format("{}", *number) : "null";
    } else {
        text += value.kind();
    }
}

}  // namespace

Json parse_json(std::shared_ptr<const Source> source, Diagnostics& repeated_keys) {
    check_value_count(source);
    const std::string& text = source->text;
    TreeBuilder builder(std::move(source), repeated_keys);
    nlohmann::json::sax_parse(text, &builder, nlohmann::json::input_format_t::json, true, true);
    return builder.take_result();
}

Json parse_json(Source source) {
    Diagnostics tolerated;
    return parse_json(std::make_shared<const Source>(std::move(source)), tolerated);
}

Json parse_json(Source source, std::string_view key, const std::function<void(const Json&)>& take) {
    const auto shared = std::make_shared<const Source>(std::move(source));
    Diagnostics tolerated;
    TreeBuilder builder(shared, tolerated);
    builder.stream(key, take);
    nlohmann::json::sax_parse(shared->text, &builder, nlohmann::json::input_format_t::json, true, true);
    return builder.take_result();
}

std::string to_compact_json(const Json& value) {
    std::string text;
    write(value, -1, text);
    return text;
}

std::string to_pretty_json(const Json& value) {
    std::string text;
    write(value, 0, text);
    return text + '\n';
}

std::string valid_utf8(std::string_view text) {
    return nlohmann::json::parse(string_literal(std::string(text)));
}

}  // namespace tintype
