#include "world/import/3mf/zip_archive.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"

#include <unzip.h>

namespace tintype {

ZipArchive::ZipArchive(const FileData& file) : name_(file.name), cursor_{file.bytes} {
    zlib_filefunc64_def memory{};
    memory.opaque = &cursor_;
    memory.zopen64_file = [](void* cursor, const void*, int) { return cursor; };
    memory.zread_file = [](void*, void* stream, void* into, uLong size) -> uLong {
        Cursor& cursor = *static_cast<Cursor*>(stream);
        const std::size_t count = cursor.bytes.copy(static_cast<char*>(into), size, cursor.position);
        cursor.position += count;
        return count;
    };
    memory.ztell64_file = [](void*, void* stream) -> ZPOS64_T { return static_cast<Cursor*>(stream)->position; };
    memory.zseek64_file = [](void*, void* stream, ZPOS64_T offset, int origin) -> long {
        Cursor& cursor = *static_cast<Cursor*>(stream);
        if (origin == ZLIB_FILEFUNC_SEEK_CUR) offset += cursor.position;
        if (origin == ZLIB_FILEFUNC_SEEK_END) offset += cursor.bytes.size();
        if (offset > cursor.bytes.size()) return -1;
        cursor.position = offset;
        return 0;
    };
    memory.zclose_file = memory.zerror_file = [](void*, void*) { return 0; };
    constexpr std::size_t end_record = 22;
    const std::size_t end = file.bytes.rfind("PK\5\6");
    if (end != std::string_view::npos && end + end_record <= file.bytes.size()) archive_ = unzOpen2_64("", &memory);
    if (archive_ == nullptr)
        throw bad_file(name_, file.bytes.starts_with("PK") ? "the file is cut short: its ZIP directory is missing"
                                                           : "not a ZIP archive, as a file of this kind must be");
}

ZipArchive::~ZipArchive() {
    unzClose(archive_);
}

std::string ZipArchive::read(std::string_view name) {
    constexpr int ignore_case = 2;
    const std::string member(name.substr(name.starts_with('/') ? 1 : 0));
    unz_file_info64 info{};
    if (unzLocateFile(archive_, member.c_str(), ignore_case) != UNZ_OK ||
        unzGetCurrentFileInfo64(archive_, &info, nullptr, 0, nullptr, 0, nullptr, 0) != UNZ_OK)
        throw bad_file(name_, "cannot find " + in_quotes(name) + " in the archive");
    if (info.uncompressed_size > limits::asset_bytes - unpacked_bytes_)
        throw bad_file(name_, "the archive unpacks to more than the limit of 2 GiB");
    unpacked_bytes_ += info.uncompressed_size;

    std::string bytes(info.uncompressed_size, '\0');
    const bool is_complete = unzOpenCurrentFile(archive_) == UNZ_OK &&
                             unzReadCurrentFile(archive_, bytes.data(), unsigned(bytes.size())) == std::ssize(bytes);
    if (unzCloseCurrentFile(archive_) != UNZ_OK || !is_complete)  // Closing compares the checksum.
        throw bad_file(name_, in_quotes(name) + " in the archive is damaged or encrypted");
    return bytes;
}

}  // namespace tintype
