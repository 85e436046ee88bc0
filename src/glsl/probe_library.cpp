#include "glsl/probe_library.hpp"

#include "glsl/text.hpp"

#include <fmt/core.h>

#include <vector>

// The text keeps to GLSL 1.10, which has no bit operators and no implicit conversions.
namespace tintype::glsl {
namespace {

struct ProbedType {
    std::string name;
    ProbeScalar scalar;
    int columns;
    int rows;

    int code() const { return int(scalar) * 16 + (columns - 1) * 4 + rows - 1; }

    int count() const { return columns * rows; }

    // Of the value `v`.
    std::string component(int i) const {
        return columns > 1 ? fmt::format("v[{}][{}]", i / rows, i % rows) : rows > 1 ? fmt::format("v[{}]", i) : "v";
    }

    std::string bits(int i) const {
        return scalar == ProbeScalar::real ? "floatBitsToInt(float(" + component(i) + "))"
                                           : "int(" + component(i) + ')';
    }

    // Compilers may assume that floats are finite, even in abs(), so this looks at the bits. A finite double may
    // be too large for a float.
    std::string is_not_finite(int first, int end) const {
        std::string largest = "0";
        for (int i = first; i < end && scalar == ProbeScalar::real; ++i)
            largest = fmt::format(name.starts_with('d')
                                      ? fmt::runtime("tintype_larger({0}, isnan({2}) || isinf({2}) ? {1} : 0)")
                                      : fmt::runtime("tintype_larger({0}, {1})"),
                                  largest, bits(i), component(i));
        return largest + " >= 0x7F800000";
    }
};

std::vector<ProbedType> probed_types(const std::string& version, bool has_doubles) {
    std::vector<ProbedType> types;
    const auto add = [&](const char* name, const std::string& prefix, ProbeScalar scalar) {
        types.push_back({name, scalar, 1, 1});
        for (int rows = 2; rows <= 4; ++rows) {
            types.push_back({fmt::format("{}vec{}", prefix, rows), scalar, 1, rows});
            for (int columns = 2; columns <= 4 && scalar == ProbeScalar::real; ++columns)
                if (columns == rows || version >= "120")
                    types.push_back({columns == rows ? fmt::format("{}mat{}", prefix, rows)
                                                     : fmt::format("{}mat{}x{}", prefix, columns, rows),
                                     scalar, columns, rows});
        }
    };
    add("float", "", ProbeScalar::real);
    add("int", "i", ProbeScalar::integer);
    add("bool", "b", ProbeScalar::boolean);
    if (version >= "130") add("uint", "u", ProbeScalar::unsigned_integer);
    if (has_doubles) add("double", "d", ProbeScalar::real);
    return types;
}

std::string header(int word) {
    return fmt::format("tintype_words[{}]", word);
}

std::string invocation_id(const ProbeDialect& dialect) {
    switch (dialect.stage) {
    case Stage::vertex: return dialect.is_vulkan ? "ivec3(gl_VertexIndex, 0, 0)" : "ivec3(gl_VertexID, 0, 0)";
    case Stage::tess_control: return "ivec3(gl_PrimitiveID, gl_InvocationID, 0)";
    case Stage::tess_evaluation: return "ivec3(gl_PrimitiveID, 0, 0)";
    case Stage::geometry:
        return dialect.version >= "400" ? "ivec3(gl_PrimitiveIDIn, gl_InvocationID, 0)"
                                        : "ivec3(gl_PrimitiveIDIn, 0, 0)";
    case Stage::compute: return "ivec3(gl_GlobalInvocationID)";
    case Stage::fragment: break;
    }
    return fmt::format("ivec3(int(gl_FragCoord.x) + {}, int(gl_FragCoord.y) * {} + {}, {})",
                       header(probe_header::id_offset), header(probe_header::y_sign),
                       header(probe_header::id_offset + 1), dialect.is_layered ? "gl_Layer" : "0");
}

// The parts of the library that depend on the mode.
struct ModeText {
    std::string variables{};
    std::string begin{};
    std::string end{};
    std::string restart{};
    std::string members = "int tintype_words[];";
};

ModeText logging_text(const ProbeDialect& dialect, const std::string& is_wanted = "tintype_is_wanted()") {
    namespace log = probe_log;
    const bool is_fragment = dialect.stage == Stage::fragment;
    const bool has_instance = dialect.stage == Stage::vertex && (dialect.version >= "140" || dialect.is_vulkan);
    return {
        "int tintype_log = 0, tintype_stop = 0, tintype_at = 0, tintype_limit = 0;",
        fmt::format(R"(tintype_log = tintype_stop = tintype_at = tintype_limit = 0;
int number = {6} ? atomicAdd({0}, 1) : {1};
if (number >= {1}) return;
tintype_log = {2} + number * {3};
tintype_at = tintype_log + {4};
tintype_limit = tintype_log + {3} - {5};)",
                    header(probe_header::invocations), log::most, log::first_log, log::vectors, log::first_entry,
                    log::longest_entry, is_wanted),
        fmt::format(
            R"(tintype_logs[tintype_log] = ivec4(tintype_id(), (tintype_stop != 0 ? tintype_stop : tintype_at) - tintype_log);
tintype_logs[tintype_log + 1] = ivec4({} + {} * int(is_discarded) + {} * int({}) + {} * int(tintype_stop != 0), {}, {}, 0);
{})",
            int(dialect.stage), int(log::is_discarded), int(log::is_back_face),
            is_fragment ? "!gl_FrontFacing" : "false", int(log::is_complete),
            is_fragment ? "floatBitsToInt(gl_FragCoord.z)" : "0",
            !has_instance       ? "0"
            : dialect.is_vulkan ? "gl_InstanceIndex"
                                : "gl_InstanceID",
            dialect.stage == Stage::tess_evaluation
                ? "tintype_logs[tintype_log + 2] = ivec4(floatBitsToInt(gl_TessCoord), 0);"
                : ""),
        fmt::format("if (is_explained && tintype_limit != 0) tintype_at = tintype_log + {};", log::first_entry),
        fmt::format("int tintype_words[{}]; ivec4 tintype_logs[];", probe_header::size)};
}

ModeText showing_text(const ProbeDialect& dialect) {
    std::string end = fmt::format("if (is_discarded || tintype_id().x >= {} || !tintype_is_wanted()) return;\nint at = "
                                  "{} + {} * tintype_texel();\n",
                                  header(probe_header::id_range), probe_header::size, probe_pixel::words);
    if (dialect.stage == Stage::fragment)
        end += fmt::format("int nearness = 0x40000000 - {} * floatBitsToInt(gl_FragCoord.z);\nif "
                           "(atomicMax(tintype_words[at + {}], nearness) > nearness) return;\n",
                           header(probe_header::depth_sign), probe_pixel::nearness);
    end += fmt::format("tintype_words[at + {}] = tintype_type;\n", probe_pixel::type);
    for (int i = 0; i < 4; ++i)
        end += fmt::format("tintype_words[at + {}] = tintype_value[{}];\n", probe_pixel::value + i, i);
    return {"int tintype_type = 0; ivec4 tintype_value = ivec4(0);", "tintype_type = 0;", end};
}

ModeText footprint_text(const ProbeDialect& dialect) {
    namespace layout = probe_footprint;
    if (dialect.stage == Stage::compute) return {};
    const std::string number =
        dialect.stage == Stage::fragment
            ? fmt::format("if (!tintype_is_wanted()) return;\nint number = {} + tintype_texel();", layout::vertices)
            : fmt::format("int number = tintype_id().x;\nif (number >= {}) return;", layout::vertices);
    return {.end = number + fmt::format("int word = number / {0};\natomicOr(tintype_words[{1} + word], "
                                        "int(intBitsToFloat((127 + number - word * {0}) * 0x800000)));",
                                        layout::bits_in_a_word, probe_header::size)};
}

// `statement` is a format for a site's number.
std::string for_each_site(int first_site, int end_site, const std::string& statement) {
    std::string text;
    for (int site = first_site; site < end_site; ++site) text += fmt::format(fmt::runtime(statement), site) + '\n';
    return text;
}

// The invocations' numbers are stored negated and offset, so that a word of 0 means none. One loop serves all sites,
// because llvmpipe pays for an atomic operation even where no invocation runs it.
ModeText finding_text(int first_site, int end_site) {
    return {.end = fmt::format(
                R"(int rank = 0x7FFFFFFF - tintype_number(), done = tintype_is_wanted() ? {0} : 0;
while (true) {{
int site = 0;
{1}if (site == 0) break;
if (tintype_words[{2} + site] < rank) atomicMax(tintype_words[{2} + site], rank);
done = site;
}})",
                end_site, for_each_site(first_site, end_site, "if (tintype_flag{0} && {0} < done) site = {0};"),
                probe_header::size)};
}

ModeText explaining_text(const ProbeDialect& dialect, int first_site, int end_site) {
    const std::string site = header(probe_header::explained_site);
    ModeText text = logging_text(
        dialect, fmt::format("tintype_is_wanted() && {0} >= {1} && {0} < {2}", site, first_site, end_site));
    text.begin.insert(0, for_each_site(first_site, end_site, "tintype_flag{0} = " + site + " == {0};"));
    return text;
}

ModeText replacing_text(int first_site, int end_site) {
    return {.begin =
                for_each_site(first_site, end_site,
                              fmt::format("tintype_flag{{0}} = tintype_words[{} + {{0}}] != 0;", probe_header::size))};
}

std::string coverage_end(int first_site, int end_site) {
    std::string text;
    for (int site = first_site; site < end_site;) {
        const int word = site / statements_in_a_word;
        text += "{ int bits = 0;\n";
        for (; site < end_site && site / statements_in_a_word == word; ++site)
            text += fmt::format("if (tintype_flag{}) bits += {};\n", site, 1 << (site % statements_in_a_word));
        text += fmt::format("if (bits != {0}) atomicOr({0}, bits); }}\n", header(probe_header::size + word));
    }
    return text;
}

ModeText text_for(ProbeMode mode, const ProbeDialect& dialect, int first_site, int end_site) {
    switch (mode) {
    case ProbeMode::show: return showing_text(dialect);
    case ProbeMode::footprint: return footprint_text(dialect);
    case ProbeMode::find_non_finite: return finding_text(first_site, end_site);
    case ProbeMode::explain: return explaining_text(dialect, first_site, end_site);
    case ProbeMode::replace_non_finite: return replacing_text(first_site, end_site);
    case ProbeMode::coverage: return {.end = coverage_end(first_site, end_site)};
    default: return logging_text(dialect);
    }
}

std::string probe_body(ProbeMode mode, const ProbedType& type) {
    const int count = type.count();
    std::string text;
    if (mode == ProbeMode::footprint) return text;
    if (mode == ProbeMode::show) {
        for (int i = 0; i < count && i < 4; ++i) text += fmt::format("tintype_value[{}] = {};", i, type.bits(i));
        return text + fmt::format("tintype_type = site * 64 + {};", type.code());
    }
    for (int i = 0; i < count; i += 3) {
        const auto bits = [&](int k) { return k < count ? type.bits(k) : "0"; };
        text += fmt::format("tintype_logs[tintype_at++] = ivec4({}, {}, {}, site * 64 + {});", bits(i), bits(i + 1),
                            bits(i + 2), type.code());
    }
    return text + "tintype_at = tintype_at < tintype_limit ? tintype_at : tintype_limit;";
}

std::string input_body(const ProbedType& type) {
    return fmt::format("bool is_bad = {}; is_tainted = is_tainted || is_bad;", type.is_not_finite(0, type.count()));
}

// The flag is what `find_non_finite` finds, and what the other modes are told.
std::string result_body(ProbeMode mode, const ProbedType& type) {
    if (type.scalar != ProbeScalar::real) return "is_tainted = false;";
    std::string text =
        fmt::format("bool is_made = {} && !is_tainted; is_tainted = false;", type.is_not_finite(0, type.count()));
    if (mode == ProbeMode::find_non_finite) return text + "flag = flag || is_made;";
    if (mode == ProbeMode::explain)
        return text + "if (is_made && flag && tintype_limit != 0) { tintype_stop = tintype_at; tintype_limit = 0; }";
    // Any number would do that is within the domain of every function, and that shaders seldom hold themselves.
    for (int i = 0; i < type.count(); ++i)
        text += fmt::format("if ({} && is_made && flag) {} = 0.618;", type.is_not_finite(i, i + 1), type.component(i));
    return text;
}

// They make keywords of some names, so they come after the user's code.
std::string extensions_for(const ProbeDialect& dialect) {
    if (is_es(dialect.version) && dialect.version != "100") return {};
    std::string text;
    const auto add = [&](const char* name, const char* core_version) {
        if (dialect.version < core_version) text += fmt::format("#extension GL_{} : enable\n", name);
    };
    add("ARB_uniform_buffer_object", "140");
    add("ARB_shader_bit_encoding", "330");
    add("ARB_shader_storage_buffer_object", "430");
    if (dialect.stage == Stage::fragment && dialect.is_layered) add("ARB_fragment_layer_viewport", "430");
    if (dialect.stage == Stage::vertex && dialect.version != "100") add("EXT_gpu_shader4", "130");
    return text;
}

}  // namespace

ProbeLibrary probe_library(ProbeMode mode, const ProbeDialect& dialect, bool has_doubles, int first_site,
                           int end_site) {
    const std::string precision = is_es(dialect.version) ? "precision highp float; precision highp int;\n" : "";
    const ModeText own = text_for(mode, dialect, first_site, end_site);
    const bool has_volume = dialect.stage == Stage::fragment || dialect.stage == Stage::compute;
    ProbeLibrary library{
        precision +
            "void tintype_begin(); void tintype_end(bool is_discarded); void tintype_restart(bool is_explained);\n",
        extensions_for(dialect) + precision +
            fmt::format(R"(layout(std430) buffer {} {{ {} }};
{}
int tintype_larger(int size, int bits) {{ int own = {}; return own > size ? own : size; }}
ivec3 tintype_id() {{ return {}; }}
int tintype_texel() {{ return tintype_id().x + {} * tintype_id().y; }}
int tintype_number() {{ ivec3 id = tintype_id(); return {}; }}
bool tintype_is_wanted() {{
    ivec3 id = tintype_id(), wanted = ivec3({}, {}, {});
    return (wanted.x < 0 || wanted.x == id.x) && (wanted.y < 0 || wanted.y == id.y) && (wanted.z < 0 || wanted.z == id.z);
}}
void tintype_begin() {{ {} }}
void tintype_end(bool is_discarded) {{ {} }}
void tintype_restart(bool is_explained) {{ {} }}
)",
                        probe_block, own.members, own.variables,
                        dialect.version >= "130" ? "bits & 0x7FFFFFFF" : "bits < 0 ? bits + 0x7FFFFFFF + 1 : bits",
                        invocation_id(dialect), header(probe_header::id_range),
                        has_volume ? fmt::format("id.x + {} * (id.y + {} * id.z)", header(probe_header::id_range),
                                                 header(probe_header::id_range + 1))
                                   : "id.x",
                        header(probe_header::wanted_id), header(probe_header::wanted_id + 1),
                        header(probe_header::wanted_id + 2), own.begin, own.end, own.restart)};
    const bool checks_operations =
        mode == ProbeMode::find_non_finite || mode == ProbeMode::explain || mode == ProbeMode::replace_non_finite;
    if (checks_operations) library.before += for_each_site(first_site, end_site, "bool tintype_taint{} = false;");
    if (checks_operations || mode == ProbeMode::coverage)
        library.before += for_each_site(first_site, end_site, "bool tintype_flag{} = false;");
    if (mode == ProbeMode::coverage) return library;
    for (const ProbedType& type : probed_types(dialect.version, has_doubles)) {
        const auto define = [&](const char* signature, const std::string& body) {
            const std::string head = type.name + ' ' + fmt::format(fmt::runtime(signature), type.name);
            library.before += head + "; ";
            library.after += fmt::format("{} {{ {} return v; }}\n", head, body);
        };
        if (!checks_operations || mode == ProbeMode::explain)
            define("tintype_probe(int site, {} v)", probe_body(mode, type));
        if (!checks_operations) continue;
        define("tintype_input({} v, inout bool is_tainted)", input_body(type));
        define("tintype_checked({} v, inout bool is_tainted, inout bool flag)", result_body(mode, type));
    }
    return library;
}

}  // namespace tintype::glsl
