#include "regress/reports/junit.hpp"

#include "base/text.hpp"
#include "image/mark.hpp"
#include "regress/reports/markup.hpp"

#include <fmt/core.h>

namespace tintype {
namespace {

std::string test_case(const std::string& name, double seconds, Status status, const std::vector<std::string>& lines,
                      const std::string& skipped_because = {}) {
    const std::string opening =
        fmt::format(R"(    <testcase classname="tintype" name="{}" time="{:.3f}")", escape_markup(name), seconds);
    if (!skipped_because.empty())
        return fmt::format("{}>\n      <skipped message=\"{}\"/>\n    </testcase>\n", opening,
                           escape_markup(skipped_because));
    if (status == Status::done) return opening + "/>\n";
    return fmt::format("{0}>\n      <{1} message=\"{2}\">{3}</{1}>\n    </testcase>\n", opening,
                       status == Status::different ? "failure" : "error",
                       escape_markup(lines.empty() ? "" : split(lines[0], '\n')[0]), escape_markup(join(lines, "\n")));
}

}  // namespace

std::string junit_report(const Results& results) {
    std::string cases;
    std::size_t failures = 0, skipped = 0;
    std::size_t errors = results.problems.size();
    double seconds = 0;
    for (const std::string& problem : results.problems) cases += test_case(problem, 0, Status::bad_input, {problem});
    for (const TestResult& test : results.tests) {
        const std::string skipped_because = test.verdict == Verdict::unchanged       ? "unchanged"
                                            : test.verdict == Verdict::known_failure ? join(test.notes, "\n")
                                                                                     : "";
        cases += test_case(results.label_of(test), test.seconds, test.status, test.lines(), skipped_because);
        skipped += skipped_because.empty() ? 0 : 1;
        failures += test.status == Status::different ? 1 : 0;
        errors += test.status > Status::different ? 1 : 0;
        seconds += test.seconds;
    }
    const std::string totals = fmt::format(R"(name="tintype" tests="{}" failures="{}" errors="{}" time="{:.3f}")",
                                           results.tests.size() + results.problems.size(), failures, errors, seconds);
    return sealed(fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0} "
                              "skipped=\"{2}\">\n{1}  </testsuite>\n</testsuites>\n<!-- {3} -->\n",
                              totals, cases, skipped, blank_mark()));
}

}  // namespace tintype
