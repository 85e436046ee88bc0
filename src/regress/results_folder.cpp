#include "regress/results_folder.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "batch/run/runner.hpp"
#include "regress/goldens.hpp"
#include "regress/html_report.hpp"
#include "regress/junit.hpp"

#include <fcntl.h>

namespace tintype {
namespace {

// The manifest's entries are each a hash, a space, a path and a NUL.
constexpr const char* manifest_name = ".tintype-written";
constexpr std::array report_names{"junit.xml", "report.html", "results.json"};

std::set<Path> files_in_manifest(const Path& folder) {
    std::set<Path> files;
    for (const std::string& entry : split(read_file(folder / manifest_name, limits::asset_bytes), '\0')) {
        const std::size_t space = entry.find(' ');
        if (space == std::string::npos) continue;
        const Path path = resolved(folder / entry.substr(space + 1));
        if (file_exists(path) && content_hash(read_file(path, limits::asset_bytes)) == entry.substr(0, space))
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

// The resolved paths of the files that the last run wrote, except those that have been edited since.
std::set<Path> files_of_last_run(const Path& folder) {
    std::set<Path> files = file_exists(folder / manifest_name) ? files_in_manifest(folder) : files_in_results(folder);
    std::erase_if(files,
                  [top = resolved(folder)](const Path& file) { return !is_within(file, top) || !file_exists(file); });
    return files;
}

FileDescriptor open_manifest(const Path& folder) {
    return FileDescriptor(open((folder / manifest_name).c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
}

void write_and_record(const FileDescriptor& manifest, const Path& folder, const OutputFile& file) {
    const std::string entry = content_hash(file.bytes) + ' ' + file.path.lexically_relative(folder).string() + '\0';
    write_all(manifest.number(), entry);  // If the disk is full, the write below reports it.
    JobHandler::write_output(file);
}

void write_all_reports(Results results, const Path& folder, const std::function<void(const OutputFile&)>& write) {
    results.sort_failures_first();
    write({folder / "junit.xml", junit_report(results)});
    write_html_report(results, folder, write);
    write({folder / "results.json", to_pretty_json(results.to_json())});
}

}  // namespace

ResultsFolder::ResultsFolder(Path folder, bool overwrite, std::set<Path> inputs)
    : folder_(std::move(folder)), overwrite_(overwrite), inputs_(std::move(inputs)) {
    const std::set<Path> last_run = files_of_last_run(folder_);
    for (const char* name : report_names)
        if (!overwrite_ && name_is_taken(folder_ / name) && !last_run.contains(resolved(folder_ / name)))
            throw foreign_file_error(folder_ / name);

    const Path top = resolved(folder_);
    for (Path path : last_run) {
        if (inputs_.contains(path)) continue;
        // Removes the file, then each parent folder that is left empty. remove() fails on a folder that is not.
        for (std::error_code error; path != top && std::filesystem::remove(path, error);) path = path.parent_path();
    }
    write_file_atomically(folder_ / manifest_name, "");
    manifest_ = open_manifest(folder_);
}

void ResultsFolder::write(const OutputFile& file) {
    if (name_is_taken(file.path) && !written_.contains(file.path)) {
        if (inputs_.contains(resolved(file.path)))
            throw bad_file(file.path, "this would be a result, but it is also an input; nothing was overwritten",
                           "move that input, or choose another folder with --out");
        if (!overwrite_) throw foreign_file_error(file.path);
    }
    write_and_record(manifest_, folder_, file);
    written_.insert(file.path);
}

void ResultsFolder::write_reports(Results results) {
    write_all_reports(std::move(results), folder_, [&](const OutputFile& file) { write(file); });
}

void replace_reports(const Path& folder, const Failure& failure) {
    try {
        const std::set<Path> last_run = files_of_last_run(folder);
        const FileDescriptor manifest = open_manifest(folder);
        write_all_reports({.problems = {failure.what()}}, folder, [&](const OutputFile& file) {
            if (last_run.contains(resolved(file.path))) write_and_record(manifest, folder, file);
        });
    } catch (const Failure&) {
        // The original failure is the one to report.
    }
}

std::string read_saved_file(const Path& folder, const std::string& name) {
    if (!is_within(resolved(folder / name), resolved(folder)))
        throw bad_file(folder / name, "this link leads out of the results folder");
    return read_file(folder / name, limits::asset_bytes);
}

}  // namespace tintype
