#pragma once

#include <map>
#include <string>

namespace tintype {

// A scoped timer for --profile. While it exists, this thread's time counts towards `name` and not the enclosing phase.
class Phase {
public:
    explicit Phase(const char* name);
    ~Phase();
    Phase(const Phase&) = delete;
    Phase& operator=(const Phase&) = delete;

    // This thread's seconds in each phase since the last call.
    static std::map<std::string, double> take_times();

private:
    const char* outer_;
};

}  // namespace tintype
