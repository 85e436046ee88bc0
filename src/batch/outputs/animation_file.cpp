#include "batch/outputs/animation_file.hpp"

#include "base/hash.hpp"
#include "base/json_view.hpp"
#include "base/limits.hpp"
#include "image/decode.hpp"
#include "image/gif.hpp"
#include "image/png.hpp"
#include "image/webp.hpp"

#include <fmt/core.h>
#include <utility>

namespace tintype {

std::string animation_key(JobScene scene, World& world, const Sequence& sequence) {
    if (scene.run) scene.json.set("time", scene.run->first);
    if (sequence.turntable > 0) scene.json.find("camera")->erase("turn");
    return content_hash(fmt::format("{} {} {} {} {}", job_key(scene, world), sequence.first, sequence.count,
                                    sequence.turntable, sequence.advances_time));
}

void store_frame(Outcome& outcome, const OutputTarget& target, const Image8& image, double fps,
                 const std::string& note) {
    outcome.frame = target.kind == OutputTarget::Kind::webp ? encode_webp_frame(image) : encode_png(image);
    outcome.details.set("animation", Json::Object{{"fps", fps}, {"note", note}});
}

std::optional<OutputFile> AnimationFile::add(int frame, const Outcome& outcome) {
    if (is_abandoned_) return std::nullopt;
    bytes_ += outcome.frame.size();
    is_abandoned_ = outcome.status != Status::done || outcome.frame.empty() || bytes_ > limits::asset_bytes;
    if (is_abandoned_) frames_.clear();
    if (bytes_ > limits::asset_bytes)
        throw bad_file(target_.path, "the frames are larger than the limit of 2 GiB", "take fewer or smaller frames");
    if (is_abandoned_) return std::nullopt;
    frames_[frame] = outcome.frame;
    if (std::ssize(frames_) < sequence_.count) return std::nullopt;

    std::vector<std::string> frames;
    for (auto& [number, bytes] : std::exchange(frames_, {})) frames.push_back(std::move(bytes));
    const JsonView settings = JsonView(outcome.details)["animation"];
    const std::string note = settings["note"].string();
    constexpr double seconds_per_turn = 4;
    const double seconds =
        sequence_.advances_time ? 1 / settings["fps"].number() : seconds_per_turn / sequence_.turntable;
    const auto decoded = [&](std::size_t i) { return std::get<Image8>(decode_image(frames[i], target_.path)); };
    return OutputFile{target_.path, target_.kind == OutputTarget::Kind::webp
                                        ? encode_webp(frames, seconds, note)
                                        : encode_gif(frames.size(), decoded, seconds, note)};
}

}  // namespace tintype
