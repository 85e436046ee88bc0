#include "regress/compare_command.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "batch/outputs/ownership.hpp"
#include "batch/run/runner.hpp"
#include "compare/layers.hpp"
#include "image/png.hpp"
#include "regress/comparison_record.hpp"
#include "regress/goldens.hpp"

#include <fmt/core.h>

namespace tintype {
namespace {

void print_verdict(const CompareRequest& request, Json record, const std::string& line) {
    record.object()->insert(record.object()->begin(),
                            {{"expected", request.expected.string()}, {"actual", request.actual.string()}});
    write_standard_output((request.json ? to_compact_json(record) : printable(line)) + '\n');
}

// `label` names the pair within its folders, and is empty when two files are compared.
Status compare_files(CompareRequest request, const std::string& label) {
    const EncodedImage expected{request.expected, read_file(request.expected, limits::asset_bytes)};
    const EncodedImage actual{request.actual, read_file(request.actual, limits::asset_bytes)};
    request.options.content = content_of_file(request.expected);
    const DrawDifference draw = request.difference.empty() ? DrawDifference::never
                                : label.empty()            ? DrawDifference::always
                                                           : DrawDifference::on_failure;
    const FileComparison comparison = compare_encoded(expected, actual, request.options, draw);
    const bool same = comparison.comparison().same();
    if (comparison.difference.count() > 0) {
        // When comparing folders, tintype chose this name, so it replaces only a file that has its embedded note.
        if (!label.empty() && !request.overwrite && name_is_taken(request.difference)) {
            if (!is_written_by_tintype(request.difference)) throw foreign_file_error(request.difference);
            refuse_read_only(request.difference);
        }
        JobHandler::write_output({request.difference, encode_png(comparison.difference, "difference")});
    }
    if (request.json || label.empty() || !same)
        print_verdict(request, comparison_record(comparison),
                      (label.empty() ? "" : label + ": ") + summarize(comparison));
    return same ? Status::done : Status::different;
}

void refuse_to_write_among_inputs(const Path& difference, const CompareRequest& request) {
    for (const Path& input : {request.expected, request.actual})
        if (is_within(resolved(difference), resolved(input)))
            throw bad_file(difference, "the difference would go over or among the inputs; nothing was overwritten");
}

Status compare_folders(const CompareRequest& request) {
    const std::set<std::string> extensions{".png", ".jpg", ".jpeg", ".exr", ".hdr", ".webp", ".bmp", ".tga"};
    std::set<Path> names = list_files(request.expected, extensions);
    names.merge(list_files(request.actual, extensions));
    if (names.empty()) throw bad_usage("neither folder holds an image");

    Status worst = Status::done;
    int same = 0;
    for (const Path& name : names) {
        CompareRequest pair = request;
        pair.expected /= name;
        pair.actual /= name;
        if (!pair.difference.empty())
            pair.difference /= extension_of(name) == ".png" ? name.string() : name.string() + ".png";
        Status status = Status::different;
        try {
            if (!pair.difference.empty()) refuse_to_write_among_inputs(pair.difference, request);
            if (file_exists(pair.expected) && file_exists(pair.actual)) {
                status = compare_files(pair, name);
            } else {
                const bool is_new = file_exists(pair.actual);
                print_verdict(pair, Json::Object{{"same", false}, {"missing", is_new ? "expected" : "actual"}},
                              fmt::format("{}: missing from {}", name.string(),
                                          (is_new ? request.expected : request.actual).string()));
            }
        } catch (const Failure& failure) {
            status = failure.status();
            fmt::print(stderr, "{}\n", failure.what());
            if (request.json) print_verdict(pair, Json::Object{{"same", false}, {"error", failure.what()}}, "");
        }
        same += status == Status::done ? 1 : 0;
        worst = std::max(worst, status);
    }
    if (!request.json)
        write_standard_output(
            fmt::format("{}: {} same, {} not\n", counted(std::ssize(names), "image"), same, names.size() - same));
    return worst;
}

}  // namespace

Status run_compare(const CompareRequest& request) {
    const bool folders = folder_exists(request.expected) && folder_exists(request.actual);
    if (!folders && (folder_exists(request.expected) || folder_exists(request.actual)))
        throw bad_file(folder_exists(request.expected) ? request.actual : request.expected,
                       "there is no folder of this name", "compare takes two images, or two folders");
    if (!request.difference.empty()) {
        refuse_to_write_among_inputs(request.difference, request);
        if (!folders && extension_of(request.difference) != ".png")
            throw bad_usage("--diff takes the name of a .png file");
    }
    return folders ? compare_folders(request) : compare_files(request, "");
}

}  // namespace tintype
