#pragma once

#include "world/import/common/import_helpers.hpp"
#include "world/import/common/zip_archive.hpp"

#include <pugixml.hpp>

namespace tintype::three_mf {

using Xml = pugi::xml_node;

// These ignore the prefixes of namespaces, which each file chooses for itself.
std::string_view name_of(Xml node);
Xml child_of(Xml parent, std::string_view name);
std::string_view value_of(Xml node, std::string_view attribute);

// One XML file of the archive. Resource ids are local to it.
struct Part {
    std::string text;
    pugi::xml_document document;
    Xml root;
    std::map<std::string_view, Xml> resources;
};

// A 3MF archive, and checked reading of its values. Failures name the file.
class Package {
public:
    explicit Package(const FileData& source) : file(source), archive(source) {}

    const FileData& file;
    ZipArchive archive;

    const Part& part(std::string_view name);
    Xml resource(const Part& part, std::string_view id) const;

    double number(std::string_view text) const;
    std::vector<double> numbers(std::string_view text) const;
    std::uint32_t index(double value, std::size_t count, const char* noun) const {
        return checked_index(file.name, value, count, noun);
    }

    [[noreturn]] void fail(std::string message) const { throw bad_file(file.name, std::move(message)); }

private:
    std::map<std::string, Part> parts_;
};

}  // namespace tintype::three_mf
