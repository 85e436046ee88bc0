#include "gl/apply_state.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

namespace tintype::gl {
namespace {

GLenum gl_scalar_type(Scalar scalar) {
    constexpr std::array<GLenum, 8> codes{GL_FLOAT,          GL_INT,  GL_UNSIGNED_INT,  GL_SHORT,
                                          GL_UNSIGNED_SHORT, GL_BYTE, GL_UNSIGNED_BYTE, GL_HALF_FLOAT};
    return codes.at(std::size_t(scalar));
}

// The legacy attributes gl_Vertex, gl_Normal, gl_Color and gl_MultiTexCoord0 and 1 use fixed-function vertex arrays.
void bind_classic_attributes(const Geometry& geometry) {
    const auto bind = [&](const char* name, GLenum array, const auto& set_pointer, const auto& set_constant) {
        const auto found = geometry.attributes.find(name);
        const bool has_buffer = found != geometry.attributes.end() && found->second.buffer;
        (has_buffer ? glEnableClientState : glDisableClientState)(array);
        if (has_buffer) {
            glBindBuffer(GL_ARRAY_BUFFER, found->second.buffer.id());
            // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer.
            const auto* offset = reinterpret_cast<const void*>(found->second.offset);
            set_pointer(found->second.components, gl_scalar_type(found->second.scalar), found->second.stride, offset);
        } else if (found != geometry.attributes.end()) {
            set_constant(&found->second.constant.x);
        }
    };
    bind("gl_Vertex", GL_VERTEX_ARRAY, glVertexPointer, [](const float*) {});
    bind(
        "gl_Normal", GL_NORMAL_ARRAY, [](int, auto... rest) { glNormalPointer(rest...); }, glNormal3fv);
    bind("gl_Color", GL_COLOR_ARRAY, glColorPointer, glColor4fv);
    for (const GLenum unit : {0, 1}) {
        glClientActiveTexture(GL_TEXTURE0 + unit);
        bind(unit == 0 ? "gl_MultiTexCoord0" : "gl_MultiTexCoord1", GL_TEXTURE_COORD_ARRAY, glTexCoordPointer,
             [&](const float* value) { glMultiTexCoord4fv(GL_TEXTURE0 + unit, value); });
    }
}

// Each column of a matrix, and each element of an array, has a location of its own.
void bind_attribute(const Variable& input, const Attribute& attribute, std::vector<int>& enabled) {
    const bool is_integer = input.kind == Variable::Kind::ints || input.kind == Variable::Kind::uints;
    const int column_bytes = bytes_of(attribute.scalar) * attribute.components, columns = input.columns * input.count;
    for (int column = 0; column < columns; ++column) {
        const int location = input.location + column;
        if (!attribute.buffer) {
            const glm::vec4 value = input.columns == 1 ? attribute.constant : glm::mat4(1)[column % input.columns];
            const glm::ivec4 whole = value;
            is_integer ? glVertexAttribI4iv(location, &whole.x) : glVertexAttrib4fv(location, &value.x);
            continue;
        }
        glEnableVertexAttribArray(enabled.emplace_back(location));
        glBindVertexBuffer(location, attribute.buffer.id(), attribute.offset + GLintptr{column_bytes} * column,
                           attribute.stride != 0 ? attribute.stride : column_bytes * columns);
        if (is_integer)
            glVertexAttribIFormat(location, attribute.components, gl_scalar_type(attribute.scalar), 0);
        else
            glVertexAttribFormat(location, attribute.components, gl_scalar_type(attribute.scalar),
                                 attribute.normalized ? GL_TRUE : GL_FALSE, 0);
        glVertexBindingDivisor(location, attribute.divisor);
    }
}

// A compatibility context draws nothing unless attribute 0 or gl_Vertex comes from an array (OpenGL 4.5 compatibility
// profile, section 10.4). With a stride of 0, this one holds a constant.
void bind_constant_array(const Program& program, const Geometry& geometry, VertexInputState& state) {
    const auto input = std::ranges::find(program.attributes, 0, &Variable::location);
    const bool is_read = input != program.attributes.end();
    const bool is_integer = is_read && (input->kind == Variable::Kind::ints || input->kind == Variable::Kind::uints);
    const glm::vec4 value = !is_read              ? glm::vec4(0, 0, 0, 1)
                            : input->columns == 1 ? geometry.attributes.at(input->name).constant
                                                  : glm::mat4(1)[0];
    const glm::ivec4 whole = value;
    state.constant = Buffer(is_integer ? std::as_bytes(std::span(&whole, 1)) : std::as_bytes(std::span(&value, 1)));
    glEnableVertexAttribArray(state.enabled.emplace_back(0));
    glBindVertexBuffer(0, state.constant.id(), 0, 0);
    is_integer ? glVertexAttribIFormat(0, 4, GL_INT, 0) : glVertexAttribFormat(0, 4, GL_FLOAT, GL_FALSE, 0);
    glVertexBindingDivisor(0, 0);
}

}  // namespace

void bind_vertex_input(const Program& program, const Geometry& geometry, VertexInputState& state) {
    std::vector<int>& enabled = state.enabled;
    for (const int location : std::exchange(enabled, {})) glDisableVertexAttribArray(location);
    for (const Variable& input : program.attributes) {
        if (input.name.starts_with("gl_")) continue;
        const auto found = geometry.attributes.find(input.name);
        if (found == geometry.attributes.end())
            throw std::logic_error("internal error: nothing is bound to " + input.name);
        bind_attribute(input, found->second, enabled);
    }
    bind_classic_attributes(geometry);
    if (std::ranges::count(enabled, 0) == 0 && glIsEnabled(GL_VERTEX_ARRAY) == GL_FALSE)
        bind_constant_array(program, geometry, state);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, geometry.indices ? geometry.indices.id() : 0);
}

}  // namespace tintype::gl
