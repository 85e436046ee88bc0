#include "regress/causes/fingerprints.hpp"

#include "base/hash.hpp"
#include "base/text.hpp"
#include "batch/outputs/pass_dump.hpp"
#include "render/debug/invocation_picker.hpp"
#include "render/pipeline/compiled_pass.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <ranges>
#include <utility>

namespace tintype {
namespace {

constexpr const char* start_ending = " at the start";
constexpr int regions_across = 4;
constexpr int most_bands = 64;   // Of rows, of columns and of slices. More would only swell the golden.
constexpr int cells_across = 8;  // They tell which of the changed rows and columns go together.
const glm::dvec4 channel_weights(0.4, 0.3, 0.2, 0.1);  // Unequal, so that swapped channels show.

// Where the parts of an output have their places in its sketch.
struct SketchLayout {
    glm::ivec3 size;
    glm::ivec3 bands = glm::min(size, most_bands);
    glm::ivec2 cells = glm::min(glm::ivec2(size), cells_across);

    int band(int axis, int at) const { return int(std::int64_t{at} * bands[axis] / size[axis]); }
    int place(int axis, int at) const { return (axis > 0 ? bands.x : 0) + (axis > 1 ? bands.y : 0) + band(axis, at); }
    int cell_place(glm::ivec2 texel) const {
        const glm::ivec2 cell = texel * cells / glm::ivec2(size);
        return bands.x + bands.y + bands.z + cell.y * cells.x + cell.x;
    }
    int places() const { return cell_place(glm::ivec2(size) - 1) + 1; }
};

int side_for(const gl::Buffer& buffer) {
    const std::size_t words = buffer.bytes() / 4;
    return std::max(int(std::ceil(std::sqrt(double(words) / 4))), 1);
}

// A buffer has no type. Small integers would be tiny as floats, and negative ones NaN, so those count as integers.
Raster<glm::dvec4> as_texels(const gl::Buffer& buffer) {
    const std::vector<std::int32_t> words = buffer.values(buffer.bytes() / 4);
    Raster<glm::dvec4> texels(side_for(buffer), side_for(buffer), glm::dvec4(0));
    for (std::size_t i = 0; i < words.size(); ++i) {
        const auto real = std::bit_cast<float>(words[i]);
        texels.data()[i / 4][int(i % 4)] = std::isnormal(real)                                    ? double(real)
                                           : words[i] == std::numeric_limits<std::int32_t>::min() ? 0
                                                                                                  : words[i];
    }
    return texels;
}

// Large values are compressed, so that one bright texel does not outweigh the rest.
glm::dvec4 compressed(const glm::dvec4& texel) {
    return glm::asinh(glm::clamp(glm::mix(texel, glm::dvec4(-1e30), glm::isnan(texel)), -1e30, 1e30));
}

std::vector<double> statistics_of(const Raster<glm::dvec4>& texels) {
    constexpr int regions = regions_across * regions_across;
    std::vector<double> sums(2 * (4 + regions));
    std::vector<glm::dvec4> row(texels.width());
    for (int y = 0; y < texels.height(); ++y) {
        for (int x = 0; x < texels.width(); ++x) {
            const glm::dvec4 value = compressed(texels.at(x, y));
            const glm::dvec4 change =
                glm::abs(value - (y > 0 ? row[x] : value)) + glm::abs(value - (x > 0 ? row[x - 1] : value));
            row[x] = value;
            const int region =
                4 + y * regions_across / texels.height() * regions_across + x * regions_across / texels.width();
            for (int channel = 0; channel < 4; ++channel) {
                sums[2 * channel] += value[channel];
                sums[2 * channel + 1] += change[channel];
            }
            sums[2 * region] += regions * glm::dot(value, channel_weights);
            sums[2 * region + 1] += regions * glm::dot(change, channel_weights);
        }
    }
    for (double& sum : sums) sum /= double(texels.count());
    return sums;
}

std::vector<double> slice_means_of(const Raster<glm::dvec4>& texels, const SketchLayout& layout) {
    if (layout.size.z == 1) return {};
    std::vector<double> sums(layout.bands.z);
    for (int y = 0; y < texels.height(); ++y)
        for (const glm::dvec4& texel : std::span(texels.row(y), texels.width()))
            sums[layout.band(2, y / layout.size.y)] += glm::dot(compressed(texel), channel_weights);
    for (double& sum : sums) sum *= layout.bands.z / double(texels.count());
    return sums;
}

std::string sketch_of(const Raster<glm::dvec4>& texels, const SketchLayout& layout) {
    std::vector<std::uint64_t> sums(layout.places());
    for (int row = 0; row < texels.height(); ++row) {
        const int y = row % layout.size.y, row_place = layout.place(1, y),
                  slice_place = layout.place(2, row / layout.size.y);
        for (int x = 0; x < texels.width(); ++x) {
            // Multiplicative hashing by 2^64 over the golden ratio, as in Knuth's section 6.4.
            std::uint64_t hash = std::uint64_t(row) * texels.width() + x;
            for (const std::uint64_t bits : std::bit_cast<std::array<std::uint64_t, 4>>(texels.at(x, row)))
                hash = (std::rotl(hash, 29) ^ bits) * 0x9E3779B97F4A7C15;
            hash = (hash ^ hash >> 32) * 0x9E3779B97F4A7C15;
            for (const int place : {layout.place(0, x), row_place, slice_place, layout.cell_place({x, y})})
                sums[place] += hash;
        }
    }
    std::string sketch;
    for (const std::uint64_t sum : sums) sketch += fmt::format("{:02x}", sum >> 56);
    return sketch;
}

std::string numbers_text(const std::vector<double>& numbers) {
    return fmt::format("{:.4g}", fmt::join(numbers, " "));
}

std::vector<double> numbers_in(const std::string& text) {
    std::vector<double> numbers;
    for (const std::string& number : split(text, ' '))
        if (!number.empty()) numbers.push_back(std::strtod(number.c_str(), nullptr));
    return numbers;
}

// The index at which two lists differ most, of `count` entries that lie `step` apart.
int most_different(const std::vector<double>& a, const std::vector<double>& b, int first, int count, int step) {
    const std::vector<double> rounded = numbers_in(numbers_text(b));
    std::vector<double> differences(count);
    for (int i = 0; i < count * step; ++i) differences[i / step] += std::abs(a[first + i] - rounded[first + i]);
    return int(std::ranges::max_element(differences) - differences.begin());
}

// Drivers differ by a small share of each value, and in a few texels along edges.
bool are_close(const Fingerprint& a, const Fingerprint& b) {
    if (a.texels != b.texels || a.statistics.size() != b.statistics.size()) return false;
    std::array<double, 2> largest{};
    for (std::size_t i = 0; i < a.statistics.size(); ++i)
        largest.at(i % 2) = std::max(largest.at(i % 2), std::abs(a.statistics[i]));
    const double edges = largest[1] / std::sqrt(double(a.texels));
    for (std::size_t i = 0; i < a.statistics.size(); ++i) {
        const double allowed = i % 2 == 0 ? 0.002 * largest[0] + edges : 0.03 * largest[1] + 0.0002 * largest[0];
        if (std::abs(a.statistics[i] - b.statistics[i]) > allowed) return false;
    }
    // A slice is held to what a region is, with more room for edges if it has fewer texels.
    const double slices = double(std::min(a.slice_means.size(), b.slice_means.size()));
    const double slice_edges = edges * std::max(slices / (regions_across * regions_across), 1.0);
    for (std::size_t i = 0; double(i) < slices; ++i)
        if (std::abs(a.slice_means[i] - b.slice_means[i]) >
            0.002 * std::max(largest[0], std::abs(a.slice_means[i])) + slice_edges)
            return false;
    return true;
}

// The last entry differs. An earlier one counts if its values may reach that one.
std::vector<Suspect> upstream_of_last(const std::vector<Suspect>& all) {
    std::vector<Suspect> kept{all.back()};
    for (const Suspect& earlier : std::views::reverse(all)) {
        const std::string& name = earlier.now->source.name;
        const auto reads_it = [&](const Suspect& later) {
            return name == image_target || later.now->source.read.contains(name);
        };
        if (earlier.now->pass != all.back().now->pass && std::ranges::any_of(kept, reads_it)) kept.push_back(earlier);
    }
    std::ranges::reverse(kept);
    return kept;
}

std::string output_text(const Fingerprint& fingerprint) {
    return fingerprint.output.starts_with('@') ? fingerprint.output : "the " + fingerprint.output;
}

}  // namespace

Json Fingerprint::to_json() const {
    Json json = Json::Object{{"pass", pass},
                             {"output", output},
                             {"hash", hash},
                             {"texels", texels},
                             {"statistics", numbers_text(statistics)},
                             {"sketch", sketch}};
    if (!slice_means.empty()) json.set("slices", numbers_text(slice_means));
    return json;
}

Fingerprint Fingerprint::from_json(const JsonView& json) {
    return {json["pass"].string(),
            json["output"].string(),
            json["hash"].string(),
            json["texels"].count(),
            numbers_in(json["statistics"].string()),
            numbers_in(json["slices"].string("")),
            json["sketch"].string("")};
}

Fingerprinter::Fingerprinter(const Scene& scene) {
    add_material_references(scene, read_by_materials_);
}

std::vector<Fingerprint> Fingerprinter::take() {
    sum_up();
    std::set<std::string> carried;
    for (bool has_grown = true; has_grown;) {
        const std::size_t count = carried.size();
        follow_image_back(carried);
        has_grown = carried.size() > count;
    }
    return std::move(fingerprints_);
}

// Marks the outputs that the image or `carried` depends on, and adds to that what a frame takes from the one before.
void Fingerprinter::follow_image_back(std::set<std::string>& carried) {
    std::set<std::string> wanted{image_target};
    std::size_t end = fingerprints_.size();
    bool is_later_frame = false;
    for (const Step& step : std::views::reverse(steps_)) {
        if (std::exchange(is_later_frame, !step.is_start) && step.is_start)
            for (const std::string& name : wanted)
                if (name.starts_with('@')) carried.insert(name);
        bool is_needed = false;
        for (std::size_t i = step.first; i < end; ++i) {
            Fingerprint::Source& source = fingerprints_[i].source;
            // The image's fingerprint also stands for the depth that was drawn with it.
            source.reaches_image = wanted.contains(source.name) || carried.contains(source.name) ||
                                   (source.name == image_target && wanted.contains(image_depth_target));
            is_needed = is_needed || source.reaches_image;
        }
        end = step.first;
        for (const std::string& name : step.replaced) wanted.erase(name);
        if (is_needed) wanted.insert(step.read.begin(), step.read.end());
    }
}

void Fingerprinter::add(const std::string& pass, bool is_start, const Fingerprint::Source& source, ReadTexels read) {
    const std::string output = source.name + (source.level > 0 ? fmt::format(", level {}", source.level) : "") +
                               (is_start ? start_ending : "");
    const std::int64_t texels = std::int64_t{source.size.x} * source.size.y * source.size.z;
    fingerprints_.push_back({.pass = pass, .output = output, .texels = texels, .source = source});
    copies_.push_back(std::move(read));
    constexpr std::int64_t most_copied = 16 << 20;
    copied_texels_ += texels;
    if (copied_texels_ > most_copied) sum_up();
}

void Fingerprinter::sum_up() {
    auto fingerprint = fingerprints_.end() - std::ssize(copies_);
    for (const ReadTexels& read : std::exchange(copies_, {})) {
        const Raster<glm::dvec4> texels = read();
        const SketchLayout layout{fingerprint->source.size};
        fingerprint->hash = hash_of(texels.pixels()).substr(0, 12);
        fingerprint->statistics = statistics_of(texels);
        fingerprint->slice_means = slice_means_of(texels, layout);
        fingerprint++->sketch = sketch_of(texels, layout);
    }
    copied_texels_ = 0;
}

void Fingerprinter::after_pass(const PassResult& result) {
    if (!seen_.insert(fmt::format("{} {} {}", result.is_start, result.pointer, result.name)).second) return;
    Step& step = steps_.emplace_back(Step{fingerprints_.size(), result.is_start, result.read, result.replaced});
    if (step.read.contains("@depth") || step.read.contains("@normal"))
        step.read.insert(read_by_materials_.begin(), read_by_materials_.end());
    for (const auto& [name, levels] : result.written) {
        Fingerprint::Source source{.name = name,
                                   .runs_once = result.runs_once,
                                   .is_unordered = result.unordered.contains(name),
                                   .read = result.read};
        if (const auto buffer = result.outputs.buffers.find(name); !result.outputs.textures.contains(name)) {
            source.size = {glm::ivec2(side_for(buffer->second.buffer)), 1};
            source.buffer_words = std::int64_t(buffer->second.buffer.bytes() / 4);
            add(result.name, result.is_start, source, std::bind_front(as_texels, buffer->second.buffer.clone()));
            continue;
        }
        const StoredTexture stored = result.outputs.textures.at(name).clone();
        for (const int level : levels) {
            source.level = level;
            source.size = stored.spec().size_at(level);
            add(result.name, result.is_start, source, std::bind_front(all_layers<glm::dvec4>, stored, level));
        }
    }
}

void Fingerprinter::after_built_in(const std::string& name, const ImageF& picture, bool is_frame) {
    if (!seen_.insert(name).second) return;
    Fingerprint::Source source{.name = "image", .size = {picture.size(), 1}};
    if (is_frame) source.read = read_by_materials_;
    steps_.push_back({.first = fingerprints_.size(), .read = source.read});
    add(name, false, source, [copy = std::make_shared<ImageF>(picture.clone())] {
        Raster<glm::dvec4> texels(copy->width(), copy->height());
        std::ranges::copy(copy->pixels(), texels.data());
        return texels;
    });
}

ChangedPlace Suspect::changed_place(bool is_same_platform) const {
    const Fingerprint::Source& source = now->source;
    const glm::ivec3 size = source.size;
    ChangedPlace place{.level = source.level, .size = size, .middle = size / 2, .buffer_words = source.buffer_words};
    if (golden == nullptr || golden->texels != now->texels || golden->statistics.size() != now->statistics.size())
        return place;
    const SketchLayout layout{size};
    if (!is_same_platform || golden->sketch.size() != now->sketch.size()) {
        const int region =
            most_different(golden->statistics, now->statistics, 2 * 4, regions_across * regions_across, 2);
        const auto centre = [](int index, int side) { return (2 * index + 1) * side / (2 * regions_across); };
        const int row = centre(region / regions_across, size.y * size.z);
        place.middle = {centre(region % regions_across, size.x), row % size.y};
        place.slice = row / size.y;
        if (size.z > 1 && golden->slice_means.size() == now->slice_means.size()) {
            const int band = most_different(golden->slice_means, now->slice_means, 0, layout.bands.z, 1);
            place.slice = (band * size.z + layout.bands.z - 1) / layout.bands.z;
        }
        return place;
    }

    const auto differs = [*this](int at) {
        return golden->sketch.compare(std::size_t{2} * at, 2, now->sketch, std::size_t{2} * at, 2) != 0 ? 1 : 0;
    };
    place.evidence = [differs, layout](glm::ivec2 texel) {
        return differs(layout.place(0, texel.x)) + differs(layout.place(1, texel.y)) +
               differs(layout.cell_place(texel));
    };
    for (int axis = 0; axis < 3; ++axis) {
        std::vector<int> changed;
        for (int at = 0; at < size[axis]; ++at)
            if (differs(layout.place(axis, at)) != 0) changed.push_back(at);
        if (!changed.empty())
            (axis == 2 ? place.slice : place.middle[axis]) = changed[axis == 2 ? 0 : changed.size() / 2];
    }
    return place;
}

std::vector<Suspect> find_suspects(const std::vector<Fingerprint>& golden, const std::vector<Fingerprint>& now,
                                   bool is_same_platform) {
    // Passes may share a name, and are then paired in their order.
    std::multimap<std::pair<std::string, std::string>, const Fingerprint*> unpaired;
    for (const Fingerprint& old : golden) unpaired.emplace(std::pair(old.pass, old.output), &old);
    const auto take = [&](const std::string& pass, const std::string& output) {
        const auto [first, end] = unpaired.equal_range({pass, output});
        return first != end ? unpaired.extract(first).mapped() : nullptr;
    };
    std::vector<Suspect> suspects;
    for (const Fingerprint& own : now) {
        const Fingerprint* old = take(own.pass, own.output);
        // A pass that runs once does so at the start, unless the image is of that frame.
        if (old == nullptr && own.source.runs_once)
            old =
                take(own.pass, own.output.ends_with(start_ending) ? own.output.substr(0, own.output.rfind(start_ending))
                                                                  : own.output + start_ending);
        if (!own.source.reaches_image) continue;
        const bool is_unordered = own.source.is_unordered;
        if (old != nullptr && (old->hash == own.hash || (!is_same_platform && !is_unordered && are_close(*old, own)))) {
            // Whatever was written there before has left no trace.
            std::erase_if(suspects, [&](const Suspect& earlier) {
                return earlier.now->source.name == own.source.name && earlier.now->source.level == own.source.level;
            });
            continue;
        }
        suspects.push_back({&own, old});
        if (old != nullptr && !is_unordered) return upstream_of_last(suspects);
    }
    return {};
}

std::string suspects_text(const std::vector<Suspect>& suspects) {
    const Fingerprint &first = *suspects.front().now, &last = *suspects.back().now;
    if (suspects.size() == 1) return fmt::format("first differs at pass `{}`, in {}", last.pass, output_text(last));
    std::vector<std::string> names;
    for (const Suspect& suspect : suspects)
        if (const std::string name = '`' + suspect.now->pass + '`'; std::ranges::count(names, name) == 0)
            names.push_back(name);
    return fmt::format("the change starts at pass {}: {} {}", join(names, " or "),
                       suspects.front().golden == nullptr ? "the golden has no fingerprint of"
                                                          : "the order of atomic operations can change",
                       output_text(first));
}

}  // namespace tintype
