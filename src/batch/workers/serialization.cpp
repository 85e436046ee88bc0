#include "batch/workers/serialization.hpp"

#include <cstring>

namespace tintype {
namespace {

template <class Value>
concept NumberOrEnum = std::is_arithmetic_v<Value> || std::is_enum_v<Value>;

struct Serializer {
    std::string bytes;

    void field(NumberOrEnum auto value) { bytes.append(reinterpret_cast<const char*>(&value), sizeof value); }
    void field(const std::string& value) {
        length(value);
        bytes += value;
    }
    void field(const Path& value) { field(value.string()); }
    void field(const Json& value) { field(to_compact_json(value)); }
    void length(const auto& list) { field(list.size()); }
};

struct Deserializer {
    std::string_view bytes;

    std::string_view take(std::size_t count) {
        const std::string_view taken = bytes.substr(0, count);
        bytes = bytes.substr(count);
        return taken;
    }
    void field(NumberOrEnum auto& value) { std::memcpy(&value, take(sizeof value).data(), sizeof value); }
    void field(std::string& value) { value = take(size()); }
    void field(Path& value) { value = take(size()); }
    void field(Json& value) { value = parse_json({.text = std::string(take(size()))}); }
    void length(auto& list) { list.resize(size()); }

    std::size_t size() {
        std::size_t value = 0;
        field(value);
        return value;
    }
};

void serialize_fields(auto& archive, auto& outcome) {
    const auto fields = [&](auto&... values) { (archive.field(values), ...); };
    fields(outcome.status, outcome.verdict, outcome.details, outcome.frame, outcome.thumbnail);
    archive.length(outcome.notes);
    for (auto& note : outcome.notes) fields(note);
    archive.length(outcome.diagnostics);
    for (auto& [where, pointer, message, hint, severity, excerpt] : outcome.diagnostics)
        fields(where.file, where.line, where.column, pointer, message, hint, severity, excerpt);
    archive.length(outcome.inputs);
    for (auto& [path, hash] : outcome.inputs) fields(path, hash);
    archive.length(outcome.files);
    for (auto& [path, bytes, is_listed] : outcome.files) fields(path, bytes, is_listed);
}

}  // namespace

std::string serialize_outcome(const Outcome& outcome) {
    Serializer serializer;
    serialize_fields(serializer, outcome);
    return std::move(serializer.bytes);
}

Outcome deserialize_outcome(std::string_view bytes) {
    Deserializer deserializer{bytes};
    Outcome outcome;
    serialize_fields(deserializer, outcome);
    return outcome;
}

}  // namespace tintype
