#pragma once

#include "base/diagnostics.hpp"

#include <memory>

namespace tintype::gl {

struct DeviceInfo {
    int index = 0;
    std::string platform{};  // "device" or "surfaceless".
    std::string renderer{};
    std::string vendor{};
    std::string version{};
    bool is_cpu = false;
    std::string problem{};  // Why it cannot be used, or "".
};

// Sets the environment variables that Mesa reads at start-up. Call it before creating a context, while the process has
// one thread. The user's LP_NUM_THREADS replaces `threads`, up to `most_threads`.
void configure_driver(int threads, int most_threads);

// Makes llvmpipe Mesa's software device, whatever the environment says, unless `choice` asks for another driver. Call
// it when configure_driver() may be called.
void prepare_for_device(const std::string& choice);

// The user's environment variables that make llvmpipe compute as another CPU would, as "NAME=VALUE ...".
std::string driver_overrides();

// Opens each device in turn. Throws a machine failure when there is no EGL.
std::vector<DeviceInfo> list_devices();

// A headless OpenGL 4.5 compatibility context, current on the thread that made it. After making one, a process must
// not fork. With TINTYPE_GL_DEBUG set, the driver's debug messages are errors.
class Context {
public:
    // `choice` is auto, cpu, gpu, an index, or a part of a device's name. Throws a machine failure that says what was
    // tried.
    explicit Context(const std::string& choice);
    ~Context();

    const DeviceInfo& info() const;
    const Diagnostics& warnings() const { return warnings_; }

    // Throws a machine failure if any call since the last check has failed.
    void check() const;

    struct EglState;

private:
    std::unique_ptr<EglState> egl_;
    Diagnostics warnings_;
};

}  // namespace tintype::gl
