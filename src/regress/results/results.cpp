#include "regress/results/results.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "batch/run/console.hpp"
#include "image/mark.hpp"
#include "regress/coverage/lcov.hpp"
#include "regress/results/comparison_record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace tintype {
namespace {

constexpr int results_format = 1;

// A results folder may have been downloaded, so a path in it must not lead elsewhere.
std::string contained_path(const JsonView& value) {
    std::string text = value.string("");
    const Path path(text);
    if (path.is_absolute() || std::ranges::count(path, "..") > 0) value.fail("the path leads out of its folder");
    return text;
}

std::string read_platform(const JsonView& value) {
    if (value && !is_platform_name(value.string())) value.fail("this is no name of a platform");
    return value.string("");
}

UnmetPixel read_unmet_pixel(const JsonView& item) {
    return {read_pixels(item["x"], item["y"]), item["expected"].string(), item["actual"].string()};
}

}  // namespace

bool is_platform_name(std::string_view name) {
    const auto is_plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || std::string_view("-_.+").find(char(letter)) != std::string_view::npos;
    };
    return !name.empty() && name[0] != '.' && std::ranges::all_of(name, is_plain);
}

Json ImageResult::to_json() const {
    Json json = Json::Object{{"golden", golden},
                             {"golden_hash", golden_hash},
                             {"actual", actual},
                             {"actual_hash", actual_hash},
                             {"expected_view", expected_view},
                             {"actual_view", actual_view},
                             {"difference_view", difference_view},
                             {"comparison", comparison ? comparison_record(*comparison) : Json()}};
    if (!thumbnail.empty()) json.set("thumbnail", thumbnail);
    if (passing_tolerance) json.set("passing_tolerance", *passing_tolerance);
    if (!name.empty()) json.set("name", name);
    if (!compared.empty()) json.set("compared", compared);
    if (!alternative.empty()) json.set("alternative", alternative);
    if (is_in_place) json.set("in_place", true);
    Json::Array unmet;
    for (const auto& [pixel, wanted, found] : unmet_pixels)
        unmet.emplace_back(Json::Object{{"x", pixel.x}, {"y", pixel.y}, {"expected", wanted}, {"actual", found}});
    if (!unmet.empty()) json.set("unmet_pixels", std::move(unmet));
    return json;
}

ImageResult ImageResult::from_json(const JsonView& json) {
    return {.golden = contained_path(json["golden"]),
            .golden_hash = json["golden_hash"].string(),
            .actual = contained_path(json["actual"]),
            .actual_hash = json["actual_hash"].string(),
            .expected_view = contained_path(json["expected_view"]),
            .actual_view = contained_path(json["actual_view"]),
            .difference_view = contained_path(json["difference_view"]),
            .thumbnail = contained_path(json["thumbnail"]),
            .unmet_pixels = vector_of(json["unmet_pixels"].items(), read_unmet_pixel),
            .comparison = json["comparison"] ? std::optional(read_comparison(json["comparison"])) : std::nullopt,
            .passing_tolerance =
                json["passing_tolerance"] ? std::optional(json["passing_tolerance"].number()) : std::nullopt,
            .name = contained_path(json["name"]),
            .compared = json["compared"].string(""),
            .alternative = contained_path(json["alternative"]),
            .is_in_place = json["in_place"].boolean(false)};
}

std::vector<std::string> ImageResult::saved_files() const {
    std::vector<std::string> files{actual, expected_view, actual_view == actual ? "" : actual_view, difference_view};
    std::erase(files, "");
    return files;
}

Json TestDetails::to_json() const {
    Json json = Json::Object{};
    Json::Array shares, records;
    for (const auto& [name, part, material, share] : objects) {
        Json& object = shares.emplace_back(Json::Object{{"name", name}, {"share", share}});
        if (!part.empty()) object.set("part", part);
        if (!material.empty()) object.set("material", material);
    }
    std::ranges::transform(images, std::back_inserter(records), &ImageResult::to_json);
    if (!shares.empty()) json.set("objects", std::move(shares));
    if (!first_differing_pass.empty()) json.set("first_differing_pass", first_differing_pass);
    if (is_drawn) json.set("images", std::move(records));
    if (is_drawn) json.set("acceptable", acceptable);
    if (!success_key.empty()) json.set("pass_key", success_key);
    return json;
}

Json TestResult::to_json() const {
    Json record = JobResult::to_json(TestDetails::to_json());
    if (!platform.empty()) record.set("platform", platform);
    if (!other_members.empty())
        for (Json others = parse_json({.text = other_members}); const auto& [key, value] : *others.object())
            record.set(key, value);
    return record;
}

TestResult TestResult::from_json(const Json& record) {
    const JsonView json(record);
    TestResult test{JobResult::from_json(json),
                    {.is_drawn = json["images"] || json["acceptable"],
                     .first_differing_pass = json["first_differing_pass"].string(""),
                     .success_key = json["pass_key"].string("")}};
    test.platform = read_platform(json["platform"]);
    test.acceptable = json["acceptable"].boolean(false) && test.status == Status::different;
    for (const JsonView& image : json["images"].items()) test.images.push_back(ImageResult::from_json(image));
    for (const JsonView& object : json["objects"].items())
        test.objects.push_back({object["name"].string(), object["part"].string(""), object["material"].string(""),
                                object["share"].number()});
    Json::Object others;
    for (const Json known = test.to_json(); const Json::Member& member : *record.object())
        if (known.find(member.key) == nullptr) others.push_back(member);
    if (!others.empty()) test.other_members = to_compact_json(std::move(others));
    return test;
}

std::string Results::label_of(const TestResult& test) const {
    return has_several_platforms && !test.platform.empty() ? '@' + test.platform + '/' + test.name : test.name;
}

Status Results::status() const {
    Status worst = problems.empty() ? Status::done : Status::bad_input;
    for (const TestResult& test : tests) worst = std::max(worst, test.status);
    return worst;
}

std::map<Verdict, int> Results::verdict_counts() const {
    std::map<Verdict, int> counts;
    for (const TestResult& test : tests) ++counts[test.verdict];
    return counts;
}

std::string Results::summary() const {
    return counted(std::ssize(tests), "test") + (tests.empty() ? "" : ": ") + verdicts_text(verdict_counts());
}

std::string Results::run_id() const {
    std::set<std::string> offered;
    for (const TestResult& test : tests)
        for (const ImageResult& image : test.images)
            if (test.acceptable) offered.insert(test.name + '\0' + image.golden + '\0' + image.actual_hash);
    return content_hash(join({offered.begin(), offered.end()}, "\n")).substr(0, 12);
}

void Results::sort_failures_first() {
    std::ranges::sort(tests, {}, [](const TestResult& test) {
        return std::tuple<bool, bool, const std::string&, const std::string&>(
            test.status == Status::done, test.verdict == Verdict::passed || test.verdict == Verdict::unchanged,
            test.name, test.platform);
    });
}

std::string Results::to_text() const {
    Json summary = Json::Object{{"total", tests.size()}};
    for (const Verdict verdict : {Verdict::passed, Verdict::failed, Verdict::missing, Verdict::updated, Verdict::error})
        summary.set(name_of(verdict), 0);
    for (const auto& [verdict, count] : verdict_counts()) summary.set(name_of(verdict), count);
    Json json = Json::Object{{"format", results_format},
                             {"version", TINTYPE_VERSION},
                             {"shard", Json::Object{{"index", shard.index}, {"count", shard.count}}},
                             {"suite", suite},
                             {"golden_folder", golden_folder},
                             {"exit_status", int(status())},
                             {"summary", std::move(summary)},
                             {"problems", json_array(problems)},
                             {"orphans", json_array(orphans)}};
    if (!platform.empty()) json.set("platform", platform);
    if (is_of_compare) json.set("command", "compare");
    if (!against.empty()) json.set("against", against);
    if (!gone.empty()) json.set("gone", json_array(gone));
    if (coverage) json.set("coverage", coverage_to_json(*coverage));
    json.set("tests", Json::Array{});

    // The records go in one at a time, since a tree of them all would take gigabytes in a large run.
    std::string text = to_pretty_json(json);
    text.erase(text.rfind(']'));
    for (const TestResult& test : tests) {
        std::string record = '\n' + to_pretty_json(test.to_json());
        record.pop_back();
        text += replace_all(std::move(record), "\n", "\n    ") + (&test != &tests.back() ? "," : "\n  ");
    }
    return sealed(std::move(text) + "],\n  \"checksum\": \"" + blank_mark() + "\"\n}\n");
}

Results Results::read(const Path& folder) {
    const Path path = folder / "results.json";
    return parse({.name = path, .text = read_file(path, limits::results_bytes)});
}

Results Results::read_if_any(const Path& folder) {
    try {
        return read(folder);
    } catch (const Failure&) {
        return {};
    }
}

Results Results::parse(Source source) {
    std::vector<TestResult> tests;
    std::optional<Failure> bad_test;  // It waits, because the cause may be a newer format.
    const Json document = parse_json(std::move(source), "tests", [&](const Json& record) {
        try {
            if (!bad_test) tests.push_back(TestResult::from_json(record));
        } catch (const Failure& failure) {
            bad_test = failure;
        }
    });
    const JsonView json(document);
    if (json["format"].count() != results_format)
        json["format"].fail(fmt::format("this tintype reads results of format {}", results_format), "upgrade tintype");
    constexpr std::int64_t max_shards = 1'000'000;
    const std::int64_t index = json["shard"]["index"].count(), count = json["shard"]["count"].count();
    if (index < 1 || index > count || count > max_shards) json["shard"].fail("no such shard");

    Results results{.shard = {int(index), int(count)},
                    .suite = json["suite"].string(),
                    .golden_folder = json["golden_folder"].string(),
                    .orphans = strings_of(json["orphans"]),
                    .gone = strings_of(json["gone"]),
                    .problems = strings_of(json["problems"]),
                    .platform = read_platform(json["platform"]),
                    .against = json["against"].string(""),
                    .is_of_compare = json["command"].string("") == "compare"};
    if (json["coverage"]) add_coverage(results.coverage.emplace(), json["coverage"]);
    if (!json["tests"] || document.find("tests")->array() == nullptr) json["tests"].fail("missing: expected an array");
    if (bad_test) throw Failure(*bad_test);
    results.tests = std::move(tests);
    results.has_several_platforms = std::ranges::any_of(
        results.tests, [&](const TestResult& test) { return test.platform != results.tests[0].platform; });
    return results;
}

}  // namespace tintype
