#include "batch/workers/serialization.hpp"

#include <cstring>

namespace tintype {
namespace {

struct Serializer {
    std::string bytes;

    template <class Plain>
    void raw(const Plain& value) {
        bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
    void text(const std::string& value) {
        raw(value.size());
        bytes += value;
    }
    void path(const Path& value) { text(value.string()); }
    void json(const Json& value) { text(to_compact_json(value)); }
    void length(const auto& list) { raw(list.size()); }
};

struct Deserializer {
    std::string_view bytes;

    std::string_view take(std::size_t count) {
        const std::string_view taken = bytes.substr(0, count);
        bytes = bytes.substr(count);
        return taken;
    }
    template <class Plain>
    void raw(Plain& value) {
        std::memcpy(&value, take(sizeof value).data(), sizeof value);
    }
    void text(std::string& value) { value = take(size()); }
    void path(Path& value) { value = take(size()); }
    void json(Json& value) { value = parse_json({.text = std::string(take(size()))}); }
    void length(auto& list) { list.resize(size()); }

    std::size_t size() {
        std::size_t value = 0;
        raw(value);
        return value;
    }
};

void serialize_fields(auto& archive, auto& outcome) {
    archive.raw(outcome.status);
    archive.raw(outcome.verdict);
    archive.json(outcome.details);
    archive.length(outcome.notes);
    for (auto& note : outcome.notes) archive.text(note);
    archive.length(outcome.diagnostics);
    for (auto& item : outcome.diagnostics) {
        for (auto* text : {&item.where.file, &item.pointer, &item.message, &item.hint, &item.excerpt})
            archive.text(*text);
        archive.raw(item.where.line);
        archive.raw(item.where.column);
        archive.raw(item.severity);
    }
    archive.length(outcome.inputs);
    for (auto& [path, hash] : outcome.inputs) {
        archive.path(path);
        archive.text(hash);
    }
    archive.text(outcome.frame);
    archive.text(outcome.thumbnail);
    archive.length(outcome.files);
    for (auto& file : outcome.files) {
        archive.path(file.path);
        archive.text(file.bytes);
        archive.raw(file.is_listed);
    }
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
