#pragma once

#include "base/inputs.hpp"

struct zip;

namespace tintype {

// Reads the members of a ZIP file that is in memory. Failures name the file.
class ZipArchive {
public:
    explicit ZipArchive(FileData file);

    // The names of its files, with forward slashes.
    std::vector<std::string> names() const;

    // These ignore letter case and a leading slash.
    bool has(std::string_view name) const;
    std::string read(std::string_view name);

private:
    struct Member {
        std::string name;
        std::uint64_t index;
    };

    FileData file_;
    std::unique_ptr<zip, void (*)(zip*)> archive_;
    std::map<std::string, Member> members_;
    std::uint64_t unpacked_bytes_ = 0;
};

}  // namespace tintype
