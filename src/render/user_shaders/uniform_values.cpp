#include "render/user_shaders/uniform_values.hpp"

#include "base/text.hpp"
#include "scene/color_text.hpp"
#include "scene/common_names.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
namespace {

std::string type_text(const gl::Variable& uniform) {
    const int width = uniform.rows * uniform.columns;
    return counted(width, "number") + (uniform.is_array ? " for each element" : "");
}

// True for a bare shader, which has no scene file that a hint could refer to.
bool is_on_command_line(const SourceLocation& location) {
    return location.origin.source && !location.origin.source->has_lines;
}

class UniformValueReader {
public:
    UniformValueReader(const Setting& setting, const gl::Variable& uniform, const BuiltInUniforms& built_ins,
                       Encoding encoding)
        : setting_(setting), uniform_(uniform), built_ins_(built_ins), encoding_(encoding) {}

    std::vector<double> read() {
        add(setting_.value);
        if (!is_built_in_) check_written_numbers();
        return std::move(numbers_);
    }

private:
    void add(const Json& value) {
        if (const Json::Array* items = value.array()) {
            for (const Json& item : *items) add(item);
        } else if (value.number() != nullptr || value.boolean() != nullptr) {
            numbers_.push_back(value.number() != nullptr ? *value.number() : *value.boolean() ? 1 : 0);
        } else if (value.string() == nullptr || !add_named(*value.string())) {
            const bool is_name = value.string() != nullptr && value.string()->starts_with('@');
            setting_.location.fail(fmt::format("expected {}, not {}", type_text(uniform_), to_compact_json(value)),
                                   is_name ? suggest(*value.string(), BuiltInUniforms::names()) : "");
        }
    }

    bool add_named(const std::string& text) {
        std::optional<UniformValue> found =
            text.starts_with('@') ? built_ins_.find(text.substr(1), setting_.location) : std::nullopt;
        if (const std::optional<glm::vec4> color = parse_hex_color(text); color && uniform_.rows >= 3) {
            const glm::vec4 decoded = decode_color(*color, encoding_);
            found = UniformValue{{decoded.r, decoded.g, decoded.b, decoded.a}, 4};
        }
        if (!found) return false;
        if (found->numbers.empty() && text.starts_with("@material"))
            setting_.location.fail(text + " needs a pass that draws objects");
        if (found->numbers.empty() && !uniform_.is_array)
            setting_.location.fail("the scene has no such light", R"(add one to "lights")");
        if (text == "@joint_matrices" && std::ssize(found->numbers) > 16 * uniform_.count)
            setting_.location.fail(fmt::format("the model has {} joints, and the shader has room for {}",
                                               found->numbers.size() / 16, uniform_.count));
        // One number among others, as in ["@time", 0], is one component of a vector.
        const Json::Array* items = setting_.value.array();
        if (found->numbers.size() == 1 && !uniform_.is_array && items != nullptr && items->size() > 1) {
            numbers_.push_back(found->numbers[0]);
            return true;
        }
        if ((found->columns > 1) != (uniform_.columns > 1))
            setting_.location.fail(
                fmt::format("{} does not suit this uniform, which takes {}", text, type_text(uniform_)));
        is_built_in_ = is_built_in_ || text.starts_with('@');
        std::ranges::copy(found->shaped_like(uniform_), std::back_inserter(numbers_));
        return true;
    }

    void check_written_numbers() const {
        const std::size_t width = uniform_.rows * uniform_.columns;
        if (numbers_.empty() || numbers_.size() % width != 0 || (!uniform_.is_array && numbers_.size() != width))
            setting_.location.fail(fmt::format("expected {}, not {}", type_text(uniform_), numbers_.size()));
        const bool is_whole = uniform_.kind == gl::Variable::Kind::ints || uniform_.kind == gl::Variable::Kind::uints;
        const double least = uniform_.kind == gl::Variable::Kind::uints ? 0 : -0x1p31;
        if (is_whole && std::ranges::any_of(numbers_, [&](double number) {
                return number != std::floor(number) || number < least || number >= least + 0x1p32;
            }))
            setting_.location.fail("this uniform takes whole numbers within its type's range");
    }

    const Setting& setting_;
    const gl::Variable& uniform_;
    const BuiltInUniforms& built_ins_;
    Encoding encoding_;
    std::vector<double> numbers_;
    bool is_built_in_ = false;
};

}  // namespace

std::vector<double> uniform_numbers(const Setting& setting, const gl::Variable& uniform,
                                    const BuiltInUniforms& built_ins, Encoding encoding) {
    return UniformValueReader(setting, uniform, built_ins, encoding).read();
}

std::string feeding_hint(const gl::Variable& uniform, const std::string& name, const SourceLocation& location) {
    const auto how = [&](const std::string& value) {
        return is_on_command_line(location) ? "add --uniform " + shell_word(name + '=' + replace_all(value, "\"", ""))
                                            : how_to_set(location, "uniforms", name, value);
    };
    if (const std::string source = likely_uniform_source(name, uniform.rows, uniform.columns); !source.empty())
        return how(in_quotes(source)) +
               (source == "@light_position" || source == "@light_direction"
                    ? ", or in eye space " + in_quotes(replace_all(source, "light_", "light_eye_"))
                    : "");
    return fmt::format(R"({} with {}, or with a name such as "{}")", how("..."), type_text(uniform),
                       uniform.columns > 1 ? "@model_view_projection" : "@time");
}

std::string how_to_set(const SourceLocation& location, std::string_view section, const std::string& key,
                       std::string_view value) {
    if (is_on_command_line(location))
        return "add --set " + shell_word(fmt::format("{}/{}/{}={}", location.pointer, section, key, value));
    return fmt::format(R"(add "{}": {{"{}": {}}})", section, key, value);
}

}  // namespace tintype
