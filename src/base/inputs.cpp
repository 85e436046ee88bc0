#include "base/inputs.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"

namespace tintype {

FileData FileData::of(std::string name, std::string bytes) {
    auto owner = std::make_shared<const std::string>(std::move(bytes));
    return {std::move(name), *owner, content_hash(*owner), owner};
}

FileData FileData::part(std::string part_name, std::string_view part_bytes) const {
    return {std::move(part_name), part_bytes, content_hash(part_bytes), owner};
}

Failure FileRef::with_location(const Failure& failure) const {
    Diagnostics diagnostics = failure.diagnostics();
    for (Diagnostic& diagnostic : diagnostics) {
        if (!origin.source || !origin.source->has_lines || diagnostic.where.line > 0) continue;
        if (!diagnostic.where.file.empty()) diagnostic.message = diagnostic.where.file + ": " + diagnostic.message;
        diagnostic.where = origin.of_value();
        if (diagnostic.pointer.empty()) diagnostic.pointer = pointer;
    }
    return {failure.status(), std::move(diagnostics)};
}

const FileData& Inputs::read(const Path& path) {
    const Path key = std::filesystem::absolute(path);
    auto content = contents_.find(key);
    if (content == contents_.end()) {
        std::string& hash = hashes_[key];
        content = contents_.emplace(key, FileData::of(path, read_file(path, limits::asset_bytes))).first;
        hash = content->second.hash;
    }
    add_to_history(key, content->second.hash);
    return content->second;
}

const FileData& Inputs::read(const FileRef& file) {
    return file.with_error_location([&]() -> const FileData& { return read(file.path); });
}

void Inputs::record(const Path& path, std::string hash) {
    hashes_[std::filesystem::absolute(path)] = std::move(hash);
}

void Inputs::note_missing(const Path& path) {
    record(path, "");
    add_to_history(std::filesystem::absolute(path), "");
}

void Inputs::add_to_history(const Path& file, const std::string& hash) {
    const std::size_t number = numbers_.try_emplace(file, numbers_.size()).first->second;
    history_ = content_hash(history_ + std::to_string(number) + '/' + file.filename().string() + '/' + hash);
}

}  // namespace tintype
