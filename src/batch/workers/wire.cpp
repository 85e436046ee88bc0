#include "batch/workers/wire.hpp"

#include <cstring>

namespace tintype {
namespace {

struct Packer {
    std::string bytes;

    template <class Plain>
    void plain(const Plain& value) {
        bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
    void text(const std::string& value) {
        plain(value.size());
        bytes += value;
    }
    void path(const Path& value) { text(value.string()); }
    void json(const Json& value) { text(to_compact_json(value)); }
    void length(const auto& list) { plain(list.size()); }
};

struct Unpacker {
    std::string_view bytes;

    std::string_view take(std::size_t count) {
        const std::string_view taken = bytes.substr(0, count);
        bytes = bytes.substr(count);
        return taken;
    }
    template <class Plain>
    void plain(Plain& value) {
        std::memcpy(&value, take(sizeof value).data(), sizeof value);
    }
    void text(std::string& value) { value = take(size()); }
    void path(Path& value) { value = take(size()); }
    void json(Json& value) { value = parse_json({.text = std::string(take(size()))}); }
    void length(auto& list) { list.resize(size()); }

    std::size_t size() {
        std::size_t value = 0;
        plain(value);
        return value;
    }
};

void transfer(auto& wire, auto& outcome) {
    wire.plain(outcome.status);
    wire.text(outcome.verdict);
    wire.json(outcome.details);
    wire.length(outcome.notes);
    for (auto& note : outcome.notes) wire.text(note);
    wire.length(outcome.diagnostics);
    for (auto& item : outcome.diagnostics) {
        for (auto* text : {&item.where.file, &item.pointer, &item.message, &item.hint, &item.excerpt}) wire.text(*text);
        wire.plain(item.where.line);
        wire.plain(item.where.column);
        wire.plain(item.severity);
    }
    wire.length(outcome.inputs);
    for (auto& [path, hash] : outcome.inputs) {
        wire.path(path);
        wire.text(hash);
    }
    wire.length(outcome.files);
    for (auto& file : outcome.files) {
        wire.path(file.path);
        wire.text(file.bytes);
    }
}

}  // namespace

std::string pack_outcome(const Outcome& outcome) {
    Packer packer;
    transfer(packer, outcome);
    return std::move(packer.bytes);
}

Outcome unpack_outcome(std::string_view bytes) {
    Unpacker unpacker{bytes};
    Outcome outcome;
    transfer(unpacker, outcome);
    return outcome;
}

}  // namespace tintype
