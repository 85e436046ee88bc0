#include "fuzz.hpp"
#include "regress/goldens/provenance.hpp"
#include "regress/reports/html_report.hpp"
#include "regress/reports/junit.hpp"

#include <algorithm>

// What arrives from other machines: results.json, and the note in a golden.
void tintype::parse(const std::string& bytes) {
    explain_change(Provenance::from_note(bytes), {});
    Results results = Results::parse({.name = "results.json", .text = bytes});
    for (const TestResult& test : results.tests)
        for (const ImageResult& image : test.images)
            for (const std::string& name : image.saved_files())
                require(is_within(absolute_normal(Path("results") / name), absolute_normal("results")));
    results.sort_failures_first();
    write_html_report(results, "results", [](const OutputFile&) {});
    require(std::ranges::none_of(junit_report(results), [](unsigned char c) { return c < ' ' && c != '\n'; }));
    require(Results::parse({.text = results.to_text()}).status() == results.status());
}
