#include "regress/reports/results_folder.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "batch/run/runner.hpp"
#include "regress/goldens/orphans.hpp"
#include "regress/reports/html_report.hpp"
#include "regress/reports/junit.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>

namespace tintype {
namespace {

// The manifest's entries are each a hash, a space, a path and a NUL.
constexpr const char* manifest_name = ".tintype-written";
constexpr std::array report_names{"junit.xml", "report.html", "results.json"};

bool is_report(const std::string& name) {
    return std::ranges::count(report_names, name) > 0;
}

std::string manifest_entry(const Path& name, std::string_view bytes) {
    return content_hash(bytes) + ' ' + name.string() + '\0';
}

// The resolved paths of the files that the last run wrote, except those that have been edited since.
std::set<std::string> files_of_last_run(const Path& folder, bool only_reports) {
    std::set<std::string> files;
    if (!file_exists(folder / manifest_name)) return files;
    const Path top = resolved(folder);
    for (const std::string& entry : split(read_file(folder / manifest_name, limits::results_bytes), '\0')) {
        const std::size_t space = entry.find(' ');
        if (space == std::string::npos || (only_reports && !is_report(entry.substr(space + 1)))) continue;
        const Path path = resolved(folder / entry.substr(space + 1));
        if (is_within(path, top) && file_exists(path) &&
            content_hash(read_file(path, limits::results_bytes)) == entry.substr(0, space))
            files.insert(path);
    }
    return files;
}

// CI servers leave hidden files such as the manifest out of their archives, so the files of a downloaded folder are
// found from its results.json.
std::set<Path> files_in_results(const Path& folder) {
    std::set<Path> files;
    const auto add_if_it_holds = [&](const char* name, std::string_view mark) {
        if (file_exists(folder / name) && read_file_start(folder / name, 1024).find(mark) != std::string::npos)
            files.insert(resolved(folder / name));
    };
    add_if_it_holds("junit.xml", R"(<testsuites name="tintype")");
    add_if_it_holds("report.html", "<title>tintype: ");
    try {
        for (const TestResult& test : Results::read(folder).tests)
            for (const ImageResult& image : test.images) {
                for (const std::string& name : image.saved_files())
                    if (name.starts_with("images/")) files.insert(resolved(folder / name));
                if (image.thumbnail.starts_with("thumbnails/")) files.insert(resolved(folder / image.thumbnail));
            }
        for (const Path& name : list_files(folder / "pixels", {".js"}))
            if (name.stem().string().find_first_not_of("0123456789abcdef") == std::string::npos)
                files.insert(resolved(folder / "pixels" / name));
        files.insert(resolved(folder / "results.json"));
    } catch (const Failure&) {
        // There is no results.json, or it is another program's.
    }
    return files;
}

void restore_manifest(const Path& folder) {
    if (file_exists(folder / manifest_name)) return;
    const Path top = resolved(folder);
    std::string manifest;
    for (const Path& file : files_in_results(folder))
        if (is_within(file, top) && file_exists(file))
            manifest += manifest_entry(file.lexically_relative(top), read_file(file, limits::results_bytes));
    if (!manifest.empty()) write_file_atomically(folder / manifest_name, manifest);
}

// The kernel drops the lock when its holder ends, however that happens.
FileDescriptor open_folder(const Path& folder) {
    return FileDescriptor(open(resolved(folder).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

bool is_busy(const FileDescriptor& folder, int lock) {
    return flock(folder.number(), lock | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

FileDescriptor wait_for_lock(const Path& folder, int lock) {
    FileDescriptor opened = open_folder(folder);
    if (!is_busy(opened, lock)) return opened;
    Console({}, 0).report(
        {.where = {folder}, .message = "waiting for another run that uses this folder", .severity = Severity::warning});
    while (flock(opened.number(), lock) != 0 && errno == EINTR) {
    }
    return opened;
}

FileDescriptor open_manifest(const Path& folder) {
    return FileDescriptor(open((folder / manifest_name).c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
}

void write_and_record(const FileDescriptor& manifest, const Path& folder, const OutputFile& file) {
    // If the disk is full, the write below reports it.
    write_all(manifest.number(), manifest_entry(file.path.lexically_relative(folder), file.bytes));
    write_output(file);
}

void write_all_reports(Results& results, const Path& folder, const std::function<void(const OutputFile&)>& write) {
    results.sort_failures_first();
    write({folder / "junit.xml", junit_report(results)});
    write_html_report(results, folder, write);
    write({folder / "results.json", results.to_text()});
}

}  // namespace

ResultsFolder::ResultsFolder(Path folder) : folder_(std::move(folder)) {
    lock();
}

void ResultsFolder::lock() {
    if (lock_.number() >= 0) return;
    lock_ = wait_for_lock(folder_, LOCK_EX);
    restore_manifest(folder_);
}

void ResultsFolder::withdraw_reports(const std::string& problem) {
    if (lock_.number() < 0) return;
    const std::set<std::string> reports = files_of_last_run(folder_, true);
    const FileDescriptor manifest = open_manifest(folder_);
    Results none{.problems = {problem}};
    write_all_reports(none, folder_, [&](const OutputFile& file) {
        if (reports.contains(resolved(file.path))) write_and_record(manifest, folder_, file);
    });
}

void ResultsFolder::clear(bool overwrite, const std::set<Path>& inputs) {
    std::error_code error;
    std::filesystem::create_directories(folder_, error);  // Writing the manifest reports a failure.
    lock();
    const std::set<std::string> last_run = files_of_last_run(folder_, false);
    guard_ = OutputGuard(
        {}, {.overwrite = overwrite, .is_own_file = [this](const Path& file) { return written_.contains(file); }});
    for (const Path& input : inputs) guard_.protect_input(input);
    for (const char* name : report_names)
        if (!last_run.contains(resolved(folder_ / name))) guard_.refuse_foreign(folder_ / name);

    const Path top = resolved(folder_);
    for (Path path : last_run) {
        if (inputs.contains(path)) continue;
        // Removes the file, then each parent folder that is left empty. remove() fails on a folder that is not.
        while (path != top && std::filesystem::remove(path, error)) path = path.parent_path();
    }
    write_file_atomically(folder_ / manifest_name, "");
    manifest_ = open_manifest(folder_);
}

void ResultsFolder::write(const OutputFile& file) {
    guard_.check(file.path);
    write_and_record(manifest_, folder_, file);
    written_.insert(file.path);
}

void ResultsFolder::write_reports(Results& results) {
    write_all_reports(results, folder_, [&](const OutputFile& file) { write(file); });
}

void ResultsFolder::protect_reports(OutputGuard& guard) const {
    for (const char* name : report_names) guard.protect(folder_ / name);
    guard.protect(folder_ / manifest_name);
}

void replace_reports(const Path& folder, const Failure& failure) {
    if (is_busy(open_folder(folder), LOCK_EX)) return;
    try {
        ResultsFolder(folder).withdraw_reports(failure.what());
    } catch (const Failure&) {
        // The original failure is the one to report.
    }
}

FileDescriptor lock_for_reading(const Path& folder) {
    return wait_for_lock(folder, LOCK_SH);
}

std::string saved_file_name(const Path& name) {
    const std::string& text = name.native();
    const auto is_hex = [&](std::size_t i) {
        return i < text.size() && std::isxdigit(static_cast<unsigned char>(text[i])) != 0;
    };
    std::string saved;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const unsigned char letter = text[i];
        const bool is_escaped = letter < ' ' ||
                                std::string_view(R"(":<>|*?\)").find(text[i]) != std::string_view::npos ||
                                (letter == '%' && is_hex(i + 1) && is_hex(i + 2));
        saved += is_escaped ? fmt::format("%{:02X}", letter) : std::string{text[i]};
    }
    return saved;
}

std::string read_saved_file(const Path& folder, const std::string& name) {
    if (!is_within(resolved(folder / name), resolved(folder)))
        throw bad_file(folder / name, "this link leads out of the results folder");
    return read_file(folder / name, limits::asset_bytes);
}

}  // namespace tintype
