#include "world/import/common/zip_archive.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"

#include <zip.h>

#include <array>

namespace tintype {
namespace {

std::string member_key(std::string_view name) {
    return lowercase(name.substr(name.starts_with('/') ? 1 : 0));
}

}  // namespace

ZipArchive::ZipArchive(FileData file) : file_(std::move(file)), archive_(nullptr, zip_discard) {
    zip_source_t* source = zip_source_buffer_create(file_.bytes.data(), file_.bytes.size(), 0, nullptr);
    if (source == nullptr) throw std::bad_alloc();
    archive_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
    if (!archive_) {
        zip_source_free(source);
        throw bad_file(file_.name, file_.bytes.starts_with("PK")
                                       ? "the file is cut short or damaged: its ZIP directory cannot be read"
                                       : "not a ZIP archive, as a file of this kind must be");
    }
    for (std::uint64_t i = 0; std::int64_t(i) < zip_get_num_entries(archive_.get(), 0); ++i) {
        const char* written = zip_get_name(archive_.get(), i, 0);
        const std::string name = replace_all(written != nullptr ? written : "/", "\\", "/");
        if (!name.ends_with('/')) members_.try_emplace(member_key(name), Member{name, i});
    }
}

std::vector<std::string> ZipArchive::names() const {
    return vector_of(members_, [](const auto& entry) { return entry.second.name; });
}

bool ZipArchive::has(std::string_view name) const {
    return members_.contains(member_key(name));
}

std::string ZipArchive::read(std::string_view name) {
    zip_stat_t info{};
    if (!has(name) || zip_stat_index(archive_.get(), members_.at(member_key(name)).index, 0, &info) != 0)
        throw bad_file(file_.name, "cannot find " + in_quotes(name) + " in the archive");
    if (info.size > limits::asset_bytes - unpacked_bytes_)
        throw bad_file(file_.name, "the archive unpacks to more than the limit of 2 GiB");
    unpacked_bytes_ += info.size;

    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> member(zip_fopen_index(archive_.get(), info.index, 0),
                                                                    zip_fclose);
    if (!member)
        throw bad_file(file_.name, "cannot read " + in_quotes(name) +
                                       " in the archive: " + lowercase(zip_strerror(archive_.get())));
    // It grows with what is really there. Reading up to the end compares the checksum.
    std::string bytes;
    std::array<char, 1 << 16> block{};
    zip_int64_t count = 0;
    while (bytes.size() <= info.size && (count = zip_fread(member.get(), block.data(), block.size())) > 0)
        bytes.append(block.data(), count);
    if (count < 0 || bytes.size() != info.size)
        throw bad_file(file_.name, in_quotes(name) + " in the archive is damaged");
    return bytes;
}

}  // namespace tintype
