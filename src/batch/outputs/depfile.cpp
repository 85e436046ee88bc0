#include "batch/outputs/depfile.hpp"

namespace tintype {
namespace {

// Make spells some characters differently on the two sides of a colon, and others not at all. Ninja would then take an
// input's empty rule for an unknown output, so those characters become a wildcard, which Ninja takes for a missing
// file.
std::string depfile_word(const Path& path, bool is_output, BuildTool tool) {
    const std::string_view unspellable = tool == BuildTool::ninja ? "\n\r" : "\n\r\t\\=;|%*?[";
    const Path here = absolute_normal(".");
    const Path full = absolute_normal(path);
    std::string word;
    for (const char letter :
         (path.is_absolute() && is_within(full, here) ? full.lexically_relative(here) : path).string()) {
        // A wildcard would find the output again, and Make would then take its % for a pattern.
        const bool is_escaped =
            letter == ' ' || letter == '#' || letter == ':' || (letter == '%' && is_output && tool != BuildTool::ninja);
        if (is_escaped || letter == '$') word += is_escaped ? '\\' : '$';
        word += !is_escaped && unspellable.find(letter) != std::string_view::npos ? "[!a-z]" : std::string{letter};
    }
    return word;
}

std::string rule_text(const Dependencies& rule, BuildTool tool) {
    std::string text;
    for (const Path& output : rule.outputs) text += (text.empty() ? "" : " ") + depfile_word(output, true, tool);
    text += ':';
    for (const Path& input : rule.inputs) text += " \\\n  " + depfile_word(input, false, tool);
    return text + '\n';
}

}  // namespace

std::string depfile_text(const std::vector<Dependencies>& jobs, BuildTool tool) {
    if (jobs.empty()) return {};
    std::set<Path> inputs;
    for (const Dependencies& job : jobs) inputs.insert(job.inputs.begin(), job.inputs.end());
    std::string text;
    if (tool == BuildTool::make)
        for (const Dependencies& job : jobs) text += rule_text(job, tool);
    else
        text = rule_text({{jobs[0].outputs[0]}, inputs}, tool);
    // An empty rule for each input lets Make continue when that file has been deleted, and render again.
    if (tool != BuildTool::ninja)
        for (const Path& input : inputs) text += depfile_word(input, false, tool) + ":\n";
    return text;
}

}  // namespace tintype
