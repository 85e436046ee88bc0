#include "image/radiance.hpp"

#include <algorithm>
#include <array>
#include <sstream>

namespace tintype {
namespace {

// Some programs write zeros for what they do not know.
void read_variable(const std::string& line, RadianceHeader& header) {
    const std::string name = line.substr(0, line.find('='));
    std::istringstream values(line.substr(std::min(name.size() + 1, line.size())));
    glm::dvec3 gain(0);
    if (name == "EXPOSURE" && values >> gain.r) gain = glm::dvec3(gain.r);
    if (name == "COLORCORR") values >> gain.r >> gain.g >> gain.b;
    if (glm::all(glm::greaterThan(gain, glm::dvec3(0)))) header.exposure *= gain;
    if (name == "FORMAT" && line.find("xyze") != std::string::npos)
        header.primaries = {{1, 0}, {0, 1}, {0, 0}, glm::dvec2(1.0 / 3)};
    if (name != "PRIMARIES" || header.primaries != Primaries{}) return;
    Primaries stated;
    for (glm::dvec2* xy : {&stated.red, &stated.green, &stated.blue, &stated.white}) values >> xy->x >> xy->y;
    if (values) header.primaries = stated;
}

// "-Y 480 +X 640" is the usual order: 480 rows from the top, each from the left.
bool read_resolution(const std::string& line, RadianceHeader& header) {
    constexpr std::array<std::string_view, 8> orders{"-Y+X", "-Y-X", "+Y-X", "+Y+X", "+X-Y", "-X-Y", "-X+Y", "+X+Y"};
    std::string major, minor;
    if (!(std::istringstream(line) >> major >> header.stored_size.y >> minor >> header.stored_size.x)) return false;
    header.orientation = int(std::ranges::find(orders, major + minor) - orders.begin()) + 1;
    return header.orientation <= 8;
}

}  // namespace

bool is_radiance(std::string_view bytes) {
    return bytes.starts_with("#?");
}

std::optional<RadianceHeader> read_radiance_header(std::string_view bytes) {
    RadianceHeader header;
    for (bool is_after_blank = false;;) {
        const std::size_t end = bytes.find('\n');
        if (end == std::string_view::npos) return std::nullopt;
        const std::string line(bytes.substr(0, end));
        header.data = bytes = bytes.substr(end + 1);
        if (is_after_blank) return read_resolution(line, header) ? std::optional(header) : std::nullopt;
        is_after_blank = line.empty() || line == "\r";
        read_variable(line, header);
    }
}

}  // namespace tintype
