#pragma once

#include "render/user_shaders/user_inputs.hpp"
#include "render/user_shaders/user_program.hpp"

namespace tintype {

// A user's program, placed on a target. What its conventions mean for a draw is settled here, for materials and for
// passes alike.
class UserDraw {
public:
    // `program` must outlive it. The target may be a tile of the view's whole image.
    UserDraw(UserProgram& program, FragmentEpilogue epilogue, const gl::Target& target, const ViewSettings& view,
             bool is_target_top_down = false);

    const gl::Program& program() const { return program_.finished(epilogue_); }

    // Turns a draw and its matrices from OpenGL's conventions to the program's. This must outlive the draw.
    void orient(gl::Draw& draw, BuiltInUniforms& built_ins) const;

    // It puts a triangle that covers the whole image where that lies in the tile.
    const glm::dmat4& whole_to_tile() const { return whole_to_tile_; }

    // Makes a draw that has been fed, or has the job's inspector make it.
    void submit(const gl::Draw& draw, const UserInputs& inputs, const BuiltInUniforms& built_ins,
                bool is_main_view = true) const;

    gl::Bindings bindings;  // The epilogue's uniforms.

private:
    UserProgram& program_;
    FragmentEpilogue epilogue_;
    bool is_target_top_down_;
    bool flips_y_;
    glm::ivec2 whole_size_;
    glm::ivec2 corner_;
    glm::dmat4 whole_to_tile_{1};
};

// A draw with the state of a user's pass. `program` and `target` must outlive it.
gl::Draw draw_with_state(const gl::Program& program, const gl::Target& target, const UserPass& pass,
                         const gl::Depth& depth);

}  // namespace tintype
