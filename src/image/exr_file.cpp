#include "image/exr_file.hpp"

#include "base/diagnostics.hpp"
#include "base/limits.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaYca.h>
#include <ImfStandardAttributes.h>
#include <ImfTiledInputPart.h>
#include <ImfVersion.h>
#include <ImfXdr.h>
#include <fmt/core.h>

#include <cmath>
#include <optional>
#include <stdexcept>

namespace tintype {
namespace {

// Unlike OpenEXR's string stream, it does not copy the file.
class MemoryStream : public Imf::IStream {
public:
    MemoryStream(std::string_view bytes, const std::string& name) : Imf::IStream(name.c_str()), bytes_(bytes) {}

    bool read(char* into, int count) override {
        if (count < 0 || position_ > bytes_.size() || std::size_t(count) > bytes_.size() - position_)
            throw std::runtime_error("it is cut short");
        position_ += bytes_.copy(into, count, position_);
        return position_ < bytes_.size();
    }
    std::uint64_t tellg() override { return position_; }
    void seekg(std::uint64_t position) override { position_ = position; }

private:
    std::string_view bytes_;
    std::uint64_t position_ = 0;
};

auto with_exr_errors(const std::string& name, auto read) {
    try {
        return read();
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const Failure&) {
        throw;
    } catch (const std::exception& error) {
        throw bad_file(name, fmt::format("cannot read the OpenEXR image: {}", error.what()));
    }
}

glm::i64vec2 corner_of(const Imath::Box2i& window) {
    return {window.min.x, window.min.y};
}

glm::i64vec2 extent_of(const Imath::Box2i& window) {
    return glm::i64vec2(window.max.x, window.max.y) - corner_of(window) + std::int64_t{1};
}

// OpenEXR's readers allocate whatever sizes the headers give, so the headers are read and checked first.
std::vector<Imf::Header> read_headers(Imf::IStream& stream) {
    int magic = 0, version = 0;
    Imf::Xdr::read<Imf::StreamIO>(stream, magic);
    Imf::Xdr::read<Imf::StreamIO>(stream, version);
    std::vector<Imf::Header> headers;
    do {
        Imf::Header header;
        header.readFrom(stream, version);
        if (header.readsNothing()) break;
        headers.push_back(std::move(header));
    } while (Imf::isMultiPart(version));
    if (headers.empty()) throw std::runtime_error("it has no header");
    return headers;
}

// Invalid primaries matter only to a file with chroma channels, so they are not an error.
Primaries primaries_of(const Imf::Header& header) {
    if (!Imf::hasChromaticities(header)) return {};
    const Imf::Chromaticities& stated = Imf::chromaticities(header);
    return {{stated.red.x, stated.red.y},
            {stated.green.x, stated.green.y},
            {stated.blue.x, stated.blue.y},
            {stated.white.x, stated.white.y}};
}

Imath::V3f luminance_weights(const Imf::Header& header) {
    try {
        if (Imf::hasChromaticities(header)) return Imf::RgbaYca::computeYw(Imf::chromaticities(header));
    } catch (const std::invalid_argument&) {
        // Rec. 709, the format's default, is used instead.
    }
    return Imf::RgbaYca::computeYw(Imf::Chromaticities());
}

ExrPart describe_part(const Imf::Header& header, bool is_single_part) {
    const Imath::V3f weights = luminance_weights(header);
    ExrPart part{.name = !is_single_part && header.hasName() ? header.name() : "",
                 .is_deep = header.hasType() && Imf::isDeepData(header.type()),
                 .data_window = {corner_of(header.dataWindow()) - corner_of(header.displayWindow()),
                                 extent_of(header.dataWindow())},
                 .channels = {},
                 .luminance_weights = {weights.x, weights.y, weights.z},
                 .primaries = primaries_of(header)};
    for (auto entry = header.channels().begin(); entry != header.channels().end(); ++entry) {
        const Imf::Channel& channel = entry.channel();
        part.channels.push_back({entry.name(), channel.type == Imf::UINT, {channel.xSampling, channel.ySampling}});
    }
    return part;
}

// Fills the pixels between the samples of a subsampled channel, bilinearly or by repeating the previous sample.
void fill_between_samples(ImageF& image, int channel, glm::ivec2 sampling, bool interpolate) {
    const glm::ivec2 last = (image.size() - 1) / sampling * sampling;
    const auto value = [&](int x, int y) { return image.at(x, y)[channel]; };
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            const glm::ivec2 low = glm::ivec2(x, y) / sampling * sampling;
            if (low == glm::ivec2(x, y)) continue;
            const glm::ivec2 high = glm::min(low + sampling, last);
            const glm::vec2 fraction = glm::vec2(glm::ivec2(x, y) - low) / glm::vec2(sampling);
            const auto row = [&](int at) { return std::lerp(value(low.x, at), value(high.x, at), fraction.x); };
            image.at(x, y)[channel] =
                interpolate ? std::lerp(row(low.y), row(high.y), fraction.y) : value(low.x, low.y);
        }
    }
}

bool is_tiled(const Imf::Header& header) {
    return header.hasType() ? Imf::isTiled(header.type()) : header.hasTileDescription();
}

}  // namespace

void check_exr_size(glm::i64vec2 size, std::string_view what, const std::string& file) {
    if (size.x <= 0 || size.y <= 0) throw bad_file(file, fmt::format("the image is damaged: {} has no pixels", what));
    if (double(size.x) * double(size.y) > double(limits::image_pixels))
        throw bad_file(
            file, fmt::format("{} is {}x{}, past the limit of {} pixels", what, size.x, size.y, limits::image_pixels));
}

struct ExrFile::Reader {
    Reader(std::string_view bytes, const std::string& name)
        : stream(std::make_unique<MemoryStream>(bytes, name)), file(*stream) {}

    std::unique_ptr<Imf::IStream> stream;
    Imf::MultiPartInputFile file;
};

ExrFile::ExrFile(std::string_view bytes, std::string name) : bytes_(bytes), name_(std::move(name)) {
    with_exr_errors(name_, [&] {
        MemoryStream stream(bytes_, name_);
        const std::vector<Imf::Header> headers = read_headers(stream);
        // The format requires all parts to have the same display window.
        check_exr_size(extent_of(headers[0].displayWindow()), "the image", name_);
        display_size_ = extent_of(headers[0].displayWindow());
        for (const Imf::Header& header : headers) {
            check_exr_size(extent_of(header.dataWindow()), "the data window", name_);
            if (header.hasTileDescription())
                check_exr_size({header.tileDescription().xSize, header.tileDescription().ySize}, "a tile", name_);
            parts_.push_back(describe_part(header, headers.size() == 1));
        }
    });
}

ExrFile::~ExrFile() = default;

ExrFile::Reader& ExrFile::reader() {
    if (!reader_) reader_ = std::make_unique<Reader>(bytes_, name_);
    return *reader_;
}

std::vector<glm::ivec2> ExrFile::mip_levels(int part) {
    return with_exr_errors(name_, [&] {
        std::vector<glm::ivec2> levels;
        if (!is_tiled(reader().file.header(part))) return levels;
        const Imf::TiledInputPart tiles(reader().file, part);
        for (int y = 0; y < tiles.numYLevels(); ++y)
            for (int x = 0; x < tiles.numXLevels(); ++x)
                if (x + y > 0 && tiles.isValidLevel(x, y)) levels.emplace_back(x, y);
        return levels;
    });
}

ImageF ExrFile::read(int part, const std::vector<ExrChannel>& channels, glm::ivec2 level, bool integer_bits) {
    return with_exr_errors(name_, [&] {
        Imf::MultiPartInputFile& file = reader().file;
        std::optional<Imf::TiledInputPart> tiles;
        if (is_tiled(file.header(part))) tiles.emplace(file, part);
        const Imath::Box2i window =
            tiles ? tiles->dataWindowForLevel(level.x, level.y) : file.header(part).dataWindow();

        ImageF image(int(extent_of(window).x), int(extent_of(window).y), {0, 0, 0, 1});
        Imf::FrameBuffer buffer;
        for (int c = 0; c < std::ssize(channels); ++c) {
            const auto& [name, is_integer, sampling] = channels[c];
            if (name.empty()) continue;
            // These strides put each sample of a subsampled channel at its own pixel.
            buffer.insert(name,
                          Imf::Slice::Make(is_integer && integer_bits ? Imf::UINT : Imf::FLOAT, &image.data()[0][c],
                                           window, sizeof(glm::vec4) * sampling.x,
                                           sizeof(glm::vec4) * image.width() * sampling.y, sampling.x, sampling.y));
        }
        if (tiles) {
            tiles->setFrameBuffer(buffer);
            tiles->readTiles(0, tiles->numXTiles(level.x) - 1, 0, tiles->numYTiles(level.y) - 1, level.x, level.y);
        } else {
            Imf::InputPart lines(file, part);
            lines.setFrameBuffer(buffer);
            lines.readPixels(window.min.y, window.max.y);
        }
        for (int c = 0; c < std::ssize(channels); ++c) {
            if (channels[c].sampling != glm::ivec2(1))
                fill_between_samples(image, c, channels[c].sampling, !channels[c].is_integer);
        }
        return image;
    });
}

}  // namespace tintype
