#pragma once

#include "render/debug/inspector.hpp"
#include "render/debug/probed_value.hpp"

namespace tintype {

// What one invocation of a shader has logged.
struct Trace {
    struct Entry {
        FilePosition where;
        std::string expression;
        int site;
        ProbedValue value;
    };

    std::string pass{};
    std::string object{};
    std::string place{};  // See Inspector::place_text().
    Json::Object part{};  // See Inspector::part_record().
    glsl::Stage stage{};
    glm::ivec3 id{0};
    int instance = 0;
    glm::vec3 tess_coord{0};
    float depth = 0;
    bool is_back_face = false;
    bool is_discarded = false;
    bool is_hidden = false;  // By the depth test, in the end.
    bool is_cut_short = false;
    std::vector<Entry> entries{};

    std::string invocation_text() const;  // Such as "pixel (3, 4)" or "vertex 7".
};

// Gathers the logs of the chosen invocations in the last frame.
class Tracer : public Inspector {
public:
    Tracer(glsl::ProbePlan probes, Focus wanted) : Inspector(std::move(probes), std::move(wanted)) {}

    // For `explain`. The focus is then in the target's own texels, and the rendering ends with that call.
    std::optional<glsl::Site> explained;
    std::optional<int> only_call;

    std::vector<Trace> traces;
    std::int64_t unlogged = 0;  // Invocations past the limit for one call.

    // A line for each pass whose own texels or invocations the focus lies beyond, and whether it lies within any call.
    std::map<std::string, std::string> misses;
    bool is_within_a_call = false;

    bool probes_stage(glsl::Stage stage) const override;
    bool needs_every_frame() const override { return only_call.has_value(); }
    void end_run() override;

private:
    // A fragment's depth is held against the depth buffer once its pass is complete.
    struct DepthCheck {
        std::size_t trace;
        gl::Target target;
        glm::ivec2 position;
        gl::Compare test;
    };

    bool wants(const UserCall& call) const override;
    gl::Buffer prepare(Probing& probing) override;
    void collect(const Probing& probing, const gl::Buffer& buffer) override;
    Trace read_trace(const Probing& probing, std::span<const std::int32_t> words) const;

    void check_range(const Probing& probing, glm::ivec3 id);

    int explained_site_ = 0;
    gl::Buffer buffer_;
    std::set<std::string> seen_logs_;
    std::vector<DepthCheck> depth_checks_;
};

}  // namespace tintype
