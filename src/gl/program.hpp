#pragma once

#include "gl/glsl_text.hpp"
#include "gl/resources.hpp"

namespace tintype::gl {

enum class Stage { vertex, tess_control, tess_evaluation, geometry, fragment, compute };

std::string_view stage_name(Stage stage);

using ProgramText = std::map<Stage, GlslText>;

// An active input or output of a program, as the driver reports it.
struct Variable {
    enum class Kind { floats, doubles, ints, uints, bools, sampler, shadow_sampler, image, unsupported };

    std::string name{};  // For an array, without the "[0]".
    Kind kind = Kind::floats;
    int rows = 1;
    int columns = 1;
    int count = 1;                                 // The number of array elements.
    TextureType layout = TextureType::texture_2d;  // The texture type, for a sampler or an image.
    int location = -1;
    bool is_array = false;
    std::vector<double> initial{};  // A uniform's initialiser in the GLSL source, or zeros.

    // Only for members of a uniform block. The offset and strides are in bytes.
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
    explicit Program(const ProgramText& text);

    unsigned id() const { return *handle_; }

    std::vector<Variable> uniforms;
    std::vector<Variable> attributes;
    std::vector<Variable> outputs;
    std::vector<Block> uniform_blocks;  // A block's binding point is its index here.
    std::vector<Block> storage_blocks;  // Likewise.
    std::vector<SubroutineUniform> subroutines;
    int geometry_input_vertices = 0;  // 0 without a geometry stage.
    glm::ivec3 work_group{1};

private:
    Handle handle_;
};

using ProgramPtr = std::shared_ptr<const Program>;

// The errors and warnings in a driver's log for `text`.
Diagnostics read_shader_log(const std::string& log, const GlslText& text);

}  // namespace tintype::gl
