#include "regress/reports/results_folder.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"
#include "batch/outputs/output_targets.hpp"
#include "batch/run/console.hpp"
#include "image/mark.hpp"
#include "image/unmarked.hpp"
#include "regress/goldens/orphans.hpp"
#include "regress/reports/html_report.hpp"
#include "regress/reports/junit.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>

namespace tintype {
namespace {

constexpr std::array report_names{"junit.xml", "report.html", "results.json"};

bool is_report(const std::string& name) {
    return std::ranges::count(report_names, name) > 0;
}

// The names that the folder's last run may have written, going by its results.json. `hashes` gets those of the images
// that it offered, which may be another program's and have no mark.
std::set<std::string> names_in_results(const Path& folder, std::set<std::string>& hashes) {
    std::set<std::string> names(report_names.begin(), report_names.end());
    for (const TestResult& test : Results::read_if_any(folder).tests)
        for (const ImageResult& image : test.images) {
            for (const std::string& name : image.saved_files())
                if (name.starts_with("images/")) names.insert(name);
            hashes.insert(image.actual + image.actual_hash);
            if (image.thumbnail.starts_with("thumbnails/")) names.insert(image.thumbnail);
        }
    for (const Path& name : list_files(folder / "pixels", {".js"}))
        if (name.stem().string().find_first_not_of("0123456789abcdef") == std::string::npos)
            names.insert("pixels" / name);
    return names;
}

// CI servers leave hidden files out of their archives, so the list of a downloaded folder is made again from the marks.
void restore_list(const Path& folder) {
    if (file_exists(folder / list_name)) return;
    const auto read = [&](const std::string& name) {
        return file_exists(folder / name) ? read_file(folder / name, limits::results_bytes) : "";
    };
    const auto is_old_report = [](const std::string& bytes) { return is_unmarked_report(bytes) && !has_mark(bytes); };
    const bool is_old_run = is_old_report(read("results.json"));
    std::set<std::string> hashes;
    for (const std::string& name : names_in_results(folder, hashes)) {
        if (!is_within(resolved(folder / name), resolved(folder))) continue;
        const OutputFile file{folder / name, read(name)};
        if (is_intact(file.bytes) || hashes.contains(name + content_hash(file.bytes)) ||
            (is_report(name) ? is_old_report(file.bytes) : is_old_run))
            add_to_list_of(folder, file);
    }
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
    Console({}, 0).report(warning_at({folder}, "waiting for another run that uses this folder"));
    while (flock(opened.number(), lock) != 0 && errno == EINTR) {
    }
    return opened;
}

// In this order, so that a run that is killed leaves no file unlisted.
void list_and_write(const Path& folder, const OutputFile& file) {
    add_to_list_of(folder, file);
    write_output(file);
}

void write_all_reports(const Results& results, const Path& folder,
                       const std::function<void(const OutputFile&)>& write) {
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
    restore_list(folder_);
}

void ResultsFolder::withdraw_reports(const std::string& problem) {
    if (lock_.number() < 0) return;
    const std::set<std::string> reports = listed_files(folder_, is_report);
    const Results none{.problems = {problem}};
    write_all_reports(none, folder_, [&](const OutputFile& file) {
        if (reports.contains(resolved(file.path))) list_and_write(folder_, file);
    });
}

void ResultsFolder::clear(bool overwrite, const std::set<Path>& inputs) {
    std::error_code error;
    std::filesystem::create_directories(folder_, error);  // Writing the list reports a failure.
    lock();
    const std::set<std::string> last_run = listed_files(folder_, [](const std::string&) { return true; });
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
    unlist_results(folder_);
}

void ResultsFolder::write(const OutputFile& file) {
    guard_.check(file.path);
    list_and_write(folder_, file);
    written_.insert(file.path);
}

void ResultsFolder::write_reports(const Results& results) {
    write_all_reports(results, folder_, [&](const OutputFile& file) { write(file); });
}

void ResultsFolder::protect_reports(OutputGuard& guard) const {
    for (const char* name : report_names) guard.protect(folder_ / name);
    guard.protect(folder_ / list_name);
    for (const Path& file : guard.files())
        if (is_within(file, resolved(folder_)) && color_image_kind(file)) guard.protect(file);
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
