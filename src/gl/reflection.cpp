#include "gl/reflection.hpp"

#include <glad/gl.h>

#include <array>

namespace tintype::gl {
namespace {

using Kind = Variable::Kind;

Variable opaque_variable(GLenum type) {
    // For each TextureType: samplers and then images of each TexelKind but depth, and then the shadow sampler.
    constexpr std::array<std::array<GLenum, 7>, 8> codes{{
        {GL_SAMPLER_2D, GL_INT_SAMPLER_2D, GL_UNSIGNED_INT_SAMPLER_2D, GL_IMAGE_2D, GL_INT_IMAGE_2D,
         GL_UNSIGNED_INT_IMAGE_2D, GL_SAMPLER_2D_SHADOW},
        {GL_SAMPLER_2D_ARRAY, GL_INT_SAMPLER_2D_ARRAY, GL_UNSIGNED_INT_SAMPLER_2D_ARRAY, GL_IMAGE_2D_ARRAY,
         GL_INT_IMAGE_2D_ARRAY, GL_UNSIGNED_INT_IMAGE_2D_ARRAY, GL_SAMPLER_2D_ARRAY_SHADOW},
        {GL_SAMPLER_CUBE, GL_INT_SAMPLER_CUBE, GL_UNSIGNED_INT_SAMPLER_CUBE, GL_IMAGE_CUBE, GL_INT_IMAGE_CUBE,
         GL_UNSIGNED_INT_IMAGE_CUBE, GL_SAMPLER_CUBE_SHADOW},
        {GL_SAMPLER_3D, GL_INT_SAMPLER_3D, GL_UNSIGNED_INT_SAMPLER_3D, GL_IMAGE_3D, GL_INT_IMAGE_3D,
         GL_UNSIGNED_INT_IMAGE_3D},
        {GL_SAMPLER_CUBE_MAP_ARRAY, GL_INT_SAMPLER_CUBE_MAP_ARRAY, GL_UNSIGNED_INT_SAMPLER_CUBE_MAP_ARRAY,
         GL_IMAGE_CUBE_MAP_ARRAY, GL_INT_IMAGE_CUBE_MAP_ARRAY, GL_UNSIGNED_INT_IMAGE_CUBE_MAP_ARRAY,
         GL_SAMPLER_CUBE_MAP_ARRAY_SHADOW},
        {GL_SAMPLER_2D_MULTISAMPLE, GL_INT_SAMPLER_2D_MULTISAMPLE, GL_UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE,
         GL_IMAGE_2D_MULTISAMPLE, GL_INT_IMAGE_2D_MULTISAMPLE, GL_UNSIGNED_INT_IMAGE_2D_MULTISAMPLE},
        {GL_SAMPLER_1D, GL_INT_SAMPLER_1D, GL_UNSIGNED_INT_SAMPLER_1D, GL_IMAGE_1D, GL_INT_IMAGE_1D,
         GL_UNSIGNED_INT_IMAGE_1D, GL_SAMPLER_1D_SHADOW},
        {GL_SAMPLER_2D_RECT, GL_INT_SAMPLER_2D_RECT, GL_UNSIGNED_INT_SAMPLER_2D_RECT, GL_IMAGE_2D_RECT,
         GL_INT_IMAGE_2D_RECT, GL_UNSIGNED_INT_IMAGE_2D_RECT, GL_SAMPLER_2D_RECT_SHADOW},
    }};
    for (std::size_t layout = 0; layout < codes.size(); ++layout)
        for (int i = 0; i < 7 && type != GL_NONE; ++i)
            if (codes.at(layout).at(i) == type)
                return {.kind = i < 3   ? Kind::sampler
                                : i < 6 ? Kind::image
                                        : Kind::shadow_sampler,
                        .layout = TextureType(layout),
                        .texel = i < 6 ? TexelKind(i % 3) : TexelKind::depth};
    return {.kind = type == GL_UNSIGNED_INT_ATOMIC_COUNTER ? Kind::counter : Kind::unsupported};
}

Variable variable_of_type(GLenum type) {
    static const std::map<Kind, std::array<GLenum, 4>> vectors{
        {Kind::floats, {GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4}},
        {Kind::doubles, {GL_DOUBLE, GL_DOUBLE_VEC2, GL_DOUBLE_VEC3, GL_DOUBLE_VEC4}},
        {Kind::ints, {GL_INT, GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4}},
        {Kind::uints, {GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4}},
        {Kind::bools, {GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4}}};
    static const std::map<Kind, std::array<GLenum, 9>> matrices{
        {Kind::floats,
         {GL_FLOAT_MAT2, GL_FLOAT_MAT2x3, GL_FLOAT_MAT2x4, GL_FLOAT_MAT3x2, GL_FLOAT_MAT3, GL_FLOAT_MAT3x4,
          GL_FLOAT_MAT4x2, GL_FLOAT_MAT4x3, GL_FLOAT_MAT4}},
        {Kind::doubles,
         {GL_DOUBLE_MAT2, GL_DOUBLE_MAT2x3, GL_DOUBLE_MAT2x4, GL_DOUBLE_MAT3x2, GL_DOUBLE_MAT3, GL_DOUBLE_MAT3x4,
          GL_DOUBLE_MAT4x2, GL_DOUBLE_MAT4x3, GL_DOUBLE_MAT4}}};

    for (const auto& [kind, codes] : vectors)
        for (int i = 0; i < 4; ++i)
            if (codes[i] == type) return {.kind = kind, .rows = i + 1};
    for (const auto& [kind, codes] : matrices)
        for (int i = 0; i < 9; ++i)
            if (codes[i] == type) return {.kind = kind, .rows = 2 + i % 3, .columns = 2 + i / 3};
    return opaque_variable(type);
}

// One of a program's lists of resources.
struct ProgramInterface {
    GLuint program;
    GLenum code;

    GLuint size() const {
        GLint count = 0;
        glGetProgramInterfaceiv(program, code, GL_ACTIVE_RESOURCES, &count);
        return count;
    }

    std::vector<GLint> properties(GLuint index, GLenum property, int count) const {
        std::vector<GLint> values(count);
        glGetProgramResourceiv(program, code, index, 1, &property, count, nullptr, values.data());
        return values;
    }

    GLint property(GLuint index, GLenum property) const { return properties(index, property, 1)[0]; }

    std::string name(GLuint index) const {
        std::string text(property(index, GL_NAME_LENGTH), '\0');
        GLsizei size = 0;
        glGetProgramResourceName(program, code, index, GLsizei(text.size()), &size, text.data());
        return text.substr(0, size);
    }

    std::string name_without_index(GLuint index) const {
        const std::string text = name(index);
        return text.ends_with("[0]") ? text.substr(0, text.size() - 3) : text;
    }
};

std::vector<Variable> variables(const ProgramInterface& list) {
    std::vector<Variable> result;
    for (GLuint i = 0; i < list.size(); ++i) {
        Variable& variable = result.emplace_back(variable_of_type(list.property(i, GL_TYPE)));
        variable.name = list.name_without_index(i);
        variable.is_array = variable.name != list.name(i);
        variable.count = std::max(list.property(i, GL_ARRAY_SIZE), 1);
        if (list.code == GL_TRANSFORM_FEEDBACK_VARYING) continue;
        variable.location = list.property(i, GL_LOCATION);
        if (list.code != GL_UNIFORM) continue;
        variable.block = list.property(i, GL_BLOCK_INDEX);
        if (variable.kind == Kind::counter)
            variable.block = ProgramInterface{list.program, GL_ATOMIC_COUNTER_BUFFER}.property(
                list.property(i, GL_ATOMIC_COUNTER_BUFFER_INDEX), GL_BUFFER_BINDING);
        variable.offset = list.property(i, GL_OFFSET);
        variable.array_stride = list.property(i, GL_ARRAY_STRIDE);
        variable.matrix_stride = list.property(i, GL_MATRIX_STRIDE);
        variable.row_major = list.property(i, GL_IS_ROW_MAJOR) != 0;
        variable.initial.resize(variable.scalars());
        for (int k = 0; k < variable.count && variable.location >= 0 && variable.kind < Kind::sampler; ++k)
            glGetUniformdv(list.program, variable.location + k,
                           &variable.initial[k * variable.rows * variable.columns]);
    }
    return result;
}

// Drivers round a block's size up to 16 bytes, which a buffer of one counter need not have.
std::size_t without_padding(const ProgramInterface& list, GLuint block, std::size_t bytes) {
    const ProgramInterface members{list.program, GL_BUFFER_VARIABLE};
    std::size_t end = 0;
    for (const GLint i : list.properties(block, GL_ACTIVE_VARIABLES, list.property(block, GL_NUM_ACTIVE_VARIABLES))) {
        const Variable type = variable_of_type(members.property(i, GL_TYPE));
        const int elements_before = std::max(members.property(i, GL_ARRAY_SIZE) - 1, 0);
        end =
            std::max<std::size_t>(end, members.property(i, GL_OFFSET) +
                                           elements_before * members.property(i, GL_ARRAY_STRIDE) + 4 * type.scalars());
    }
    return std::clamp(end, bytes - std::min<std::size_t>(bytes, 12), bytes);
}

std::vector<Block> blocks(const ProgramInterface& list, PFNGLUNIFORMBLOCKBINDINGPROC bind) {
    std::vector<Block> result;
    for (GLuint i = 0; i < list.size(); ++i) {
        const std::size_t bytes = list.property(i, GL_BUFFER_DATA_SIZE);
        result.push_back(
            {list.name(i), list.code == GL_SHADER_STORAGE_BLOCK ? without_padding(list, i, bytes) : bytes});
        bind(list.program, i, i);
    }
    return result;
}

void add_subroutines(Program& program, Stage stage) {
    // Both sets of GL enums list the stages in the same order as Stage.
    const ProgramInterface uniforms{program.id(), GL_VERTEX_SUBROUTINE_UNIFORM + GLenum(stage)};
    const ProgramInterface functions{program.id(), GL_VERTEX_SUBROUTINE + GLenum(stage)};
    for (GLuint i = 0; i < uniforms.size(); ++i) {
        std::map<std::string, unsigned> choices;
        for (const GLint index :
             uniforms.properties(i, GL_COMPATIBLE_SUBROUTINES, uniforms.property(i, GL_NUM_COMPATIBLE_SUBROUTINES)))
            choices[functions.name(index)] =
                glGetSubroutineIndex(program.id(), gl_shader_type(stage), functions.name(index).c_str());
        const int count = uniforms.property(i, GL_ARRAY_SIZE);
        for (int k = 0; k < count; ++k)
            program.subroutines.push_back(
                {stage, uniforms.name_without_index(i) + (count > 1 ? '[' + std::to_string(k) + ']' : ""),
                 uniforms.property(i, GL_LOCATION) + k, choices});
    }
}

int geometry_input_vertices(GLuint program) {
    static const std::map<GLint, int> corners{
        {GL_POINTS, 1}, {GL_LINES, 2}, {GL_TRIANGLES, 3}, {GL_LINES_ADJACENCY, 4}, {GL_TRIANGLES_ADJACENCY, 6}};
    GLint type = 0;
    glGetProgramiv(program, GL_GEOMETRY_INPUT_TYPE, &type);
    return corners.at(type);
}

int output_vertices(GLuint program, const ProgramText& text) {
    const auto ask = [&](GLenum property) {
        GLint value = 0;
        glGetProgramiv(program, property, &value);
        return value;
    };
    if (text.contains(Stage::geometry))
        return ask(GL_GEOMETRY_OUTPUT_TYPE) == GL_POINTS ? 1 : ask(GL_GEOMETRY_OUTPUT_TYPE) == GL_LINE_STRIP ? 2 : 3;
    if (!text.contains(Stage::tess_evaluation)) return 0;
    return ask(GL_TESS_GEN_POINT_MODE) != 0 ? 1 : ask(GL_TESS_GEN_MODE) == GL_ISOLINES ? 2 : 3;
}

}  // namespace

unsigned gl_shader_type(Stage stage) {
    constexpr std::array<GLenum, 6> codes{GL_VERTEX_SHADER,   GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER,
                                          GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER,     GL_COMPUTE_SHADER};
    return codes.at(std::size_t(stage));
}

void reflect(Program& program, const ProgramText& text) {
    const GLuint id = program.id();
    program.uniforms = variables({id, GL_UNIFORM});
    std::erase_if(program.uniforms, [](const Variable& uniform) { return uniform.name.starts_with("gl_"); });
    program.attributes = variables({id, GL_PROGRAM_INPUT});
    program.outputs = variables({id, GL_PROGRAM_OUTPUT});
    program.captured = variables({id, GL_TRANSFORM_FEEDBACK_VARYING});
    program.output_vertices = output_vertices(id, text);
    program.uniform_blocks = blocks({id, GL_UNIFORM_BLOCK}, glUniformBlockBinding);
    program.storage_blocks = blocks({id, GL_SHADER_STORAGE_BLOCK}, glShaderStorageBlockBinding);
    for (const auto& [stage, source] : text) add_subroutines(program, stage);
    if (text.contains(Stage::geometry)) program.geometry_input_vertices = geometry_input_vertices(id);
    if (text.contains(Stage::compute)) glGetProgramiv(id, GL_COMPUTE_WORK_GROUP_SIZE, &program.work_group.x);
}

}  // namespace tintype::gl
