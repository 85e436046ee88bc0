#pragma once

#include "glsl/stage.hpp"

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

// Translates SPIR-V to OpenGL's GLSL, with SPIRV-Cross.
namespace tintype::glsl {

bool is_spirv(std::string_view bytes);

// The words of a .spv file, in either byte order. Throws bad input that names the file unless they are valid SPIR-V.
std::vector<std::uint32_t> read_spirv(std::string_view bytes, const std::string& file);

// What a name in the translated GLSL stands for. Vulkan lets each stage declare its own block under one name, and
// OpenGL does not, so blocks get new names. So does each pair of a separate texture and sampler.
struct Alias {
    std::string name{};      // The block's, or the texture's.
    std::string instance{};  // The name of the block's instance, if it has one.
    std::string sampler{};   // The separate sampler that reads the texture.
};

struct Translation {
    std::string glsl{};  // For version 450, without the #version line.
    std::map<std::string, Alias> aliases{};
    std::set<std::string> inputs{};     // The names of all inputs and their members, used or not.
    std::set<std::string> constants{};  // The ids and names of the specialisation constants.
};

// `constants` are by id or by name. Throws bad input that names `file` for what OpenGL cannot run.
Translation translate_spirv(std::vector<std::uint32_t> words, Stage stage,
                            const std::map<std::string, double>& constants, const std::string& file);

}  // namespace tintype::glsl
