#pragma once

#include "gl/device.hpp"
#include "glsl/instrument.hpp"

namespace tintype {

// A user's program with probes in it.
struct ProbedProgram {
    gl::ProgramPtr program{};  // Null if no probe lies in it.
    std::vector<glsl::Site> sites{};
    bool counts_y_down = false;     // In gl_FragCoord.
    bool has_side_effects = false;  // It writes images or buffers, so it must not run twice.
};

// What is running. By default it is the built-in frame.
struct RunningPass {
    std::string name = "render";
    std::optional<int> earlier_frame{};
    bool feeds_later_shaders = false;
    std::string part{};             // Which repeat, face, layer or level, if it has several.
    bool has_own_texels = false;    // Its target has a fixed size, so it is no picture of the image.
    std::optional<Rect> picture{};  // The part of its target that is such a picture, from the top left, if not all.
    bool is_stored_upside_down = false;  // The target's first row is the top, whatever the shader's convention.
};

// One draw or dispatch of a user's program.
struct UserCall {
    std::string object{};
    glm::ivec3 size{1};             // Of the whole target, or in invocations.
    glm::ivec2 corner{0};           // A tile's offset in the whole target, from the bottom left.
    bool moves_frag_coord = true;   // gl_FragCoord counts from the whole target's corner, not from the tile's.
    bool is_main_view = true;       // It is not for a shadow map, a mirror or the like.
    bool can_change_probes = true;  // Its program can be made again for another inspector.
};

// Thrown through the renderer by an inspector that has found what it looks for.
struct InspectionOver {};

// Runs users' programs with probes, and gathers what they report. The renderer sends it all their calls.
class Inspector {
public:
    explicit Inspector(glsl::ProbePlan probes) : plan(std::move(probes)) {}
    Inspector(const Inspector&) = delete;
    Inspector& operator=(const Inspector&) = delete;
    virtual ~Inspector() = default;

    glsl::ProbePlan plan;
    RunningPass pass;
    Rect eye{};                             // The part of the image that is being drawn.
    bool keeps_picture = false;             // Every wanted call is made once, in whole, with its probes.
    std::map<std::string, FileData> files;  // All users' source that has been compiled, by name.

    std::set<std::string> passes;  // Those that have made a call.

    virtual bool probes_stage(glsl::Stage) const { return true; }
    virtual void add_sites(const std::vector<glsl::Site>&) {}
    // Whether the frames before the last must all run, even if an earlier job has left a checkpoint.
    virtual bool needs_every_frame() const { return false; }

    // Call it once for each call, in order. If it returns false, make the call as usual.
    bool take(const UserCall& call);

    // `more` feeds what only the probes have made active.
    void draw(gl::Device& device, const gl::Draw& draw, const ProbedProgram& probed, const gl::Bindings& more,
              const UserCall& call);
    void dispatch(gl::Device& device, std::vector<const gl::Bindings*> bindings, glm::ivec3 groups,
                  const ProbedProgram& probed, const UserCall& call);

    // The inspector that is to make the last draw once more, with its own probes, if there is one.
    virtual Inspector* follower() { return nullptr; }

    // Call it when a run of a pass, or a frame, is complete.
    virtual void end_run() {}

protected:
    using Header = std::array<std::int32_t, glsl::probe_header::size>;

    // One call as the subclasses see it.
    struct Probing {
        const UserCall& call;
        const ProbedProgram& probed;
        const gl::Draw* draw;  // Null for a dispatch.
        Header header{};
        std::optional<glm::ivec2> only_pixel{};  // If set, no other fragment is of interest. It is from the top left.
    };

    virtual bool wants(const UserCall& call) const = 0;
    // Completes the header, and returns a buffer that has room for it.
    virtual gl::Buffer prepare(Probing& probing) = 0;
    virtual void collect(const Probing& probing, const gl::Buffer& buffer) = 0;

    int call_number() const { return calls_; }
    // The texel of the call's target that shows a pixel of the image.
    glm::ivec2 texel_for(glm::ivec2 pixel, const UserCall& call) const;
    glm::ivec2 framebuffer_position(glm::ivec2 texel, const Probing& probing) const;
    std::string place_text(const UserCall& call) const;  // Such as `pass "blur", repeat 2, object "floor"`.

    static void set_wanted_id(Header& header, glm::ivec3 id);
    static std::vector<std::int32_t> read_words(const gl::Buffer& buffer, std::size_t first, std::size_t count);

private:
    gl::Bindings start(Probing& probing);

    int calls_ = 0;
};

}  // namespace tintype
