#include "cli/option_values.hpp"

#include "base/text.hpp"
#include "base/vectors.hpp"
#include "scene/format/document.hpp"

#include <charconv>
#include <cmath>

namespace tintype {
namespace {

Failure wrong_form(const std::string& option, const std::string& form, const std::string& text,
                   const std::string& example) {
    return bad_usage(option + " takes " + form + ", not " + in_quotes(text), "for example " + option + ' ' + example);
}

// Parses exactly `count` non-negative integers. Returns an empty list for anything else.
std::vector<int> whole_numbers(const std::string& text, char separator, std::size_t count) {
    std::vector<int> numbers;
    for (const std::string& part : split(replace_all(text, " ", ""), separator)) {
        const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), numbers.emplace_back());
        if (error != std::errc() || end != part.data() + part.size() || numbers.back() < 0) return {};
    }
    return numbers.size() == count ? numbers : std::vector<int>();
}

// Parses the text as JSON, or else takes it as a string. Text that starts with [, { or " must be valid JSON.
Json json_or_text(const std::string& text, const std::string& option) {
    double number = 0;  // On the command line, numbers such as .5 and 1. are accepted, unlike in JSON.
    if (const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
        error == std::errc() && end == text.data() + text.size() && std::isfinite(number))
        return text.find_first_of(".eE") != std::string::npos ? Json::with_decimal_point(number) : Json(number);
    try {
        return parse_json({.name = option, .text = text, .has_lines = false});
    } catch (const Failure&) {
        if (text.starts_with('[') || text.starts_with('{') || text.starts_with('"')) throw;
        return text;
    }
}

// A list may be written without its brackets, as in 1,0,0.
Json value_or_list(const std::string& text, const std::string& option) {
    if (text.find(',') == std::string::npos || text.starts_with('[') || text.starts_with('{'))
        return json_or_text(text, option);
    Json::Array items;
    for (const std::string& item : split(replace_all(text, " ", ""), ',')) items.push_back(json_or_text(item, option));
    return items;
}

// The indices into `known` of the words in some lists with commas, each once, in the order given.
std::vector<std::size_t> choose_words(const std::vector<std::string>& lists, const std::vector<std::string>& known,
                                      const std::string& option) {
    std::vector<std::size_t> chosen;
    for (const std::string& list : lists) {
        for (const std::string& word : split(list, ',')) {
            const std::size_t index = std::ranges::find(known, lowercase(replace_all(word, " ", ""))) - known.begin();
            if (index == known.size()) throw bad_usage(option + " has no " + in_quotes(word), suggest(word, known));
            if (std::ranges::count(chosen, index) == 0) chosen.push_back(index);
        }
    }
    return chosen;
}

glsl::Watch parse_watch(const std::string& text, const char* option) {
    // The file's name and the expression may both hold colons.
    for (std::size_t colon = text.find(':', 1); colon != std::string::npos; colon = text.find(':', colon + 1)) {
        const std::size_t end = std::min(text.find(':', colon + 1), text.size());
        const std::vector<int> line = whole_numbers(text.substr(colon + 1, end - colon - 1), ',', 1);
        if (!line.empty() && end + 1 < text.size() && printable(text) == text)
            return {text.substr(0, colon), line[0], text.substr(end + 1)};
    }
    throw wrong_form(option, "FILE:LINE:EXPRESSION", text, "light.frag:88:H");
}

// From `fewest` to `most` numbers with commas between them. The others are `otherwise`.
glm::ivec3 parse_id(const std::string& text, const char* option, const char* form, int fewest, int most,
                    int otherwise) {
    const int count = int(split(text, ',').size());
    const std::vector<int> numbers = whole_numbers(text, ',', std::clamp(count, fewest, most));
    if (numbers.empty()) throw bad_usage(std::string(option) + " takes " + form + ", not " + in_quotes(text));
    glm::ivec3 id(otherwise);
    std::ranges::copy(numbers, &id.x);
    return id;
}

}  // namespace

std::vector<Change> parse_changes(const SceneArguments& arguments) {
    std::vector<Change> changes;
    const auto add = [&](const char* option, std::string pointer, Json value) {
        changes.push_back({std::move(pointer), from_command_line(std::move(value), option)});
    };
    if (arguments.size) {
        const std::vector<int> size = whole_numbers(replace_all(lowercase(*arguments.size), "×", "x"), 'x', 2);
        if (size.empty()) throw wrong_form("--size", "WIDTHxHEIGHT", *arguments.size, "1920x1080");
        add("--size", "/image/width", size[0]);
        add("--size", "/image/height", size[1]);
    }
    if (arguments.samples) add("--samples", "/image/samples", json_or_text(*arguments.samples, "--samples"));
    if (arguments.trace) {
        // Setting a key and removing it again turns tracing on, and keeps the scene's own settings for it.
        add("--trace", "/trace/on", true);
        add("--trace", "/trace/on", {});
    }
    if (arguments.time) add("--time", "/time", json_or_text(*arguments.time, "--time"));
    if (arguments.fps) add("--fps", "/fps", json_or_text(*arguments.fps, "--fps"));
    if (arguments.up) add("--up", "/objects/model/up_axis", *arguments.up);
    if (arguments.ground) add("--ground", "/ground", true);
    if (arguments.margin) add("--margin", "/camera/margin", json_or_text(*arguments.margin, "--margin"));
    if (arguments.background) add("--background", "/background", value_or_list(*arguments.background, "--background"));
    if (arguments.environment) {
        add("--environment", "/environment/color", {});
        add("--environment", "/environment/file", *arguments.environment);
    }
    for (const std::string& effect : arguments.effects) add("--effect", "/effects/-", json_or_text(effect, "--effect"));
    for (const std::string& uniform : arguments.uniforms) {
        const std::size_t equals = uniform.find('=');
        if (equals == std::string::npos || equals == 0)
            throw wrong_form("--uniform", "NAME=VALUE", uniform, "progress=0.25");
        add("--uniform", child_pointer("/uniforms", uniform.substr(0, equals)),
            value_or_list(uniform.substr(equals + 1), "--uniform"));
    }
    for (const std::string& set : arguments.sets) {
        const std::size_t equals = set.find('=');
        if (equals == std::string::npos) throw wrong_form("--set", "POINTER=VALUE", set, "/camera/fov=30");
        add("--set", set.substr(0, equals), json_or_text(set.substr(equals + 1), "--set"));
    }
    return changes;
}

Sequence parse_sequence(const SceneArguments& arguments) {
    Sequence sequence{.count = arguments.turntable,
                      .turntable = arguments.turntable,
                      .advances_time = arguments.frames || arguments.fps};
    if (!arguments.frames) return sequence;
    constexpr int last_frame = 999'999;
    const std::vector<int> range = whole_numbers(*arguments.frames, ':', 2);
    if (range.empty() || range[0] > range[1] || range[1] > last_frame)
        throw wrong_form("--frames", "FIRST:LAST, in order, from 0 to " + std::to_string(last_frame), *arguments.frames,
                         "0:59");
    sequence.first = range[0];
    sequence.count = range[1] - range[0] + 1;
    return sequence;
}

AovKinds parse_aov_kinds(const std::vector<std::string>& lists) {
    const auto known = keys_of(aov_names());
    AovKinds kinds;
    for (const std::size_t index : choose_words(lists, known, "--aov")) kinds.push_back(aov_names()[index].second);
    return kinds;
}

std::vector<std::string> parse_views(const std::vector<std::string>& lists) {
    const std::vector<std::string> known(view_names.begin(), view_names.end());
    return vector_of(choose_words(lists, known, "--views"), [&](std::size_t index) { return known[index]; });
}

Shard parse_shard(const std::string& text) {
    const std::vector<int> numbers = whole_numbers(text, '/', 2);
    if (numbers.empty() || numbers[0] < 1 || numbers[0] > numbers[1])
        throw wrong_form("--shard", "I/N with I from 1 to N", text, "1/4");
    return {numbers[0], numbers[1]};
}

DebugOptions parse_debug_options(const DebugArguments& arguments) {
    DebugOptions options{
        .finds_non_finite = arguments.finds_non_finite, .output = arguments.output, .against = arguments.against};
    if (arguments.pixel) options.focus = {Focus::Kind::pixel, parse_id(*arguments.pixel, "--pixel", "X,Y", 2, 2, -1)};
    if (arguments.vertex)
        options.focus = {Focus::Kind::vertex, parse_id(*arguments.vertex, "--vertex", "a number", 1, 1, -1)};
    if (arguments.invocation)
        options.focus = {Focus::Kind::invocation, parse_id(*arguments.invocation, "--invocation", "X,Y,Z", 1, 3, 0)};
    options.focus.pass = arguments.pass;
    for (int i = 0; i < 3; ++i)
        if (const std::optional<std::string>& index = arguments.part.at(i))
            options.focus.part[i] =
                parse_id(*index, (std::string("--") + target_part_names.at(i)).c_str(), "a number", 1, 1, -1).x;
    for (const std::string& text : arguments.printed) options.printed.push_back(parse_watch(text, "--print"));
    if (arguments.shown) options.shown = parse_watch(*arguments.shown, "--show");

    if (options.focus.kind == Focus::Kind::everything && !options.shown && !options.finds_non_finite)
        throw bad_usage("say what to look at",
                        "give --pixel X,Y, --vertex N, --invocation X,Y,Z, --show FILE:LINE:EXPRESSION or --nan");
    const std::string extension = extension_of(options.output);
    if ((options.shown || !options.output.empty()) && extension != ".png" && extension != ".exr")
        throw bad_usage(options.shown ? "--show needs -o with a .png or .exr file" : "-o takes a .png or .exr file");
    return options;
}

Rect parse_rectangle(const std::string& text) {
    const std::vector<int> numbers = whole_numbers(text, ',', 4);
    if (numbers.empty()) throw wrong_form("--ignore", "X,Y,WIDTH,HEIGHT", text, "0,0,64,16");
    return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

}  // namespace tintype
