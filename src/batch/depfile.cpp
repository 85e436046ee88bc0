#include "batch/depfile.hpp"

#include "base/text.hpp"

namespace tintype {
namespace {

std::string make_word(const Path& path) {
    const Path here = absolute_normal(".");
    const Path full = absolute_normal(path);
    std::string word;
    for (const char letter :
         (path.is_absolute() && is_within(full, here) ? full.lexically_relative(here) : path).string()) {
        if (letter == ' ' || letter == '#' || letter == ':') word += '\\';
        if (letter == '$') word += '$';
        word += letter == '\n'
                    ? '?'
                    : letter;  // No spelling of a newline is understood; this keeps it from starting a recipe.
    }
    return word;
}

}  // namespace

std::string dependency_rule(const std::vector<Path>& outputs, const std::vector<Path>& inputs) {
    std::vector<std::string> targets;
    targets.reserve(outputs.size());
    for (const Path& output : outputs) targets.push_back(make_word(output));
    std::string rule = join(targets, " ") + ':';
    for (const Path& input : inputs) rule += " \\\n  " + make_word(input);
    rule += '\n';
    // With an empty rule, Make goes on when a file has been deleted, and the output is drawn again.
    for (const Path& input : inputs) rule += make_word(input) + ":\n";
    return rule;
}

}  // namespace tintype
