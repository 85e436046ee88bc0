#pragma once

#include <map>
#include <string>

namespace tintype {

// A scoped timer for --profile. While it exists, this thread's time counts towards `name` and not the enclosing phase.
class ProfileScope {
public:
    explicit ProfileScope(const char* name);
    ~ProfileScope();
    ProfileScope(const ProfileScope&) = delete;
    ProfileScope& operator=(const ProfileScope&) = delete;

    // This thread's seconds in each phase since the last call.
    static std::map<std::string, double> take_times();

private:
    const char* outer_;
};

}  // namespace tintype
