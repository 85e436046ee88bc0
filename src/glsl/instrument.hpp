#pragma once

#include "glsl/probe_editor.hpp"
#include "glsl/probe_library.hpp"

// Adds calls to a user's shader that report what it computes, and change none of it.
namespace tintype::glsl {

// An expression to report after a line.
struct Watch {
    std::string file{};  // A path, or the end of one.
    int line = 0;
    std::string expression{};

    // What instrumenting has found out so far.
    std::set<Stage> stages{};  // Those that have taken it.
    std::set<std::string> files{};
    std::optional<Diagnostic> refusal{};
    std::string scope{};  // A hint that lists the names which are in scope.

    bool names(const std::string& path) const;
};

struct ProbePlan {
    ProbeMode mode = ProbeMode::trace;
    std::vector<Watch> watches{};    // For `print` and `show`.
    std::vector<Site> operations{};  // For `explain` and `replace_non_finite`.
};

// Expands the macros of an expression as they stand at a line of the text.
using MacroExpander = std::function<std::string(int line, const std::string& expression)>;

struct ShaderToProbe {
    const Text& text;  // Preprocessed, without its #version line.
    ProbeDialect dialect;
    std::string_view entry_point;
    MacroExpander expand;
};

// Appends the new sites to `sites`, and returns nothing if there are none. Throws bad input.
std::optional<Text> instrument(const ShaderToProbe& shader, ProbePlan& plan, std::vector<Site>& sites);

// What coverage would count in a text that is never compiled. Throws bad input if it cannot be parsed.
std::vector<Site> coverage_sites(const Text& text);

// The steps of instrument(), a file for each.
void add_trace_probes(ProbeEditor& editor, const Function& entry_point);
void add_watch_probes(ProbeEditor& editor, Watch& watch, const ShaderToProbe& shader);
void add_non_finite_probes(ProbeEditor& editor, const Function& entry_point, const ProbePlan& plan);

}  // namespace tintype::glsl
