#include "gl/context.hpp"

#include "base/machine.hpp"
#include "base/profile.hpp"
#include "base/text.hpp"

#include <fmt/core.h>
#include <glad/egl.h>
#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace tintype::gl {
namespace {

constexpr const char* install_hint =
    "on Debian or Ubuntu, install the CPU driver with `apt-get install libegl1 libegl-mesa0 libgl1-mesa-dri`";

struct Candidate {
    EGLenum platform;
    void* device;
    bool is_software;  // As far as can be told without opening it.
};

// Hardware first. Mesa's surfaceless platform comes last, as the fallback where devices cannot be listed.
std::vector<Candidate> find_candidates() {
    if (gladLoaderLoadEGL(EGL_NO_DISPLAY) == 0)
        throw machine_failure("cannot load the EGL library, libEGL.so.1", install_hint);
    std::vector<Candidate> candidates;
    std::array<EGLDeviceEXT, 64> devices{};
    EGLint count = 0;
    if (eglQueryDevicesEXT != nullptr && eglQueryDeviceStringEXT != nullptr)
        eglQueryDevicesEXT(EGLint(devices.size()), devices.data(), &count);
    for (EGLint i = 0; i < count; ++i) {
        const char* extensions = eglQueryDeviceStringEXT(devices[i], EGL_EXTENSIONS);
        const bool is_software =
            extensions != nullptr && std::string(extensions).find("device_software") != std::string::npos;
        candidates.push_back({EGL_PLATFORM_DEVICE_EXT, devices[i], is_software});
    }
    std::ranges::stable_sort(candidates, {}, &Candidate::is_software);
    candidates.push_back({EGL_PLATFORM_SURFACELESS_MESA, nullptr, false});
    return candidates;
}

std::string driver_string(GLenum name) {
    const GLubyte* text = glGetString(name);
    return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

bool is_index(const std::string& choice) {
    return !choice.empty() && choice.size() < 6 &&
           std::ranges::all_of(choice, [](char c) { return c >= '0' && c <= '9'; });
}

bool matches_choice(const DeviceInfo& info, const std::string& choice) {
    if (choice == "auto") return true;
    if (choice == "cpu" || choice == "gpu") return info.is_cpu == (choice == "cpu");
    if (is_index(choice)) return info.index == std::stoi(choice);
    return lowercase(info.vendor + ' ' + info.renderer).find(choice) != std::string::npos;
}

std::string describe_device(const DeviceInfo& info) {
    const std::string what =
        info.problem.empty() ? info.renderer + (info.is_cpu ? ", a CPU driver" : ", a GPU") : info.problem;
    return fmt::format("{} ({} platform): {}", info.index, info.platform, what);
}

std::vector<std::string> gallivm_flags() {
    const char* flags = std::getenv("GALLIVM_PERF");
    return flags != nullptr ? split(flags, ',') : std::vector<std::string>();
}

void add_gallivm_flag(const std::string& flag) {
    std::vector<std::string> flags = gallivm_flags();
    if (std::ranges::count(flags, flag) > 0) return;
    flags.push_back(flag);
    setenv("GALLIVM_PERF", join(flags, ",").c_str(), 1);
}

int llvmpipe_threads(int otherwise) {
    if (const char* given = std::getenv("LP_NUM_THREADS"))
        std::from_chars(given, given + std::strlen(given), otherwise);
    return otherwise;
}

void set_env_default(const char* name, const std::string& value) {
    setenv(name, value.c_str(), 0);
}

}  // namespace

struct Context::EglState {
    DeviceInfo info;
    EGLDisplay display = EGL_NO_DISPLAY;
    EGLContext context = EGL_NO_CONTEXT;
    mutable std::string debug_messages;

    EglState(const Candidate& candidate, int index)
        : info{.index = index, .platform = candidate.device != nullptr ? "device" : "surfaceless"} {
        info.problem = open(candidate);
    }
    EglState(const EglState&) = delete;
    EglState& operator=(const EglState&) = delete;

    ~EglState() {
        if (context != EGL_NO_CONTEXT) {
            eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
            eglDestroyContext(display, context);
        }
        if (display != EGL_NO_DISPLAY) eglTerminate(display);
    }

    std::string open(const Candidate& candidate) {
        gladLoaderLoadEGL(EGL_NO_DISPLAY);
        if (eglGetPlatformDisplayEXT == nullptr) return "no driver is installed";
        display = eglGetPlatformDisplayEXT(candidate.platform, candidate.device, nullptr);
        if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE)
            return "its driver does not start";
        gladLoaderLoadEGL(display);

        // Legacy GLSL needs the compatibility profile for its built-in state.
        const bool debug = std::getenv("TINTYPE_GL_DEBUG") != nullptr;
        const std::array<EGLint, 9> attributes{EGL_CONTEXT_MAJOR_VERSION,
                                               4,
                                               EGL_CONTEXT_MINOR_VERSION,
                                               5,
                                               EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                               EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT,
                                               EGL_CONTEXT_OPENGL_DEBUG,
                                               debug ? EGL_TRUE : EGL_FALSE,
                                               EGL_NONE};
        if (eglBindAPI != nullptr && eglBindAPI(EGL_OPENGL_API) == EGL_TRUE)
            context = eglCreateContext(display, nullptr, EGL_NO_CONTEXT, attributes.data());
        if (context == EGL_NO_CONTEXT ||
            eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_FALSE ||
            gladLoadGL(eglGetProcAddress) < GLAD_MAKE_VERSION(4, 5))
            return "it has no OpenGL 4.5";

        info.renderer = driver_string(GL_RENDERER);
        info.vendor = driver_string(GL_VENDOR);
        info.version = driver_string(GL_VERSION);
        info.is_cpu = candidate.is_software || info.renderer.find("llvmpipe") != std::string::npos;
        if (debug) enable_debug_output();
        return {};
    }

    void enable_debug_output() const {
        const auto on_message = [](GLenum source, GLenum type, GLuint, GLenum severity, GLsizei, const GLchar* text,
                                   const void* self) {
            // Compiler messages are read from the info logs instead, and performance hints differ between drivers.
            if (source != GL_DEBUG_SOURCE_SHADER_COMPILER && type != GL_DEBUG_TYPE_PERFORMANCE &&
                severity != GL_DEBUG_SEVERITY_NOTIFICATION)
                static_cast<const EglState*>(self)->debug_messages.append(text).append("; ");
        };
        glEnable(GL_DEBUG_OUTPUT);
        glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
        glDebugMessageCallback(on_message, this);
    }
};

void configure_driver(int threads, int most_threads) {
    // Without it llvmpipe filters some textures in 8 bits, and differently in each release.
    add_gallivm_flag("no_aos_sampling");
    threads = std::min(llvmpipe_threads(threads), most_threads);
    setenv("LP_NUM_THREADS", std::to_string(threads > 1 ? threads : 0).c_str(), 1);
    // Mesa 22 would take cached code of another width, which writes past the end of its buffers.
    if (std::getenv("LP_NATIVE_VECTOR_WIDTH") != nullptr) setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    set_env_default("glsl_zero_init", "true");
    set_env_default("allow_glsl_extension_directive_midshader", "true");  // As other drivers do.
    set_env_default("MESA_DEBUG", "silent");
    set_env_default("EGL_LOG_LEVEL", "fatal");
}

void prepare_for_device(const std::string& choice) {
    const std::string wanted = lowercase(choice);
    if (wanted != "auto" && wanted != "cpu" && wanted != "llvmpipe" && !is_index(wanted)) return;
    // Mesa would try the user's driver, and then d3d12 under WSL 2. Both may lack OpenGL 4.5.
    setenv("GALLIUM_DRIVER", "llvmpipe", 1);
    for (const char* name : {"MESA_GL_VERSION_OVERRIDE", "MESA_GLSL_VERSION_OVERRIDE", "MESA_EXTENSION_OVERRIDE",
                             "MESA_EXTENSION_MAX_YEAR", "MESA_LOADER_DRIVER_OVERRIDE"})
        unsetenv(name);
}

std::string driver_overrides() {
    std::vector<std::string> settings;
    for (const char* name : {"GALLIUM_OVERRIDE_CPU_CAPS", "GALLIUM_NOSSE", "LP_FORCE_SSE2"})
        if (const char* value = std::getenv(name)) settings.push_back(std::string(name) + '=' + value);
    for (const std::string& flag : gallivm_flags())
        if (!flag.empty() && flag != "nopt" && flag != "no_aos_sampling") settings.push_back("GALLIVM_PERF=" + flag);
    return join(settings, " ");
}

std::vector<DeviceInfo> list_devices() {
    std::vector<DeviceInfo> devices;
    for (const Candidate& candidate : find_candidates())
        devices.push_back(Context::EglState(candidate, int(devices.size())).info);
    return devices;
}

Context::Context(const std::string& choice) {
    const ProfileScope phase("start the driver");
    const std::string wanted = lowercase(choice);
    const std::vector<Candidate> candidates = find_candidates();
    std::vector<std::string> tried;
    for (int i = 0; i < int(candidates.size()); ++i) {
        const bool is_hardware = !candidates[i].is_software && candidates[i].device != nullptr;
        if (wanted == "cpu" && is_hardware) continue;
        auto egl = std::make_unique<EglState>(candidates[i], i);
        if (egl->info.problem.empty() && matches_choice(egl->info, wanted)) {
            egl_ = std::move(egl);
            break;
        }
        tried.push_back(describe_device(egl->info));
    }
    if (!egl_)
        throw machine_failure(
            fmt::format("no OpenGL 4.5 device fits {}; tried {}", in_quotes(choice), join(tried, "; ")),
            wanted == "auto" || wanted == "cpu"
                ? install_hint
                : "`tintype info` lists the devices. A GPU needs its EGL driver (libegl-mesa0, or "
                  "libegl-nvidia0) and access to /dev/dri or /dev/nvidia*");
    // llvmpipe goes on when it cannot start all of its threads, and later waits for them for ever. Another program may
    // have taken those that were free when the run began.
    if (info().is_cpu && llvmpipe_threads(1) > 0 && available_resources().threads == 0) throw thread_limit_failure();
    if (wanted == "auto" && !tried.empty() && !candidates[0].is_software && info().is_cpu)
        warnings_.push_back(warning_at({}, "drawing on the CPU, because no GPU could be used: " + join(tried, "; "),
                                       "--device cpu chooses it without this warning"));
}

Context::~Context() = default;

const DeviceInfo& Context::info() const {
    return egl_->info;
}

void Context::check() const {
    const GLenum error = glGetError();
    const std::string messages = std::exchange(egl_->debug_messages, {});
    if (error == GL_OUT_OF_MEMORY) throw machine_failure("the graphics driver is out of memory");
    if (error != GL_NO_ERROR || !messages.empty())
        throw machine_failure(fmt::format("OpenGL reports {}error code {:#x}", messages, error));
}

}  // namespace tintype::gl
