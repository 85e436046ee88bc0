#pragma once

#include "render/debug/tracer.hpp"

// Traces as text for people, and as lines of JSON.
namespace tintype {

class TraceWriter {
public:
    // `inspector` has the source files. A statement's values after the first `most_runs` are counted, not written.
    TraceWriter(const Inspector& inspector, int most_runs) : inspector_(inspector), most_runs_(most_runs) {}

    std::string text(const std::vector<Trace>& traces);
    std::string json_lines(const std::vector<Trace>& traces);

    std::string source_at(const FilePosition& where);  // Without its indentation.

    // Says what has been left out, or "".
    std::string omissions(const std::vector<Trace>& traces) const;

private:
    std::vector<const Trace::Entry*> written_entries(const Trace& trace) const;
    std::string file_name(const std::string& file) const;

    const Inspector& inspector_;
    int most_runs_;
    std::map<std::string, std::vector<std::string>> lines_;
};

}  // namespace tintype
