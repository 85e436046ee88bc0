#pragma once

#include "base/json.hpp"
#include "gl/device.hpp"
#include "glsl/instrument.hpp"

namespace tintype {

// A user's program with probes in it.
struct ProbedProgram {
    gl::ProgramPtr program{};  // Null if no probe lies in it.
    std::vector<glsl::Site> sites{};
    bool counts_y_down = false;      // In gl_FragCoord.
    bool has_side_effects = false;   // It writes images or buffers, so it must not run twice.
    bool is_layered = false;         // It chooses the layer of each primitive.
    std::set<glsl::Stage> stages{};  // Those that have source.
    std::map<glsl::Stage, std::string> spirv_files{};
};

// A face, a layer and a mip level of a target.
using TargetPart = glm::ivec3;
inline constexpr std::array<const char*, 3> target_part_names{"face", "layer", "level"};

// What is running. By default it is the built-in frame.
struct RunningPass {
    std::string name = "render";
    std::optional<int> earlier_frame{};
    bool runs_once = false;
    bool feeds_later_shaders = false;
    std::optional<int> repeat{};  // If it has several.
    TargetPart part{0};
    TargetPart first_part{0};       // Of those that the pass draws.
    TargetPart part_counts{1};      // Of its target.
    bool is_layered = false;        // One run reaches all faces and layers.
    bool has_own_texels = false;    // Its target has a fixed size, so it is no picture of the image.
    std::optional<Rect> picture{};  // The part of its target that is such a picture, from the top left, if not all.
    bool is_stored_upside_down = false;  // The target's first row is the top, whatever the shader's convention.

    // A slice is a face or a layer, numbered as OpenGL does.
    int slice_of(TargetPart any) const { return any.y * part_counts.x + any.x; }
    TargetPart part_at(int slice) const { return {slice % part_counts.x, slice / part_counts.x, part.z}; }
};

// Which invocations to look at.
struct Focus {
    enum class Kind { everything, pixel, vertex, invocation };

    Kind kind = Kind::everything;
    glm::ivec3 id{-1};    // A negative component matches any.
    std::string pass{};   // If set, no other pass counts.
    TargetPart part{-1};  // A negative component stands for the first that a pass draws, or else for every one.
    bool takes_every_part = false;

    bool includes(glsl::Stage stage) const;
    bool includes(const RunningPass& running) const;
    TargetPart part_in(const RunningPass& running) const;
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
    explicit Inspector(glsl::ProbePlan probes, Focus wanted = {}) : plan(std::move(probes)), focus(std::move(wanted)) {}
    Inspector(const Inspector&) = delete;
    Inspector& operator=(const Inspector&) = delete;
    virtual ~Inspector() = default;

    glsl::ProbePlan plan;
    Focus focus;
    RunningPass pass;
    Rect eye{};                             // The part of the image that is being drawn.
    bool keeps_picture = false;             // Every wanted call is made once, in whole, with its probes.
    bool repeats_draw = false;              // The draw has been made already, so it must change nothing.
    std::map<std::string, FileData> files;  // All users' source that has been compiled, by name.

    // What it has seen, so that finding nothing can be told from looking at nothing.
    std::set<std::string> passes;  // Those that have made a call.
    TargetPart part_counts{1};     // The most that the targets of the focus's passes have.
    bool has_seen_part = false;
    std::set<glsl::Stage> stages;       // Those of the wanted calls that have source.
    std::set<std::string> spirv_files;  // Those that it would have probed, if they had source.
    bool has_probed = false;

    virtual bool probes_stage(glsl::Stage) const { return true; }
    virtual void add_sites(const std::vector<glsl::Site>&) {}
    // Whether the frames before the last must all run, even if an earlier job has left a checkpoint.
    virtual bool needs_every_frame() const { return false; }

    // Call it once for each call, in order. If it returns null, make the call as usual.
    const ProbedProgram* take(const UserCall& call, const std::function<const ProbedProgram&()>& probed);

    // `more` feeds what only the probes have made active.
    void draw(gl::Device& device, const gl::Draw& draw, const ProbedProgram& probed, const gl::Bindings& more,
              const UserCall& call);
    void dispatch(gl::Device& device, std::vector<const gl::Bindings*> bindings, glm::ivec3 groups,
                  const ProbedProgram& probed, const UserCall& call);

    // Call it after draw(). `draw_again` has another inspector make that draw once more, with its own probes.
    virtual void follow_up(const std::function<void(Inspector&)>& /*draw_again*/) {}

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
        std::vector<Rect> only_areas{};          // If there are any, the draw may leave out the rest.
    };

    virtual bool wants(const UserCall& call) const = 0;
    // Completes the header, and returns a buffer that has room for it.
    virtual gl::Buffer prepare(Probing& probing) = 0;
    virtual void collect(const Probing& probing, const gl::Buffer& buffer) = 0;

    int call_number() const { return calls_; }
    // The texel of the call's target that shows a pixel of the image.
    glm::ivec2 texel_for(glm::ivec2 pixel, const UserCall& call) const;
    glm::ivec2 framebuffer_position(glm::ivec2 texel, const Probing& probing) const;
    // The slice of a layered pass that the focus chooses, or -1 for any.
    int wanted_slice() const;
    // Such as `pass "blur", repeat 2, level 0, object "floor"`. In a layered pass, `slice` is the one to name, or -1.
    std::string place_text(const UserCall& call, int slice = -1) const;
    Json::Object part_record(int slice) const;  // The face, layer and level, where the target has several.

    static void set_wanted_id(Header& header, glm::ivec3 id);

private:
    gl::Bindings start(Probing& probing);

    int calls_ = 0;
};

}  // namespace tintype
