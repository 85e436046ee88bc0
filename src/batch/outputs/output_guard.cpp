#include "batch/outputs/output_guard.hpp"

#include "batch/workers/signals.hpp"

#include <algorithm>

namespace tintype {
namespace {

Failure conflict_error(const NamedOutput& output) {
    return bad_file(output.path, "the file of " + output.option +
                                     " is also an input or an output of this run; nothing was overwritten");
}

constexpr const char* overwrite_hint = "write to another folder, or allow it with --overwrite";

}  // namespace

void write_output(const OutputFile& file) {
    if (file.path == "-") return write_standard_output(file.bytes);
    const SignalBlocker blocker;
    write_file_atomically(file.path, file.bytes);
    if (file.is_listed) add_to_list(file, "output");
}

OutputGuard::OutputGuard(const std::vector<NamedOutput>& outputs, ReplaceRules rules) : rules_(std::move(rules)) {
    for (const NamedOutput& output : outputs)
        if (!output.path.empty() && output.path != "-") claim(output);
}

void OutputGuard::claim(const NamedOutput& output) {
    if (folder_exists(output.path)) throw bad_file(output.path, output.option + " takes a file, not a folder");
    if (!outputs_.try_emplace(resolved(output.path), output).second) throw conflict_error(output);
    if (!file_exists(output.path) || is_written_by_tintype(output.path, output.option.substr(2))) return;
    if (!read_file_start(output.path, 1).empty() &&
        std::ranges::count(output.extensions, extension_of(output.path)) == 0)
        throw bad_file(output.path,
                       output.option + " would replace this file, which holds something else; nothing was overwritten",
                       "give " + output.option + " the name of a " + output.extensions.front() + " file");
    possible_inputs_.insert(resolved(output.path));
}

void OutputGuard::protect(const Path& file) {
    if (outputs_.empty()) return;
    if (Path real = resolved(file); outputs_.contains(real)) conflicts_.insert(std::move(real));
}

void OutputGuard::check() const {
    if (!conflicts_.empty()) throw conflict_error(outputs_.at(*conflicts_.begin()));
}

void OutputGuard::protect_input(const Path& input) {
    protect(input);
    inputs_.insert(resolved(input));
}

bool OutputGuard::needs_to_be_own(const Path& file) const {
    return file != "-" && !rules_.overwrite && name_is_taken(file) && !folder_exists(file) &&
           !rules_.is_asked_for(file);
}

void OutputGuard::refuse_foreign(const Path& file) const {
    if (needs_to_be_own(file) && !rules_.is_own_file(file))
        throw bad_file(file, "tintype did not write this file, or it has been edited since; nothing was overwritten",
                       overwrite_hint);
}

void OutputGuard::check(const Path& file) const {
    if (!outputs_.empty() || !inputs_.empty()) {
        const Path real = resolved(file);
        if (conflicts_.contains(real)) throw conflict_error(outputs_.at(real));
        if (outputs_.contains(real)) return;
        for (Path path = real; path.has_relative_path(); path = path.parent_path())
            if (inputs_.contains(path))
                throw bad_file(file, "this output would go over or among the inputs; nothing was overwritten",
                               "write to another folder, or move that input");
    }
    refuse_foreign(file);
    if (needs_to_be_own(file) && is_read_only(file))
        throw bad_file(file, "this file is read-only; nothing was overwritten", overwrite_hint);
}

void OutputGuard::write(const OutputFile& file) const {
    check(file.path);
    write_output(file);
}

}  // namespace tintype
