#include "scene/common_names.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <span>

namespace tintype {
namespace {

struct CommonName {
    std::string_view spellings;  // With spaces between them.
    std::string_view source;
};

// A name in lower case, without underscores or the word "matrix".
std::string plain_letters(const std::string& name) {
    std::string letters = replace_all(replace_all(lowercase(replace_all(name, ".", "")), "_", ""), "matrix", "");
    return letters.ends_with("mat") ? letters.substr(0, letters.size() - 3) : letters;
}

std::string first_match(std::span<const CommonName> names, const auto& matches) {
    for (const auto& [spellings, source] : names)
        if (std::ranges::any_of(split(spellings, ' '), matches)) return std::string(source);
    return {};
}

// Whether the name is the spelling, with at most one of the usual prefixes.
bool is_spelled(const std::string& letters, const std::string& spelling) {
    return letters.ends_with(spelling) && std::ranges::count(split(" u i g m mat uni uniform", ' '),
                                                             letters.substr(0, letters.size() - spelling.size())) > 0;
}

}  // namespace

std::string likely_uniform_source(const std::string& name, int rows, int columns) {
    static constexpr auto matrices = std::to_array<CommonName>({
        {"mvp modelviewprojection modelviewproj worldviewprojection worldviewproj wvp", "@model_view_projection"},
        {"modelview mv worldview", "@model_view"},
        {"viewprojection viewproj vp projectionview projview", "@view_projection"},
        {"model world m object", "@model"},
        {"view v camera", "@view"},
        {"projection proj p perspective", "@projection"},
        {"normal n", "@normal_matrix"},
        {"worldnormal", "@world_normal_matrix"},
        {"inverseview invview viewinverse", "@inverse_view"},
        {"inverseprojection invprojection invproj projectioninverse", "@inverse_projection"},
        {"lightspace lightviewprojection lightviewproj", "@light_view_projection"},
        {"shadow", "@shadow_matrix"},
        {"jointmatrices joints bones bonematrices finalbonesmatrices", "@joint_matrices"},
        {"texture tex uv", "@identity"},
    });
    static constexpr auto vectors = std::to_array<CommonName>({
        {"resolution screensize viewportsize", "@resolution"},
        {"cameraposition camerapos campos viewpos viewposition worldcameraposition eyepos eyeposition camera eye",
         "@camera_position"},
        {"lightposition lightpos light lightpositions", "@light_position"},
        {"lightdirection lightdir", "@light_direction"},
        {"lightcolor lightcolour lightintensity lightdiffuse lightspecular lightld lightls ld ls", "@light_color"},
        {"color colour objectcolor basecolor diffusecolor albedo kd materialdiffuse", "@material.color"},
        {"mouse", "@mouse"},
    });
    static constexpr auto numbers = std::to_array<CommonName>({
        {"time seconds elapsedtime globaltime", "@time"},
        {"timedelta deltatime dt delta", "@time_delta"},
        {"frame framecount frameindex", "@frame"},
        {"near nearplane znear", "@near"},
        {"far farplane zfar", "@far"},
        {"metallic", "@material.metallic"},
        {"roughness", "@material.roughness"},
    });
    // A member goes by its own name, or by that of its struct too, as in "light.position".
    const std::string whole = plain_letters(replace_all(name, "[0]", "")),
                      last = plain_letters(split(name, '.').back());
    const auto matches = [&](const std::string& spelling) {
        return is_spelled(last, spelling) || is_spelled(whole, spelling);
    };
    return columns > 1 ? first_match(matrices, matches)
           : rows > 1  ? first_match(vectors, matches)
                       : first_match(numbers, matches);
}

std::optional<double> likely_lighting_constant(const std::string& name) {
    static const std::map<std::string, double> constants{
        {"ka", 0.2},       {"ambient", 0.2}, {"la", 0.5}, {"ks", 0.5},     {"specular", 0.5},
        {"shininess", 32}, {"constant", 1},  {"ao", 1},   {"exposure", 1}, {"gamma", 2.2}};
    for (const auto& [spelling, value] : constants)
        if (is_spelled(plain_letters(split(name, '.').back()), spelling)) return value;
    return std::nullopt;
}

std::string likely_attribute_source(const std::string& name) {
    static constexpr auto attributes = std::to_array<CommonName>({
        {"instancemat instancemodel", "instance_matrix"},
        {"instancecol", "instance_color"},
        {"bitan binorm", "bitangent"},
        {"tang", "tangent"},
        {"weight", "weights"},
        {"joint bone", "joints"},
        {"norm", "normal"},
        {"uv1 uv2 texcoord1", "uv1"},
        {"uv tex", "uv"},
        {"col", "color"},
        {"pos vert", "position"},
    });
    const std::string letters = replace_all(lowercase(name), "_", "");
    // "vertexTexCoord" and "vertexColor" match before "vertex" does, but "tex" must not be found inside that word.
    return first_match(attributes, [&](const std::string& part) {
        return (part == "tex" ? replace_all(letters, "vertex", "") : letters).find(part) != std::string::npos;
    });
}

std::string likely_texture_source(const std::string& name) {
    static constexpr auto textures = std::to_array<CommonName>({
        {"normal", "@material.normal"},
        {"emiss", "@material.emissive"},
        {"metallicroughness", "@material.metallic_roughness"},
        {"metal", "@material.metallic"},
        {"rough", "@material.roughness"},
        {"occlusion aomap", "@material.occlusion"},
        {"specular", "@material.specular"},
        {"diffuse albedo color colour", "@material.color"},
    });
    const std::string letters = replace_all(lowercase(name), "_", "");
    return first_match(textures, [&](const std::string& part) { return letters.find(part) != std::string::npos; });
}

}  // namespace tintype
