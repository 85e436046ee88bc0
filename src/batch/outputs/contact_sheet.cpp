#include "batch/outputs/contact_sheet.hpp"

#include "base/limits.hpp"
#include "batch/outputs/output_targets.hpp"
#include "image/convert.hpp"
#include "image/decode.hpp"
#include "image/jpeg.hpp"
#include "image/mark.hpp"
#include "image/png.hpp"
#include "image/sheet.hpp"

#include <fmt/core.h>

namespace tintype {

ContactSheet::ContactSheet(Path path, const std::vector<std::string>& names, std::size_t views)
    : path_(std::move(path)) {
    if (color_image_kind(path_) != OutputTarget::Kind::png && color_image_kind(path_) != OutputTarget::Kind::jpeg)
        throw bad_usage("--sheet takes the name of a .png or .jpg file");
    if (names.size() > limits::sheet_images)
        throw bad_usage(fmt::format("a sheet holds at most {} images", limits::sheet_images), "take fewer with --only");
    for (const std::string& name : names)
        if (positions_.try_emplace(name, entries_.size()).second) entries_.push_back({name});
    // A row holds all views of a model, or of several.
    const double group = double(std::max<std::size_t>(views, 1));
    columns_ = int(group * std::max(std::ceil(std::sqrt(double(entries_.size())) / group - 0.25), 1.0));
}

std::string ContactSheet::thumbnail_of(AnyImage image) const {
    constexpr int sheet_width = 4096, smallest = 96, largest = 400;
    if (!std::holds_alternative<Image8>(image)) {
        const ImageF linear = to_linear(std::move(image), Encoding::srgb);
        Image8 encoded(linear.width(), linear.height());
        for (int y = 0; y < linear.height(); ++y)
            encode_row(linear.row(y), encoded.row(y), linear.width(), Encoding::srgb);
        image = std::move(encoded);
    }
    return encode_png(shrink_to_fit(std::get<Image8>(image), std::clamp(sheet_width / columns_, smallest, largest)));
}

void ContactSheet::add(const Job& job, const Outcome& outcome) {
    if (!shows(job)) return;
    Entry& entry = entries_[positions_.at(job.full_name())];
    if (outcome.status == Status::done)
        entry.thumbnail = outcome.thumbnail;
    else
        entry.label += " (error)";
}

OutputFile ContactSheet::file() const {
    std::vector<SheetCell> cells;
    cells.reserve(entries_.size());
    for (const auto& [label, thumbnail] : entries_)
        cells.push_back({thumbnail.empty() ? Image8() : std::get<Image8>(decode_image(thumbnail, label)), label});
    const Image8 sheet = compose_sheet(cells, columns_);
    const std::string note = blank_mark();
    return {path_,
            color_image_kind(path_) == OutputTarget::Kind::png ? encode_png(sheet, note) : encode_jpeg(sheet, note)};
}

}  // namespace tintype
