#include "glsl/zeroing.hpp"

#include "glsl/defined_results.hpp"
#include "glsl/integer_expression.hpp"
#include "glsl/scan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace tintype::glsl {
namespace {

bool is_precision(std::string_view word) {
    return word == "highp" || word == "mediump" || word == "lowp" || word == "precise";
}

class Zeroing {
public:
    Zeroing(std::string_view text, std::string_view entry_point)
        : text_(text), tokens_(text), entry_point_(entry_point) {}

    std::string zero_variables() {
        std::size_t body_end = 0;
        for (std::size_t i = 0; i < tokens_.size(); ++i) {
            const bool is_global = i >= body_end;
            if (tokens_[i] == "struct") {
                const std::size_t close = read_struct(i);
                if (close > i && starts_statement(i)) zero(variables_at(tokens_[i + 1], close + 1), is_global, false);
                i = close;
            } else if (tokens_[i] == "{" && is_global && tokens_[i - 1] != ")") {
                i = tokens_.after(i) - 1;  // A block, whose members cannot be given values.
            } else if (tokens_[i] == "(" && is_global && tokens_[tokens_.after(i)] == "{") {
                const std::size_t body = tokens_.after(i);
                zero_out_parameters(i, body);
                body_end = tokens_.after(body);
                i = body;
            } else if (is_type(i)) {
                read_declaration(i, is_global);
            }
        }
        return finished("tintype_zero_globals");
    }

    std::string zero_outputs(Stage stage) {
        bool has_shared = false;
        // A shader may write its own outputs or these, but not both.
        const bool has_old_outputs = has_word(text_, "gl_FragColor") || has_word(text_, "gl_FragData");
        for (std::size_t i = 0; i < tokens_.size(); i = tokens_.after(i)) {
            const std::string_view word = tokens_[i];
            if (word == "struct") read_struct(i);
            if (is_type(i) && tokens_[before_precision(i)] == "const") read_declaration(i, true);
            if (word == "shared" && stage == Stage::compute) {
                for (const Declared& variable : variables_after_qualifier(i)) zero_shared(variable);
                has_shared = true;
            } else if (word == "out" || (word == "varying" && stage == Stage::vertex)) {
                // A fragment shader's output that is never named goes to no target.
                for (const Declared& output : variables_after_qualifier(i))
                    if (stage != Stage::fragment || (!has_old_outputs && count_word(text_, output.name) > 1))
                        globals_ += assignments(output.name, output);
            }
        }
        if (has_shared) globals_ += "memoryBarrierShared(); barrier();";
        zero_built_in_outputs(stage);
        return finished("tintype_zero_outputs");
    }

private:
    struct Size {
        std::string text;
        std::optional<std::int64_t> value;
    };

    struct Declared {
        std::string name;
        std::string type;
        std::vector<Size> sizes;  // For an array, the outermost first.
        std::size_t end;          // The token after its sizes.
    };

    bool is_type(std::size_t i) const { return is_basic_type(tokens_[i]) || structs_.contains(tokens_[i]); }

    std::optional<std::int64_t> value_of(std::size_t first, std::size_t last) const {
        return evaluate_integer(tokens_.range(first, last), [&](std::string_view name) {
            const auto found = constants_.find(name);
            return found == constants_.end() ? std::nullopt : found->second;
        });
    }

    std::size_t read_sizes(std::size_t i, std::vector<Size>& sizes) const {
        for (; tokens_[i] == "["; i = tokens_.after(i))
            sizes.push_back({tokens_.joined(i + 1, tokens_.after(i) - 1), value_of(i + 1, tokens_.after(i) - 1)});
        return i;
    }

    // The variables of a declaration. `i` is just after its type's name.
    std::vector<Declared> variables_at(std::string_view type, std::size_t i, bool is_parameter = false) const {
        std::vector<Size> type_sizes;
        std::vector<Declared> variables;
        for (i = read_sizes(i, type_sizes); tokens_.is_word(i); ++i) {
            Declared& variable = variables.emplace_back(Declared{std::string(tokens_[i]), std::string(type), {}, 0});
            variable.end = read_sizes(i + 1, variable.sizes);
            variable.sizes.insert(variable.sizes.end(), type_sizes.begin(), type_sizes.end());
            i = tokens_.item_end(variable.end);
            if (tokens_[i] != "," || is_parameter) break;
        }
        return variables;
    }

    // The members of the struct or block whose opening brace this is.
    std::vector<Declared> members_at(std::size_t open) const {
        std::vector<Declared> members;
        for (std::size_t i = open + 1; i + 1 < tokens_.after(open); i = tokens_.after(i))
            if (is_type(i))
                for (Declared& member : variables_at(tokens_[i], i + 1)) members.push_back(std::move(member));
        return members;
    }

    // Returns its closing brace.
    std::size_t read_struct(std::size_t keyword) {
        const std::size_t open = keyword + (tokens_[keyword + 1] == "{" ? 1 : 2);
        if (tokens_[open] != "{") return keyword;
        structs_[tokens_[keyword + 1]] = members_at(open);
        return tokens_.after(open) - 1;
    }

    // What the global declaration with this qualifier declares. A block without a name gives its members.
    std::vector<Declared> variables_after_qualifier(std::size_t i) {
        while (i < tokens_.size() && tokens_[i] != ";" && tokens_[i + 1] != "{" && !is_type(i)) i = tokens_.after(i);
        if (tokens_[i + 1] != "{") return is_type(i) ? variables_at(tokens_[i], i + 1) : std::vector<Declared>();
        if (tokens_[i].starts_with("gl_")) return {};
        const std::vector<Declared>& members = structs_[tokens_[i]] = members_at(i + 1);
        const std::size_t end = tokens_.after(i + 1);
        return tokens_[end] == ";" ? members : variables_at(tokens_[i], end);
    }

    // The invocations of a work group each take a share of an array.
    void zero_shared(const Declared& variable) {
        if (variable.sizes.empty())
            globals_ += "if (gl_LocalInvocationIndex == 0u) { " + assignments(variable.name, variable) + " }";
        else
            globals_ += fmt::format("for (uint tintype_i = gl_LocalInvocationIndex; tintype_i < uint({}); tintype_i += "
                                    "gl_WorkGroupSize.x * gl_WorkGroupSize.y * gl_WorkGroupSize.z) {{ {} }}",
                                    variable.sizes[0].text, assignments(variable.name + "[tintype_i]", variable, 1));
    }

    // Only those that the code names, because writing one changes what the driver does.
    void zero_built_in_outputs(Stage stage) {
        using Values = std::map<std::string_view, std::string_view>;
        static const Values of_fragments{
            {"gl_FragColor", "vec4(0)"}, {"gl_FragData", "vec4(0)"}, {"gl_FragDepth", "gl_FragCoord.z"}};
        static const Values of_vertices{{"gl_Position", "vec4(0)"},  {"gl_PointSize", "1.0"},
                                        {"gl_ClipDistance", "0.0"},  {"gl_FrontColor", "vec4(0)"},
                                        {"gl_BackColor", "vec4(0)"}, {"gl_TexCoord", "vec4(0)"},
                                        {"gl_FogFragCoord", "0.0"},  {"gl_Layer", "0"}};
        const Values& values = stage == Stage::fragment ? of_fragments : of_vertices;
        std::set<std::string> statements;
        for (std::size_t i = 0; i < tokens_.size(); ++i) {
            const auto value = values.find(tokens_[i]);
            if (value == values.end() || tokens_[i - 1] == "." || is_type(i - 1)) continue;
            const bool is_array =
                value->first == "gl_FragData" || value->first == "gl_TexCoord" || value->first == "gl_ClipDistance";
            if (!is_array)
                statements.insert(fmt::format("{} = {};", value->first, value->second));
            else if (tokens_[i + 1] == "[" && tokens_[i + 3] == "]" && !tokens_.is_word(i + 2))
                statements.insert(fmt::format("{}[{}] = {};", value->first, tokens_[i + 2], value->second));
        }
        for (const std::string& statement : statements) globals_ += statement;
    }

    // The text with its insertions, and with `globals_` in a function that the entry point calls first. At the end of
    // the text, that sees every global, and no parameter hides one from it.
    std::string finished(std::string_view function) {
        for (std::size_t i = 0; i < tokens_.size() && !globals_.empty(); i = tokens_.after(i)) {
            const std::size_t body = tokens_.after(i + 1);
            if (tokens_[i] != entry_point_ || tokens_[i + 1] != "(" || tokens_[body] != "{") continue;
            insertions_[tokens_.start(i - 1)].insert(0, fmt::format("void {}(); ", function));
            insertions_[tokens_.end(body)] += fmt::format("{}();", function);
            insertions_[tokens_.end(tokens_.size() - 1)] += fmt::format(" void {}() {{ {} }}", function, globals_);
            break;
        }
        return with_insertions(text_, insertions_);
    }

    std::size_t before_precision(std::size_t i) const { return i - (is_precision(tokens_[i - 1]) ? 2 : 1); }

    bool starts_statement(std::size_t i) const {
        const std::string_view before = tokens_[before_precision(i)];
        return before.empty() || before == ";" || before == "{" || before == "}" || before == ":";
    }

    void read_declaration(std::size_t type, bool is_global) {
        const std::size_t before = before_precision(type);
        const bool is_in_for = tokens_[before] == "(" && tokens_[before - 1] == "for";
        if (tokens_[before] == "const") {
            // A name that is declared with several values counts as unknown, so scopes need not be tracked.
            for (const Declared& constant : variables_at(tokens_[type], type + 1)) {
                const auto value = value_of(constant.end + 1, tokens_.item_end(constant.end));
                const auto [known, is_new] = constants_.try_emplace(constant.name, value);
                if (known->second != value) known->second.reset();
            }
        } else if (is_in_for || starts_statement(type)) {
            zero(variables_at(tokens_[type], type + 1), is_global, is_in_for);
        }
    }

    void zero(const std::vector<Declared>& variables, bool is_global, bool is_in_for) {
        for (const Declared& variable : variables) {
            if (tokens_[variable.end] != "," && tokens_[variable.end] != ";") continue;
            const std::size_t end = tokens_.item_end(variables.back().end);
            if (variable.sizes.empty() && is_basic_type(variable.type))
                insertions_[tokens_.start(variable.end)] += " = " + variable.type + "(0)";
            else if (is_global)
                globals_ += assignments(variable.name, variable);
            else if (!is_in_for)
                insertions_[tokens_.end(end)] += assignments(variable.name, variable);
            else if (const std::string value = constructor(variable); !value.empty())
                insertions_[tokens_.start(variable.end)] += " = " + value;
        }
    }

    void zero_out_parameters(std::size_t open, std::size_t body) {
        for (std::size_t i = open; i < body; ++i)
            if (const std::size_t before = before_precision(i);
                tokens_[before] == "out" && tokens_[before - 1] != "in" && is_type(i))
                for (const Declared& parameter : variables_at(tokens_[i], i + 1, true))
                    insertions_[tokens_.end(body)] += assignments(parameter.name, parameter);
    }

    // An expression for the zero of a type that holds no array, or "".
    std::string constructor(const Declared& variable, int depth = 0) const {
        if (!variable.sizes.empty() || depth > deepest_struct) return {};
        if (is_basic_type(variable.type)) return variable.type + "(0)";
        std::string arguments;
        for (const Declared& member : structs_.find(variable.type)->second) {
            const std::string value = constructor(member, depth + 1);
            if (value.empty() || arguments.size() > longest_unrolled) return {};
            arguments += (arguments.empty() ? "" : ", ") + value;
        }
        return variable.type + '(' + arguments + ')';
    }

    // Statements that zero `target`, which is the variable with its first `dimension` indices applied. Loops are
    // unrolled where they can be, because they would count toward a driver's limit on iterations.
    std::string assignments(const std::string& target, const Declared& variable, std::size_t dimension = 0,
                            int depth = 0) {
        std::string text;
        if (depth > deepest_struct || ++steps_ > most_steps) return text;
        if (dimension == variable.sizes.size()) {
            if (is_basic_type(variable.type)) return fmt::format("{} = {}(0);", target, variable.type);
            for (const Declared& member : structs_.find(variable.type)->second)
                text += assignments(target + '.' + member.name, member, 0, depth + 1);
            return text;
        }
        const Size& size = variable.sizes[dimension];
        if (size.text.empty()) return text;
        const std::string index = fmt::format("tintype_i{}", depth);
        const std::string element = assignments(target + '[' + index + ']', variable, dimension + 1, depth + 1);
        if (!size.value || double(*size.value) * double(element.size() + 1) > longest_unrolled)
            return fmt::format("for (int {0} = 0; {0} < int({1}); ++{0}) {{ {2} }}", index, size.text, element);
        for (std::int64_t i = 0; i < *size.value; ++i) text += replace_word(element, index, std::to_string(i));
        return text;
    }

    static constexpr int deepest_struct = 32;
    static constexpr int most_steps = 1 << 20;
    static constexpr std::size_t longest_unrolled = 1 << 15;  // Characters, for about a thousand elements.

    std::string_view text_;
    Tokens tokens_;
    std::string_view entry_point_;
    std::map<std::string_view, std::vector<Declared>, std::less<>> structs_;
    std::map<std::string, std::optional<std::int64_t>, std::less<>> constants_;
    std::string globals_;                            // Statements for globals that can have no initialiser.
    std::map<std::size_t, std::string> insertions_;  // By offset.
    int steps_ = 0;
};

}  // namespace

std::string with_zeroed_variables(std::string_view text, std::string_view entry_point) {
    return Zeroing(with_defined_results(text), entry_point).zero_variables();
}

std::string with_zeroed_outputs(std::string_view text, Stage stage) {
    // The invocations of this stage share their outputs, so none may overwrite them.
    return stage == Stage::tess_control ? std::string(text) : Zeroing(text, "main").zero_outputs(stage);
}

std::string without_unwritten_inputs(std::string_view fragment, std::string_view earlier_stages) {
    const std::vector<int> written_sets = indices_of(earlier_stages, "gl_TexCoord");
    const Tokens tokens(fragment);
    const auto is_unwritten = [&](std::size_t i) {
        if (tokens[i] == "gl_Color") return !has_word(earlier_stages, "gl_FrontColor");
        if (tokens[i] == "gl_SecondaryColor") return !has_word(earlier_stages, "gl_FrontSecondaryColor");
        if (tokens[i] == "gl_FogFragCoord") return !has_word(earlier_stages, "gl_FogFragCoord");
        return tokens[i] == "gl_TexCoord" && tokens[i + 3] == "]" && !tokens.is_word(i + 2) &&
               std::ranges::none_of(written_sets,
                                    [&](int set) { return set < 0 || std::to_string(set) == tokens[i + 2]; });
    };
    std::string result;
    std::size_t copied = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (is_basic_type(tokens[i - 1]) || !is_unwritten(i)) continue;
        result.append(fragment.substr(copied, tokens.start(i) - copied));
        result += tokens[i] == "gl_FogFragCoord" ? "0.0" : "vec4(0)";
        copied = tokens.end(tokens[i] == "gl_TexCoord" ? i + 3 : i);
        result.append(std::ranges::count(fragment.substr(tokens.start(i), copied - tokens.start(i)), '\n'), '\n');
    }
    return result.append(fragment.substr(copied));
}

}  // namespace tintype::glsl
