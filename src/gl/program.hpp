#pragma once

#include "gl/resources.hpp"
#include "glsl/stage.hpp"
#include "glsl/text.hpp"

namespace tintype::gl {

using glsl::Stage;

using ProgramText = std::map<Stage, glsl::Text>;

struct LinkOptions {
    std::map<std::string, int> output_locations{};  // For fragment outputs that state none.
    std::vector<std::string>
        captured{};  // Interleaved. May hold gl_NextBuffer and gl_SkipComponents1, as OpenGL defines.
};

// An active input or output of a program, as the driver reports it.
struct Variable {
    enum class Kind { floats, doubles, ints, uints, bools, sampler, shadow_sampler, image, counter, unsupported };

    std::string name{};  // For an array, without the "[0]".
    Kind kind = Kind::floats;
    int rows = 1;
    int columns = 1;
    int count = 1;                                 // The number of array elements.
    TextureType layout = TextureType::texture_2d;  // The texture type, for a sampler or an image.
    TexelKind texel = TexelKind::real;             // What it holds.
    int location = -1;
    bool is_array = false;
    std::vector<double> initial{};  // A uniform's initialiser in the GLSL source, or zeros.

    // Only for members of a uniform block, and for atomic counters, whose block is their binding point. The offset and
    // strides are in bytes.
    int block = -1;
    int offset = 0;
    int array_stride = 0;
    int matrix_stride = 0;
    bool row_major = false;

    bool is_texture() const { return kind >= Kind::sampler && kind <= Kind::image; }
    int scalars() const { return rows * columns * count; }
};

struct Block {
    std::string name;
    std::size_t bytes;
};

struct SubroutineUniform {
    Stage stage;
    std::string name;
    int location;
    std::map<std::string, unsigned> choices;
};

class Program {
public:
    // Throws bad input with each compile or link error at its own file and line.
    Program(const ProgramText& text, const LinkOptions& options);

    unsigned id() const { return *handle_; }

    std::vector<Variable> uniforms;
    std::vector<Variable> attributes;
    std::vector<Variable> outputs;
    std::vector<Variable> captured;
    std::vector<Block> uniform_blocks;  // A block's binding point is its index here.
    std::vector<Block> storage_blocks;  // Likewise.
    std::vector<SubroutineUniform> subroutines;
    int geometry_input_vertices = 0;  // 0 without a geometry stage.
    int output_vertices = 0;          // Of each primitive that a geometry or tessellation stage makes, or 0.
    glm::ivec3 work_group{1};
    mutable bool has_drawn = false;  // For --profile.

private:
    Handle handle_;
};

using ProgramPtr = std::shared_ptr<const Program>;

bool compiles(Stage stage, const std::string& text);

}  // namespace tintype::gl
