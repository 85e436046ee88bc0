#pragma once

#include "base/diagnostics.hpp"

#include <cstdint>
#include <cstdlib>
#include <string>

namespace tintype {

// Each target defines it. It may throw bad input; any other way to fail is a finding.
void parse(const std::string& bytes);

inline void require(bool holds) {
    if (!holds) std::abort();
}

}  // namespace tintype

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        tintype::parse(std::string(data, data + size));
    } catch (const tintype::Failure& failure) {
        if (failure.status() != tintype::Status::bad_input || failure.diagnostics().empty()) throw;
    }
    return 0;
}
