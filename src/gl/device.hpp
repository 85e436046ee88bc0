#pragma once

#include "base/cache.hpp"
#include "gl/apply_state.hpp"
#include "gl/context.hpp"
#include "gl/draw.hpp"
#include "gl/uniforms.hpp"

namespace tintype::gl {

// Owns a context, and issues its draws, dispatches and read-backs. No call leaves state that a later one depends on.
class Device {
public:
    explicit Device(const std::string& choice);

    const Context& context() const { return context_; }
    std::vector<std::pair<std::string, int>> limits() const;

    // Compiles and links a program. Programs are cached by their source text.
    ProgramPtr program(const ProgramText& text, const LinkOptions& options = {});
    // The same, cached by a key that determines the text and the options.
    ProgramPtr program(const std::string& key, const LinkOptions& options,
                       const std::function<ProgramText()>& make_text);

    // Whether the driver's compiler defines a macro, such as an extension's, for this version of GLSL.
    bool defines_macro(const std::string& version, Stage stage, const std::string& name);

    void clear(const Target& target, const Clear& clear);
    void draw(const Draw& draw) { draw_with(draw.program, draw); }
    void draw_with(const Program& program, const Draw& draw);  // In place of the draw's own.
    void dispatch(const Program& program, const std::vector<const Bindings*>& bindings, glm::ivec3 groups);

    // Makes what draws have written to images and buffers visible to all later calls. Throws if any call has failed.
    void finish_writes() const;

    // Reads `rows` rows of the first colour attachment, from `first_row` up. Throws if any GL call has failed.
    void read(const Target& target, int first_row, int rows, glm::vec4* pixels);
    void read_depth(const Target& target, float* depths);

    // Top row first.
    ImageF read(const Texture& texture);

    // Releases the textures that the last draws used.
    void end_job();

private:
    static void wait_for_draws();
    void bind_target(const Target& target);

    Context context_;
    Handle framebuffer_;
    Handle vertex_array_;
    Target bound_target_;
    VertexInputState vertex_input_;
    UniformBinder uniforms_;
    std::map<std::pair<Stage, std::string>, bool> macros_;
    Cache<ProgramPtr> programs_{{.bytes = 64 << 20, .entries = 48}};
};

}  // namespace tintype::gl
