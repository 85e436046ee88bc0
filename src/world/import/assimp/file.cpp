#include "world/import/assimp/file.hpp"

#include "world/import/assimp/collada.hpp"

#include <assimp/DefaultLogger.hpp>
#include <assimp/Importer.hpp>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/scene.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

namespace tintype {
namespace {

// Lets assimp open only the model, from memory. assimp just reports the names of images, and ModelFiles reads them.
class SingleFileIOSystem : public Assimp::IOSystem {
public:
    explicit SingleFileIOSystem(const FileData& file) : file_(file) {}

    std::string name() const { return "model" + extension_of(file_.name); }

    bool Exists(const char* path) const override { return path == name(); }
    char getOsSeparator() const override { return '/'; }
    void Close(Assimp::IOStream* stream) override { delete stream; }
    Assimp::IOStream* Open(const char* path, const char*) override {
        if (!Exists(path)) return nullptr;
        return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(file_.bytes.data()),
                                          file_.bytes.size());
    }

private:
    const FileData& file_;
};

// assimp skips an object that it cannot read, and says so only in its log.
class SkippedObjectLogger : public Assimp::NullLogger {
public:
    void OnWarn(const char* message) override { record_if_matching(message, "Collada: Unable to find geometry"); }
    void OnError(const char* message) override {
        record_if_matching(message, "Collada: Unable to resolve reference to instanced node");
    }

    std::string first_message;

private:
    void record_if_matching(std::string_view message, std::string_view prefix) {
        if (first_message.empty() && message.starts_with(prefix)) first_message = message;
    }
};

const aiScene* run_assimp(Assimp::Importer& importer, const FileData& file) {
    auto model = std::make_unique<SingleFileIOSystem>(file);
    const std::string name = model->name();
    importer.SetIOHandler(model.release());
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    return importer.ReadFile(name, 0);
}

// assimp fails assertions on some damaged files, and overflows its stack on nodes that contain themselves. A forked
// child tries the file first, so that such a file is reported as bad input instead of crashing this process.
bool crashes_assimp(const FileData& file) {
    const pid_t child = fork();
    if (child < 0) throw machine_failure("cannot start a process: " + std::generic_category().message(errno));
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        prctl(PR_SET_DUMPABLE, 0);
        for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) std::signal(fault, SIG_DFL);
        close(STDERR_FILENO);
        Assimp::Importer importer;
        run_assimp(importer, file);
        _exit(0);
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) throw std::bad_alloc();
    return status != 0;
}

// A 3DS file is one chunk, whose size follows its two-byte id. assimp reads a truncated one in part.
const FileData& checked_3ds(const FileData& file) {
    std::uint32_t size = 0;
    if (file.bytes.size() >= 6) std::memcpy(&size, &file.bytes[2], sizeof size);
    if (!file.bytes.starts_with("MM") && !file.bytes.starts_with("\x3D\xC2"))
        throw bad_file(file.name, "not a 3DS file");
    if (size == 0 || size > file.bytes.size()) throw bad_file(file.name, "the file is cut short");
    return file;
}

}  // namespace

std::shared_ptr<const aiScene> parse_with_assimp(const FileData& original) {
    const FileData file = extension_of(original.name) == ".dae" ? normalize_collada(original) : checked_3ds(original);
    if (crashes_assimp(file))
        throw bad_file(file.name, "the file is damaged, or its nodes form a cycle", "export the model again");
    const auto importer = std::make_shared<Assimp::Importer>();
    auto* log = new SkippedObjectLogger;  // DefaultLogger owns it.
    Assimp::DefaultLogger::set(log);
    const aiScene* scene = run_assimp(*importer, file);
    const std::string skipped = log->first_message;
    Assimp::DefaultLogger::kill();

    constexpr std::size_t max_reason_length = 300;
    if (scene == nullptr || scene->mRootNode == nullptr)
        throw bad_file(file.name, "the file is cut short, damaged or of an unsupported version: " +
                                      std::string(importer->GetErrorString()).substr(0, max_reason_length));
    if (!skipped.empty()) throw bad_file(file.name, "the file is damaged: " + skipped.substr(0, max_reason_length));
    return {importer, scene};
}

}  // namespace tintype
