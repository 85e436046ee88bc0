#include "batch/outputs/depfile.hpp"

#include "batch/outputs/output_targets.hpp"

#include <unistd.h>

#include <fstream>
#include <set>
#include <sstream>

namespace tintype {
namespace {

enum class Role { target, prerequisite };

// GNU Make looks for =, ; and tabs before it expands functions, so wrapping them in $(if) escapes them.
std::string escaped_for_make(char letter, Role role) {
    switch (letter) {
    case '=': return "$(if ,,=)";
    case ';':
    case '\t': return std::string("$(if ,,\\") + letter + ')';
    case '|': return role == Role::prerequisite ? "\\|" : "|";
    case '%': return role == Role::target ? "\\%" : "%";
    case '*':
    case '?':
    case '[': return {'\\', letter};
    default: return {letter};
    }
}

// Ninja cannot escape ;, | or a tab. It ends the name there, finds no such file, and so always renders again.
std::string depfile_word(const Path& path, Role role, BuildTool tool) {
    const Path here = absolute_normal(".");
    const Path full = absolute_normal(path);
    std::string word;
    for (const char letter :
         (path.is_absolute() && is_within(full, here) ? full.lexically_relative(here) : path).string()) {
        if (letter == ' ' || letter == '#' || letter == ':') word += '\\';
        if (letter == '$') word += '$';
        if (letter == '\n' || letter == '\r')
            word += '?';  // Neither tool can escape a line break. Make treats ? as a wildcard.
        else
            word += tool == BuildTool::make ? escaped_for_make(letter, role) : std::string{letter};
    }
    return word;
}

std::string rule_text(const Dependencies& rule, BuildTool tool) {
    std::string text;
    for (const Path& output : rule.outputs)
        text += (text.empty() ? "" : " ") + depfile_word(output, Role::target, tool);
    text += ':';
    for (const Path& input : rule.inputs) text += " \\\n  " + depfile_word(input, Role::prerequisite, tool);
    return text + '\n';
}

// As rule_text() writes it: the targets on a line of their own, which ends with an image or a camera file.
bool starts_as_depfile(std::string_view text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    const std::string_view targets = line.substr(0, line.rfind(':'));
    return (line.ends_with(": \\") || line.ends_with(':')) &&
           (color_image_kind(targets) || targets.ends_with(".camera.json"));
}

}  // namespace

NamedOutput depfile_output(const Path& file) {
    return {"--depfile", file, {".d", ".dep", ".deps"}, starts_as_depfile};
}

BuildTool calling_build_tool() {
    for (int pid = getppid(); pid > 0;) {
        std::string line;  // "PID (NAME) STATE PARENT ..."
        if (!std::getline(std::ifstream("/proc/" + std::to_string(pid) + "/stat"), line)) break;
        const std::size_t open = line.find('('), close = line.rfind(')');
        const std::string name = line.substr(open + 1, close - open - 1);
        if (name.starts_with("ninja") || name == "samu") return BuildTool::ninja;
        if (name == "make" || name == "gmake") return BuildTool::make;
        char state = 0;
        if (!(std::istringstream(line.substr(close + 1)) >> state >> pid)) break;
    }
    return file_exists("build.ninja") ? BuildTool::ninja : BuildTool::make;
}

std::string depfile_text(const std::vector<Dependencies>& jobs, BuildTool tool) {
    if (jobs.empty()) return {};
    std::set<Path> inputs;
    for (const Dependencies& job : jobs) inputs.insert(job.inputs.begin(), job.inputs.end());
    // To Ninja, the whole command is one build step, identified by its first output.
    if (tool == BuildTool::ninja) return rule_text({{jobs[0].outputs[0]}, inputs}, tool);

    std::string text;
    for (const Dependencies& job : jobs) text += rule_text(job, tool);
    // An empty rule for each input lets Make continue when that file has been deleted, and render again.
    for (const Path& input : inputs) text += rule_text({{input}, {}}, tool);
    return text;
}

}  // namespace tintype
