#include "compare/frames.hpp"

#include "base/text.hpp"
#include "compare/difference_image.hpp"
#include "compare/file_pair.hpp"
#include "image/subimages.hpp"

#include <fmt/core.h>

#include <cstring>
#include <utility>

namespace tintype::comparing {
namespace {

// The seconds by which frames may differ from the times that their encoder was given, in ways that add up.
struct Leeway {
    double rounded = 0;  // Either way.
    double held = 0;     // Only longer.

    void add(double seconds, const Playback& playback) {
        // Many encoders take one duration in milliseconds for all frames, such as 33 for 30 frames a second.
        if (std::abs(std::remainder(seconds, 0.01)) > 1e-9) rounded += 0.0005;
        // A duration that was rounded up to the shortest cannot be made up for by a shorter one.
        if (seconds > 0 && std::abs(seconds - playback.shortest) < 1e-9) held += playback.tick / 2;
    }
};

// A place in a file's subimages. Equal frames in a row count as one, since an encoder is free to merge them.
class Cursor {
public:
    explicit Cursor(const EncodedImage& file)
        : reader_(read_subimages(file.bytes, file.name)), ahead_(reader_->next()) {
        advance();
        is_still_ = is_last() && frames_ == 1;
    }

    // Past the last subimage, it keeps that one and becomes `has_ended`.
    void advance() {
        has_ended_ = is_last();
        if (has_ended_) return;
        start_ += current_->seconds;
        current_ = std::make_shared<Subimage>(std::move(*ahead_));
        frames_ = current_->index + 1;
        if (current_->level == 0) full_size_ = size_of(current_->image);
        if (playback()) leeway.add(current_->seconds, *playback());
        while ((ahead_ = reader_->next()) && playback() && is_repeat(ahead_->image)) {
            current_->seconds += ahead_->seconds;
            leeway.add(ahead_->seconds, *playback());
            ++frames_;
        }
    }

    Subimage& current() { return *current_; }
    std::shared_ptr<const AnyImage> picture() const { return {current_, &current_->image}; }
    std::pair<int, int> key() const {
        return {has_ended_ ? std::numeric_limits<int>::max() : current_->index, current_->level};
    }
    bool is_last() const { return !ahead_; }
    bool has_ended() const { return has_ended_; }
    bool is_still() const { return is_still_; }
    int frames() const { return frames_; }  // So far.
    double start() const { return start_; }
    double end() const { return start_ + current_->seconds; }
    glm::ivec2 full_size() const { return full_size_; }
    std::optional<Playback> playback() const { return reader_->playback(); }

    Leeway leeway;  // Of the frames up to the current one. Whoever has used it resets it.

private:
    bool is_repeat(const AnyImage& image) const {
        const auto bytes_of = [](const auto& frame) { return std::as_bytes(frame.pixels()); };
        const auto before = std::visit(bytes_of, current_->image), after = std::visit(bytes_of, image);
        return before.size() == after.size() && std::memcmp(before.data(), after.data(), before.size()) == 0;
    }

    std::unique_ptr<SubimageReader> reader_;
    std::optional<Subimage> ahead_;
    std::shared_ptr<Subimage> current_ = std::make_shared<Subimage>();
    glm::ivec2 full_size_{};
    double start_ = 0;
    int frames_ = 0;
    bool is_still_ = false;
    bool has_ended_ = false;
};

// Tells whether the current frames of two animations end together. The times may differ by less than a tick, and by
// the drift that the frames' leeway can explain. Leeway that was not needed is not saved up.
class Clock {
public:
    Clock(Cursor& expected, Cursor& actual)
        : expected_(expected), actual_(actual), slack_(std::max(tick(expected), tick(actual)) * (1 - 1e-6)) {}

    // The file whose frame ends first, or null if they end together.
    Cursor* first_to_end() const {
        const auto [least, most] = drift();
        return lead() + slack_ <= least ? &expected_ : lead() - slack_ >= most ? &actual_ : nullptr;
    }

    // For when they end together.
    void synchronize() {
        const auto [least, most] = drift();
        least_ = std::max(least, lead() - slack_);
        most_ = std::min(most, lead() + slack_);
        expected_.leeway = actual_.leeway = {};
    }

private:
    static double tick(const Cursor& file) { return file.playback()->tick; }
    double lead() const { return expected_.end() - actual_.end(); }

    std::pair<double, double> drift() const {
        const double rounded = std::max(expected_.leeway.rounded, actual_.leeway.rounded);
        const bool is_one_format = expected_.playback()->shortest == actual_.playback()->shortest;
        return {least_ - rounded - (is_one_format ? 0 : actual_.leeway.held),
                most_ + rounded + (is_one_format ? 0 : expected_.leeway.held)};
    }

    Cursor& expected_;
    Cursor& actual_;
    double slack_;
    double least_ = 0;  // The range of the drift when frames last ended together.
    double most_ = 0;
};

std::string frame_name(const Subimage& subimage) {
    std::vector<std::string> details;
    if (!subimage.name.empty()) details.push_back(subimage.name);
    if (subimage.level > 0) details.push_back(fmt::format("level {}", subimage.level));
    return fmt::format("frame {}", subimage.index) + (details.empty() ? "" : " (" + join(details, ", ") + ")");
}

std::string plays_in_words(std::int64_t plays) {
    return plays == 0 ? "for ever" : plays == 1 ? "once" : counted(plays, "time");
}

class FramePair {
public:
    FramePair(Cursor expected, Cursor actual, const CompareOptions& options, DrawDifference draw)
        : expected_(std::move(expected)), actual_(std::move(actual)), options_(options), draw_(draw) {}

    FileComparison run() {
        const auto has_time = [](const Cursor& file) { return file.is_still() || file.playback(); };
        if (has_time(expected_) && has_time(actual_))
            compare_in_time();
        else
            compare_by_index();
        if (expected_.is_still() && actual_.is_still()) result_.frame.reset();
        result_.frames = std::max(expected_.frames(), actual_.frames());
        return std::move(result_);
    }

private:
    // Pages and surfaces. A smaller copy counts only where both files have it: making one does not change an image.
    void compare_by_index() {
        while (!expected_.has_ended() || !actual_.has_ended()) {
            if (expected_.key() == actual_.key()) {
                if (!compare_and_report(expected_)) return;
                advance_both();
                continue;
            }
            Cursor& only = expected_.key() < actual_.key() ? expected_ : actual_;
            if (only.current().level == 0) return report_missing(only);
            only.advance();
        }
    }

    // Compares what the two files show at each moment. A still is shown for as long as the other file lasts.
    void compare_in_time() {
        if (!compare_and_report(expected_)) return;
        if (expected_.is_still() || actual_.is_still()) {
            Cursor& other = expected_.is_still() ? actual_ : expected_;
            do other.advance();
            while (!other.has_ended() && compare_and_report(other));
            return;
        }
        Clock clock(expected_, actual_);
        while (!expected_.is_last() || !actual_.is_last()) {
            Cursor* const first = clock.first_to_end();
            if (first == nullptr && !expected_.is_last() && !actual_.is_last()) {
                clock.synchronize();
                advance_both();
                if (!compare_and_report(expected_)) return;
                continue;
            }
            // Only one file goes on to its next frame. That is no change if the picture is the same but for noise.
            const bool is_expected = first == nullptr ? actual_.is_last() : first == &expected_;
            Cursor& early = is_expected ? expected_ : actual_;
            Cursor& late = is_expected ? actual_ : expected_;
            if (early.is_last()) return report_lengths(early);
            early.advance();
            if (first == nullptr && !compare_current().same()) return report_missing(early);
            if (!compare_and_report(early)) return explain_by_timing(late, early.current().index);
        }
        if (const Cursor* first = clock.first_to_end()) return report_lengths(*first);
        if (expected_.playback()->plays != actual_.playback()->plays)
            report_timing(fmt::format("the animation plays {}, and was expected to play {}",
                                      plays_in_words(actual_.playback()->plays),
                                      plays_in_words(expected_.playback()->plays)));
    }

    void advance_both() {
        const Future<void> reading([&] { actual_.advance(); });
        expected_.advance();
        reading.get();
    }

    CompareOptions current_options() {
        if (expected_.current().level == 0) return options_;
        return scaled_options(options_, glm::dvec2(0), expected_.full_size(), size_of(expected_.current().image));
    }

    Comparison compare_current() {
        Subimage& before = expected_.current();
        Subimage& after = actual_.current();
        const CompareOptions options = current_options();
        const glm::ivec2 size = size_of(before.image);
        if (before.level > 0 && (size != size_of(after.image) || ignores_every_pixel(size, options))) return {};
        // Converting may clip colours, so two images of one colour space are compared as they are stored.
        if (before.space != after.space)
            for (Subimage* subimage : {&before, &after})
                apply_color_space(subimage->image, std::exchange(subimage->space, {}));
        return compare(before.image, after.image, options);
    }

    // Keeps the first frame that fails, or else the first that differs. Returns whether this one passes.
    bool compare_and_report(Cursor& named) {
        Comparison comparison = compare_current();
        const bool same = comparison.same();
        if (result_.layers.empty() || !same ||
            (comparison.differing_pixels > 0 && result_.comparison().differing_pixels == 0))
            report(named.current(), std::move(comparison), expected_.picture(), actual_.picture());
        return same;
    }

    void report(const Subimage& named, Comparison comparison, std::shared_ptr<const AnyImage> expected,
                std::shared_ptr<const AnyImage> actual) {
        if (draw_ == DrawDifference::always || (draw_ == DrawDifference::on_failure && !comparison.same()))
            result_.difference = difference_image(*expected, *actual, comparison, current_options());
        result_.pair = {std::move(expected), std::move(actual), current_options()};
        result_.layers.resize(1);
        result_.layers[0].comparison = std::move(comparison);
        result_.frame = {named.index, frame_name(named)};
    }

    void report_missing(Cursor& only) {
        const auto none = std::make_shared<const AnyImage>(Image8(0, 0));
        const auto expected = &only == &expected_ ? only.picture() : none;
        const auto actual = &only == &actual_ ? only.picture() : none;
        Comparison comparison = compare(*expected, *actual);
        comparison.tripped = {Rule::frame};
        report(only.current(), std::move(comparison), expected, actual);
    }

    // For pictures that match.
    void report_timing(std::string text) {
        Comparison comparison = compare_current();
        comparison.tripped = {Rule::timing};
        report(expected_.current(), std::move(comparison), expected_.picture(), actual_.picture());
        result_.timing = std::move(text);
    }

    // `shorter` is at its last frame, and the other file shows that picture for longer.
    void report_lengths(const Cursor& shorter) {
        const Cursor& other = &shorter == &expected_ ? actual_ : expected_;
        report_timing(other.is_last() ? fmt::format("the animation ends at {:.6g} s, and was expected to at {:.6g} s",
                                                    actual_.end(), expected_.end())
                                      : fmt::format("the {} animation ends at {:.6g} s, and the other goes on",
                                                    &shorter == &expected_ ? "expected" : "actual", shorter.end()));
    }

    // One file has shown a new picture first. If that is the `late` file's next one too, only its time differs.
    void explain_by_timing(Cursor& late, int index) {
        late.advance();
        if (late.has_ended() || !compare_current().same()) return;
        std::vector<Rule>& tripped = result_.layers[0].comparison.tripped;
        tripped.insert(tripped.begin(), Rule::timing);
        // Where frames differ by no more than noise, `late` may be several behind.
        do {
            result_.timing = fmt::format("it starts at {:.6g} s, and was expected to at {:.6g} s", actual_.start(),
                                         expected_.start());
            late.advance();
        } while (!late.has_ended() && late.current().index <= index && compare_current().same());
    }

    Cursor expected_;
    Cursor actual_;
    const CompareOptions& options_;
    DrawDifference draw_;
    FileComparison result_;
};

}  // namespace

FileComparison compare_frames(const EncodedImage& expected, const EncodedImage& actual, const CompareOptions& options,
                              DrawDifference draw) {
    auto [before, after] = read_both([&] { return Cursor(expected); }, [&] { return Cursor(actual); });
    return FramePair(std::move(before), std::move(after), options, draw).run();
}

}  // namespace tintype::comparing
