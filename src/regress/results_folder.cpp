#include "regress/results_folder.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "batch/runner.hpp"
#include "regress/html_report.hpp"
#include "regress/junit.hpp"

#include <fcntl.h>

namespace tintype {
namespace {

// Entries of a hash, a space and a path, each ending with a NUL.
constexpr const char* ledger_name = ".tintype-written";

}  // namespace

ResultsFolder::ResultsFolder(Path folder) : folder_(std::move(folder)) {
    delete_last_run();
    write_file_atomically(folder_ / ledger_name, "");
    ledger_ = Descriptor(open((folder_ / ledger_name).c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
}

void ResultsFolder::delete_last_run() {
    if (!file_exists(folder_ / ledger_name)) return;
    const Path top = resolved(folder_);
    for (const std::string& entry : split(read_file(folder_ / ledger_name, limits::asset_bytes), '\0')) {
        const std::size_t space = entry.find(' ');
        if (space == std::string::npos) continue;
        Path path = resolved(folder_ / entry.substr(space + 1));
        if (!is_within(path, top) || !file_exists(path) ||
            content_hash(read_file(path, limits::asset_bytes)) != entry.substr(0, space))
            continue;
        // Then the folders that this has emptied; remove() leaves any other.
        for (std::error_code error; path != top && std::filesystem::remove(path, error);) path = path.parent_path();
    }
}

void ResultsFolder::write(const OutputFile& file) {
    const std::string entry = content_hash(file.bytes) + ' ' + file.path.lexically_relative(folder_).string() + '\0';
    write_all(ledger_.number(), entry);  // If the disk is full, the next line says so.
    JobHandler::write_output(file);
}

void ResultsFolder::write_reports(Results results) {
    results.sort_failures_first();
    write({folder_ / "junit.xml", junit_report(results)});
    write_html_report(results, folder_, [&](const OutputFile& file) { write(file); });
    write({folder_ / "results.json", to_pretty_json(results.to_json())});
}

std::string read_saved_file(const Path& folder, const std::string& name) {
    if (!is_within(resolved(folder / name), resolved(folder)))
        throw bad_file(folder / name, "this link leads out of the results folder");
    return read_file(folder / name, limits::asset_bytes);
}

}  // namespace tintype
