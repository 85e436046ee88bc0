#pragma once

#include "base/inputs.hpp"

namespace tintype {

// Reads the members of a ZIP file that is in memory. Failures name the file.
class ZipArchive {
public:
    explicit ZipArchive(const FileData& file);
    ZipArchive(const ZipArchive&) = delete;
    ZipArchive& operator=(const ZipArchive&) = delete;
    ~ZipArchive();

    // Ignores letter case and a leading slash.
    std::string read(std::string_view name);

private:
    struct Cursor {
        std::string_view bytes;
        std::size_t position = 0;
    };

    std::string name_;
    Cursor cursor_;
    void* archive_ = nullptr;
    std::uint64_t unpacked_bytes_ = 0;
};

}  // namespace tintype
