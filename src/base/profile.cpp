#include "base/profile.hpp"

#include <chrono>
#include <utility>

namespace tintype {
namespace {

thread_local std::map<std::string, double> phase_seconds;
thread_local const char* current_phase = nullptr;
thread_local std::chrono::steady_clock::time_point phase_start;

const char* switch_phase(const char* name) {
    const auto now = std::chrono::steady_clock::now();
    if (current_phase != nullptr)
        phase_seconds[current_phase] += std::chrono::duration<double>(now - phase_start).count();
    phase_start = now;
    return std::exchange(current_phase, name);
}

}  // namespace

ProfileScope::ProfileScope(const char* name) : outer_(switch_phase(name)) {}

ProfileScope::~ProfileScope() {
    switch_phase(outer_);
}

std::map<std::string, double> ProfileScope::take_times() {
    return std::exchange(phase_seconds, {});
}

}  // namespace tintype
