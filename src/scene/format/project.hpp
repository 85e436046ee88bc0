#pragma once

#include "scene/test_settings.hpp"

#include <deque>
#include <unordered_map>

namespace tintype {

inline constexpr const char* project_file_name = "tintype.json";

struct ProjectInput {
    FileRef path{};  // A folder or a file.
    std::vector<std::string> match{};
    std::vector<std::string> options{};
    SourceLocation options_location{};

    void describe(Fields& f);
};

// The settings of the tests whose names fit a glob.
struct NamedSettings {
    std::string glob{};
    TestSettings settings{};
    Json json{};
};

// What tintype.json holds.
struct Project {
    Path file{};  // Empty if there is none.
    std::vector<ProjectInput> inputs{};
    std::deque<NamedSettings> tests{};

    void describe(Fields& f);
    static Project read(const Path& file);  // Throws bad input that lists all errors.

    // The indices, in order, of the entries of `tests` that fit one of a job's names.
    std::set<std::size_t> entries_for(std::initializer_list<std::string> names) const;
    // The `test` block of such a job, whose own block may be null.
    Json test_block(std::initializer_list<std::string> names, const Json* own) const;

private:
    // A project may name each of its thousands of tests, so plain names are looked up.
    std::unordered_map<std::string, std::size_t> by_name_;
    std::vector<std::size_t> with_wildcards_;
};

}  // namespace tintype
