#include "gl/uniforms.hpp"

#include "gl/reflection.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace tintype::gl {
namespace {

template <class Value>
const Value* binding_if_any(const std::string& name, std::span<const Bindings* const> bindings) {
    for (const Bindings* set : bindings)
        if (const Bindings::Value* value = set->find(name); value != nullptr && std::holds_alternative<Value>(*value))
            return &std::get<Value>(*value);
    return nullptr;
}

template <class Value>
const Value& find_binding(const std::string& name, std::span<const Bindings* const> bindings) {
    if (const auto* value = binding_if_any<Value>(name, bindings)) return *value;
    throw std::logic_error("internal error: nothing is bound to " + name);
}

// Calls `visit` with the numbers in the uniform's own type.
void as_uniform_type(const Variable& uniform, const Bindings::Numbers& numbers, const auto& visit) {
    const auto convert = [&]<class Number>(Number) {
        std::vector<Number> values(std::min<std::size_t>(numbers.size(), uniform.scalars()));
        const double lowest = std::numeric_limits<Number>::lowest(), highest = std::numeric_limits<Number>::max();
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = Number(std::clamp(numbers[i], lowest, highest));
        visit(values);
    };
    switch (uniform.kind) {
    case Variable::Kind::floats: return convert(GLfloat{});
    case Variable::Kind::doubles: return convert(GLdouble{});
    case Variable::Kind::uints: return convert(GLuint{});
    default: return convert(GLint{});
    }
}

auto vector_setters(const GLfloat*) {
    return std::array{glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv};
}
auto vector_setters(const GLdouble*) {
    return std::array{glUniform1dv, glUniform2dv, glUniform3dv, glUniform4dv};
}
auto vector_setters(const GLint*) {
    return std::array{glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv};
}
auto vector_setters(const GLuint*) {
    return std::array{glUniform1uiv, glUniform2uiv, glUniform3uiv, glUniform4uiv};
}

auto matrix_setters(const GLfloat*) {
    return std::array{glUniformMatrix2fv,   glUniformMatrix2x3fv, glUniformMatrix2x4fv,
                      glUniformMatrix3x2fv, glUniformMatrix3fv,   glUniformMatrix3x4fv,
                      glUniformMatrix4x2fv, glUniformMatrix4x3fv, glUniformMatrix4fv};
}

auto matrix_setters(const GLdouble*) {
    return std::array{glUniformMatrix2dv,   glUniformMatrix2x3dv, glUniformMatrix2x4dv,
                      glUniformMatrix3x2dv, glUniformMatrix3dv,   glUniformMatrix3x4dv,
                      glUniformMatrix4x2dv, glUniformMatrix4x3dv, glUniformMatrix4dv};
}

template <class Number>
void set_uniform(const Variable& uniform, const std::vector<Number>& values) {
    const int count = int(values.size()) / (uniform.rows * uniform.columns);
    if (uniform.columns == 1)
        vector_setters(values.data()).at(uniform.rows - 1)(uniform.location, count, values.data());
    else if constexpr (std::is_floating_point_v<Number>)
        matrix_setters(values.data())
            .at(3 * (uniform.columns - 2) + uniform.rows - 2)(uniform.location, count, GL_FALSE, values.data());
}

template <class Number>
void write_block_member(const Variable& member, const std::vector<Number>& values, std::vector<std::byte>& block) {
    for (int i = 0; i < int(values.size()); ++i) {
        const int row = i % member.rows, column = i / member.rows % member.columns;
        const bool by_rows = member.row_major && member.columns > 1;
        const std::size_t offset = member.offset + i / (member.rows * member.columns) * member.array_stride +
                                   (by_rows ? row : column) * member.matrix_stride +
                                   (by_rows ? column : row) * sizeof(Number);
        std::memcpy(&block.at(offset), &values[i], sizeof(Number));
    }
}

void choose_subroutines(const Program& program, std::span<const Bindings* const> bindings) {
    std::map<Stage, std::vector<GLuint>> chosen;
    for (const SubroutineUniform& uniform : program.subroutines) {
        std::vector<GLuint>& indices = chosen[uniform.stage];
        indices.resize(std::max<std::size_t>(indices.size(), uniform.location + 1));
        indices[uniform.location] = uniform.choices.at(find_binding<std::string>(uniform.name, bindings));
    }
    for (const auto& [stage, indices] : chosen)
        glUniformSubroutinesuiv(gl_shader_type(stage), GLsizei(indices.size()), indices.data());
}

Handle create_sampler(const Sampler& sampler, std::optional<Compare> compare) {
    constexpr std::array<GLint, 4> wraps{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT, GL_CLAMP_TO_BORDER};
    constexpr std::array<GLint, 3> nearest_by_mips{GL_NEAREST, GL_NEAREST_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_LINEAR};
    GLuint name = 0;
    glCreateSamplers(1, &name);
    glSamplerParameteri(name, GL_TEXTURE_WRAP_S, wraps.at(std::size_t(sampler.wrap_u)));
    glSamplerParameteri(name, GL_TEXTURE_WRAP_T, wraps.at(std::size_t(sampler.wrap_v)));
    glSamplerParameteri(name, GL_TEXTURE_WRAP_R, wraps.at(std::size_t(sampler.wrap_u)));
    glSamplerParameteri(name, GL_TEXTURE_MAG_FILTER, sampler.magnify_linear ? GL_LINEAR : GL_NEAREST);
    glSamplerParameteri(name, GL_TEXTURE_MIN_FILTER,
                        nearest_by_mips.at(std::size_t(sampler.mips)) + (sampler.minify_linear ? 1 : 0));
    glSamplerParameterfv(name, GL_TEXTURE_BORDER_COLOR, &sampler.border.r);
    if (compare) {
        glSamplerParameteri(name, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        glSamplerParameteri(name, GL_TEXTURE_COMPARE_FUNC, GL_NEVER + int(*compare));
    }
    return make_handle(name, [](unsigned old) { glDeleteSamplers(1, &old); });
}

}  // namespace

void UniformBinder::bind(const Program& program, std::span<const Bindings* const> bindings) {
    glUseProgram(program.id());
    // A uniform block takes either a whole buffer, or values for its members.
    std::vector<std::vector<std::byte>> blocks;
    block_buffers_.clear();
    for (const Block& block : program.uniform_blocks) {
        const Buffer* given = binding_if_any<Buffer>(block.name, bindings);
        block_buffers_.push_back(given != nullptr ? *given : Buffer());
        blocks.emplace_back(given != nullptr ? 0 : block.bytes);
    }

    int next_unit = 0, next_image_unit = 0;
    for (const Variable& uniform : program.uniforms) {
        if (uniform.is_texture()) {
            bind_textures(uniform, find_binding<std::vector<BoundTexture>>(uniform.name, bindings),
                          uniform.kind == Variable::Kind::image ? next_image_unit : next_unit);
            continue;
        }
        if (uniform.kind == Variable::Kind::counter)
            glBindBufferBase(GL_ATOMIC_COUNTER_BUFFER, uniform.block,
                             find_binding<Buffer>(uniform.name, bindings).id());
        if (uniform.kind >= Variable::Kind::counter || (uniform.block >= 0 && block_buffers_.at(uniform.block)))
            continue;
        as_uniform_type(uniform, find_binding<Bindings::Numbers>(uniform.name, bindings), [&](const auto& values) {
            if (uniform.block < 0)
                set_uniform(uniform, values);
            else
                write_block_member(uniform, values, blocks.at(uniform.block));
        });
    }
    units_used_ = std::max(units_used_, next_unit);

    for (GLuint i = 0; i < blocks.size(); ++i) {
        if (!block_buffers_[i]) block_buffers_[i] = Buffer(blocks[i]);
        glBindBufferBase(GL_UNIFORM_BUFFER, i, block_buffers_[i].id());
    }
    for (GLuint i = 0; i < program.storage_blocks.size(); ++i)
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, i,
                         find_binding<Buffer>(program.storage_blocks[i].name, bindings).id());
    choose_subroutines(program, bindings);
}

void UniformBinder::bind_textures(const Variable& uniform, const std::vector<BoundTexture>& textures, int& next_unit) {
    for (int i = 0; i < uniform.count; ++i, ++next_unit) {
        const BoundTexture& bound = textures.at(i);
        const GLuint texture = bound.texture ? bound.texture.id() : 0;
        if (uniform.kind == Variable::Kind::image) {
            GLint format = GL_RGBA8;
            if (bound.texture) glGetTextureLevelParameteriv(texture, 0, GL_TEXTURE_INTERNAL_FORMAT, &format);
            glBindImageTexture(next_unit, texture, bound.level, bound.layer ? GL_FALSE : GL_TRUE,
                               bound.layer.value_or(0), GL_READ_WRITE, format);
        } else {
            glBindTextureUnit(next_unit, texture);
            glBindSampler(next_unit, sampler_for(bound));
        }
        glUniform1i(uniform.location + i, next_unit);
    }
}

unsigned UniformBinder::sampler_for(const BoundTexture& bound) {
    for (const CachedSampler& cached : samplers_)
        if (cached.sampler == bound.sampler && cached.compare == bound.compare) return *cached.handle;
    return *samplers_
                .emplace_back(CachedSampler{bound.sampler, bound.compare, create_sampler(bound.sampler, bound.compare)})
                .handle;
}

void UniformBinder::unbind_textures() {
    constexpr int image_units = 8;
    glBindImageTextures(0, image_units, nullptr);
    glBindTextures(0, std::exchange(units_used_, 0), nullptr);
    constexpr std::size_t max_samplers = 256;  // Border colours make their number unbounded.
    if (samplers_.size() > max_samplers) samplers_.clear();
}

}  // namespace tintype::gl
