#include "world/import/fbx/record.hpp"

#include "base/limits.hpp"
#include "world/import/common/text_scanner.hpp"
#include "world/import/fbx/syntax.hpp"

#include <fmt/core.h>
#include <libdeflate.h>

#include <charconv>

namespace tintype::fbx {
namespace {

// From the header, or else from the comment "; FBX 7.4.0 project file". It is 0 if there is neither.
int ascii_version(std::string_view text) {
    text = text.substr(0, 4096);
    const auto digits_after = [&](std::string_view label) {
        const std::size_t at = text.find(label);
        return at == std::string_view::npos ? ""
                                            : text.substr(std::min(text.find_first_of("0123456789", at), text.size()));
    };
    int version = 0;
    const std::string_view stated = digits_after("FBXVersion"), comment = digits_after("; FBX");
    std::from_chars(stated.data(), stated.data() + stated.size(), version);
    if (version == 0 && comment.size() > 2 && comment[1] == '.')
        return (comment[0] - '0') * 1000 + (comment[2] - '0') * 100;
    return version;
}

}  // namespace

const Record& Record::operator[](std::string_view child) const {
    static const Record none;
    const auto found = std::ranges::find(children, child, &Record::name);
    return found != children.end() ? *found : none;
}

const Value& Record::at(std::size_t index) const {
    static const Value none;
    return index < values.size() ? values[index] : none;
}

Document::Document(const FileData& source) : file(source), is_binary_(file.bytes.starts_with("Kaydara FBX Binary")) {
    if (is_binary_ && file.bytes.size() < binary_header_size) fail("the file is cut short");
    is_big_endian_ = is_binary_ && file.bytes[22] != 0;
    version_ = is_binary_ ? load<std::int32_t>(&file.bytes[23], is_big_endian_) : ascii_version(file.bytes);
    if (version_ <= 0) fail("the file is cut short, or is not an FBX file");
    if (version_ < 7000)
        throw bad_file(file.name,
                       fmt::format("this is FBX version {}.{}, which is too old", version_ / 1000, version_ / 100 % 10),
                       "export it as FBX 2010 (version 7) or later");
    root_ = is_binary_ ? parse_binary(file, version_, is_big_endian_) : parse_ascii(file);
    if (!root_["Objects"] || !root_["Connections"])
        fail("the file is cut short: it lacks its objects or their connections");
}

double Document::ticks_per_second() const {
    constexpr int classic_time_code = 127;
    const Record& code = root_["FBXHeaderExtension"]["OtherFlags"]["TCDefinition"];
    return version_ >= 8000 || (code && code.at(0).integer != classic_time_code) ? 141'120'000 : 46'186'158'000;
}

void Document::fail(const std::string& message) const {
    throw bad_file(file.name, message);
}

std::string Document::unpack(const Record& array) const {
    constexpr std::size_t best_compression = 1032;
    const Value& value = array.at(0);
    const std::size_t size = value.integer * element_size(value.type);
    const auto damaged = [&] { fail("the file is damaged: its array " + in_quotes(array.name) + " cannot be read"); };
    if (size > value.bytes.size() * (value.is_deflated ? best_compression : 1)) damaged();
    if (!value.is_deflated || size == 0) return std::string(value.bytes.substr(0, size));
    unpacked_bytes_ += size;
    if (unpacked_bytes_ > limits::asset_bytes) fail("the file unpacks to more than the limit of 2 GiB");
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater) throw std::bad_alloc();
    std::string bytes(size, '\0');
    if (libdeflate_zlib_decompress(inflater.get(), value.bytes.data(), value.bytes.size(), bytes.data(), size,
                                   nullptr) != LIBDEFLATE_SUCCESS)
        damaged();
    return bytes;
}

std::vector<double> Document::numbers(const Record& array) const {
    const Value& value = array.at(0);
    std::vector<double> result;
    if (value.kind == Value::Kind::binary_array) {
        const std::string bytes = unpack(array);
        result.reserve(value.integer);
        for (std::size_t at = 0; at < bytes.size(); at += element_size(value.type))
            result.push_back(value.type == 'd'   ? load<double>(&bytes[at], is_big_endian_)
                             : value.type == 'f' ? double(load<float>(&bytes[at], is_big_endian_))
                             : value.type == 'i' ? double(load<std::int32_t>(&bytes[at], is_big_endian_))
                             : value.type == 'l' ? double(load<std::int64_t>(&bytes[at], is_big_endian_))
                                                 : double(bytes[at]));
    } else if (value.kind == Value::Kind::text_array) {
        const auto is_separator = [](unsigned char letter) { return letter <= ' ' || letter == ','; };
        for (const char *at = value.bytes.begin(), *end = value.bytes.end();
             (at = std::find_if_not(at, end, is_separator)) != end;) {
            const std::string_view word(at, std::find_if(at, end, is_separator));
            const std::optional<double> number = parse_number(word);
            if (!number) fail("expected a number in the array " + in_quotes(array.name) + ", not " + in_quotes(word));
            result.push_back(*number);
            at = word.end();
        }
    } else {
        std::ranges::transform(array.values, std::back_inserter(result), &Value::number);
    }
    return result;
}

std::vector<std::uint32_t> Document::float_bits(const Record& array) const {
    std::vector<std::uint32_t> bits;
    if (array.at(0).type == 'f') {
        const std::string bytes = unpack(array);
        for (std::size_t at = 0; at < bytes.size(); at += 4)
            bits.push_back(load<std::uint32_t>(&bytes[at], is_big_endian_));
        return bits;
    }
    // From version 7.2, ASCII files write the bits as an integer.
    for (const double number : numbers(array))
        bits.push_back(!(std::abs(number) < 1e10) ? 0
                       : version_ >= 7200         ? std::uint32_t(std::int64_t(number))
                                                  : std::bit_cast<std::uint32_t>(float(number)));
    return bits;
}

}  // namespace tintype::fbx
