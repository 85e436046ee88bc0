#pragma once

#include "base/fields.hpp"
#include "base/srgb.hpp"

namespace tintype {

// Fills slots from JSON. It continues after an error, so that all of a file's errors are reported together.
class Reader {
public:
    explicit Reader(Encoding encoding) : encoding_(encoding) {}

    void read(const Json& value, const Slot& slot, const std::string& pointer);

    static constexpr std::size_t max_errors = 100;

    Diagnostics errors;
    Diagnostics warnings;
    std::vector<FileRef> files;  // Every path that was read.
    std::vector<FileRef> folders;
    std::vector<std::string> fixed_pointers;  // Pointers to the values that cannot be animated.

private:
    struct Context {
        const Json& value;
        const Slot& slot;
        const std::string& pointer;
    };

    void read(const Context& context, const form::Flag& flag);
    void read(const Context& context, const form::Number& number);
    void read(const Context& context, const form::Vector& vector);
    void read(const Context& context, const form::Color& color);
    void read(const Context& context, const form::Text& text);
    void read(const Context& context, const form::File& file);
    void read(const Context& context, const form::Word& word);
    void read(const Context& context, const form::Nothing& nothing);
    static void read(const Context& context, const form::Anything& anything);
    void read(const Context& context, const form::Record& record);
    void read(const Context& context, const form::Typed& typed);
    void read(const Context& context, const form::List& list);
    void read(const Context& context, const form::Map& map);
    void read(const Context& context, const form::Either& either);

    // `typed` is null for a plain record.
    void read_fields(const Context& context, const Fields& fields, const form::Typed* typed);
    void warn_about_missing_keys(const Context& context, const Field& field, const Json& value);
    bool read_numbers(const Context& context, Range range, bool is_integer, std::vector<double>& numbers);
    void mismatch(const Context& context, std::string hint = {});
    void error(const Context& context, std::string message, std::string hint = {});
    void report(const std::function<Diagnostic()>& make);

    Encoding encoding_;
    std::size_t error_count_ = 0;
};

// The path in a JSON string, resolved relative to the file that holds the string.
FileRef file_named_by(const Json& text, std::string pointer);

}  // namespace tintype
