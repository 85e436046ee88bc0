#pragma once

#include "base/inputs.hpp"

namespace tintype {

// The `key = value` lines of a libretro preset, and of those that it names with #reference or #include.
class LibretroPreset {
public:
    LibretroPreset() = default;
    LibretroPreset(const Path& path, Inputs& files) { read(path, files, 0); }

    void set(const std::string& key, std::string value) { entries_[key] = {std::move(value)}; }

    bool has(const std::string& key) const { return entries_.contains(key); }
    std::string text(const std::string& key, const std::string& otherwise = {}) const;
    bool flag(const std::string& key, bool otherwise) const;

    // These two throw bad input at the key's line.
    double number(const std::string& key, double otherwise) const;
    Path file(const std::string& key) const;

    Failure error(const std::string& key, std::string message, std::string hint = {}) const;

private:
    struct Entry {
        std::string value{};
        FilePosition where{};
    };

    void read(const Path& path, Inputs& files, int depth);

    std::map<std::string, Entry> entries_;
    std::string name_;
    int files_read_ = 0;
};

}  // namespace tintype
