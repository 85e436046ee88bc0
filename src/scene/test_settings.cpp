#include "scene/test_settings.hpp"

#include "base/limits.hpp"
#include "base/slots.hpp"
#include "base/text.hpp"

namespace tintype {
namespace {

std::string fault_of(const GoldenPattern& pattern) {
    std::string rest = pattern.text;
    if (const std::size_t start = rest.find("{name%"); rest.find('}', start) != std::string::npos)
        rest.replace(start, rest.find('}', start) + 1 - start, "x");
    for (const char* placeholder : {"{folder}", "{subfolder}", "{name}", "{platform}"})
        rest = replace_all(rest, placeholder, "x");
    if (rest.find_first_of("{}") != std::string::npos)
        return in_quotes(pattern.text) + " has a placeholder other than {folder}, {subfolder}, {name} and {platform}";
    if (!Path(rest).has_extension() || rest.find('\0') != std::string::npos)
        return in_quotes(pattern.text) + R"( must name image files, as "{folder}/expected*.png" does)";
    return {};
}

}  // namespace

void Expectation::describe(Fields& f) {
    const auto lists = std::make_shared<int>(0);
    const auto numbers_slot = [&](Numbers of_kind, int most, Range range) {
        const auto store = [this, lists, of_kind](std::span<const double> values) {
            ++*lists;
            kind = of_kind;
            numbers.assign(values.begin(), values.end());
        };
        const bool is_integer = of_kind > Numbers::floats;
        return slot::either(
            {{form::Vector{1, most, range, is_integer, store}}, {form::Number{range, is_integer, [store](double value) {
                                                                                  store({&value, 1});
                                                                              }}}});
    };
    const form::Vector position{2, 2, {.min = 0, .max = limits::image_side}, true, [this](std::span<const double> xy) {
                                    pixel = glm::ivec2(xy[0], xy[1]);
                                }};
    constexpr Range any_float{.min = -3.5e38, .max = 3.5e38};
    f.keep_location(location);
    f.add("pixel", {position}, "The x and y of a pixel of the image, or of a texel of `target`, from the top left.");
    f.add("color", {form::Color{true, [this](glm::vec4 linear, glm::vec4) { color = linear; }}},
          "The colour that the image's pixel must have.");
    f.add("target", resource_name_slot(target), "A target, as it is after all passes.");
    f.add("value", numbers_slot(Numbers::value, 4, any_float), "The first channels that the target's texel must have.");
    f.add("layer", slot::integer(layer, {.min = 0, .max = limits::texture_layers}),
          "The target's layer, or its face from 0 to 5.");
    f.add("level", slot::integer(level, {.min = 0, .max = 14}), "The target's mip level.");
    f.add("buffer", resource_name_slot(buffer), "A buffer, as it is after all passes.");
    f.add("offset", slot::integer(offset, {.min = 0, .max = 0x1p31 - 1}),
          "Where the numbers start in the buffer, in bytes.");
    f.add("floats", numbers_slot(Numbers::floats, limits::json_values, any_float),
          "The 32-bit floats that the buffer must hold.");
    f.add("ints", numbers_slot(Numbers::ints, limits::json_values, {.min = -0x1p31, .max = 0x1p31 - 1}),
          "The 32-bit integers that it must hold.");
    f.add("uints", numbers_slot(Numbers::uints, limits::json_values, {.min = 0, .max = 0x1p32 - 1}),
          "The unsigned 32-bit integers that it must hold.");
    f.add("within", slot::number(within, not_negative),
          "The error allowed in each number. For `color` it is in 8-bit levels, and 2 by default. Otherwise the "
          "default is 0.000001, or 0 for integers.");
    f.forbid(
        "pixel",
        [this, lists] {
            const bool has_target = !target.name.empty(), has_buffer = !buffer.name.empty();
            if ((!has_target && (layer != 0 || level != 0)) || (!has_buffer && offset != 0) ||
                (has_target && has_buffer))
                return true;
            if (has_buffer) return *lists != 1 || kind == Numbers::value || pixel || color;
            return !pixel || (has_target ? *lists != 1 || kind != Numbers::value || color : *lists != 0 || !color);
        },
        R"(expected "pixel" and "color", or "target", "pixel" and "value", or "buffer" and one of "floats", "ints" and "uints")");
}

void TestSettings::describe(Fields& f) {
    const auto rectangle = [](glm::ivec4& item) { return slot::vector(item, {.min = 0, .max = 1e6}); };
    f.keep_location(location);
    f.add("tolerance", slot::number(tolerance, {.min = 0, .max = 1000}),
          "1 is the tolerant rule, 0 is exact, and 2 is twice as lenient. Without it, the rule is strict where the "
          "golden was made with the same driver, tintype and kind of CPU.");
    f.add("ignore", slot::list(ignore, rectangle), "Rectangles `[x, y, width, height]` that are not compared.");
    f.add("mask", slot::file(mask), "An image of the same size. The pixels where it is bright are not compared.");
    const Slot pattern{form::Text{[this](const std::string& text, const SourceLocation& where) {
        golden.push_back({replace_all(text, "\\", "/"), where});
    }}};
    f.add("golden", slot::one_or_list(pattern),
          "Where the goldens lie, in place of the golden folder: paths with wildcards, `{folder}`, `{subfolder}`, "
          "`{name}` and `{platform}`. Several matches are alternatives.");
    f.rule("golden", [this] {
        for (const GoldenPattern& each : golden)
            if (std::string fault = fault_of(each); !fault.empty()) return fault;
        return std::string();
    });
    const form::Text reason{[this](const std::string& text, const SourceLocation&) { known_failure = text; }};
    const form::Flag is_known{[this](bool known) { known_failure = known ? std::optional("") : std::nullopt; }};
    f.add("known_failure", slot::either({{reason}, {is_known}}, false),
          "Why the test is known to fail. It is then shown, and does not fail the run.");
    f.add("expect", slot::records("expectation", expect),
          "Known colours of pixels, and known numbers in targets and buffers. They are checked whatever the golden "
          "holds.");
    f.add("allow_blank", slot::flag(allow_blank),
          "Lets an image of one colour, or of the background alone, be a golden.");
    f.add("allow_nan_pixels", slot::flag(allow_nan_pixels),
          "Lets an image with NaN or infinite samples pass, for a shader that you cannot mend. A NaN is drawn as 0.");
    f.add("allow_nan_positions", slot::flag(allow_nan_positions),
          "Lets your shaders drop vertices by giving them a NaN or an infinite position.");
}

}  // namespace tintype
