#pragma once

#include "batch/commands/debug_command.hpp"
#include "batch/jobs/plan.hpp"
#include "batch/outputs/output_targets.hpp"
#include "image/raster.hpp"

// The values of options that have a syntax of their own. Each throws bad input that shows the right form.
namespace tintype {

// The options that change scenes, as typed.
struct SceneArguments {
    std::optional<std::string> size{};
    std::optional<std::string> samples{};
    std::optional<std::string> time{};
    std::optional<std::string> fps{};
    std::optional<std::string> frames{};
    std::optional<std::string> up{};
    int turntable = 0;
    bool trace = false;
    bool ground = false;
    std::optional<std::string> margin{};
    std::optional<std::string> background{};
    std::optional<std::string> environment{};
    std::vector<std::string> effects{};
    std::vector<std::string> uniforms{};
    std::vector<std::string> sets{};
};

// --set comes last, so that it can adjust what the others add.
std::vector<Change> parse_changes(const SceneArguments& arguments);

Sequence parse_sequence(const SceneArguments& arguments);
AovKinds parse_aov_kinds(const std::vector<std::string>& lists);
std::vector<std::string> parse_views(const std::vector<std::string>& lists);
Shard parse_shard(const std::string& text);
Rect parse_rectangle(const std::string& text);

struct DebugArguments {
    std::optional<std::string> pixel{};
    std::optional<std::string> vertex{};
    std::optional<std::string> invocation{};
    std::string pass{};
    std::array<std::optional<std::string>, 3> part{};  // See TargetPart.
    std::vector<std::string> printed{};
    std::optional<std::string> shown{};
    bool finds_non_finite = false;
    std::string output{};
    std::optional<std::string> against{};
};

DebugOptions parse_debug_options(const DebugArguments& arguments);

}  // namespace tintype
