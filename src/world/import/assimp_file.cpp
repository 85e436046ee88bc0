#include "world/import/assimp_file.hpp"

#include <assimp/Importer.hpp>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/scene.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace tintype {
namespace {

// All that assimp can open is the model, which is in memory. It only names the images: ModelFiles finds them.
class ModelAlone : public Assimp::IOSystem {
public:
    explicit ModelAlone(const FileData& file) : file_(file) {}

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

const aiScene* run_assimp(Assimp::Importer& importer, const FileData& file) {
    auto model = std::make_unique<ModelAlone>(file);
    const std::string name = model->name();
    importer.SetIOHandler(model.release());
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    return importer.ReadFile(name, 0);
}

// assimp fails assertions on some damaged files, and overflows its stack on nodes that contain themselves. A copy of
// this process tries first, so that such a file is bad input and not a crash.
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

// assimp takes the end of the file for the end of whatever is open.
bool ends_early(const FileData& file) {
    const std::string_view bytes = file.bytes;
    if (extension_of(file.name) == ".dae")
        return bytes.find("<COLLADA") != std::string_view::npos && bytes.rfind("</COLLADA") == std::string_view::npos;
    if (bytes.starts_with("Kaydara FBX Binary")) return false;
    std::int64_t depth = 0;
    char closing = 0;  // Of the string or comment that is open.
    for (const char letter : bytes) {
        if (closing != 0)
            closing = letter == closing ? '\0' : closing;
        else if (letter == '"' || letter == ';')
            closing = letter == ';' ? '\n' : '"';
        else
            depth += int(letter == '{') - int(letter == '}');
    }
    return depth > 0;
}

}  // namespace

std::shared_ptr<const aiScene> parse_with_assimp(const FileData& file) {
    if (ends_early(file)) throw bad_file(file.name, "the file is cut short");
    if (crashes_assimp(file))
        throw bad_file(file.name, "the file is damaged, or its nodes form a cycle", "export the model again");
    const auto importer = std::make_shared<Assimp::Importer>();
    const aiScene* scene = run_assimp(*importer, file);
    if (scene == nullptr || scene->mRootNode == nullptr)
        throw bad_file(file.name, "the file is cut short, damaged or of an unsupported version: " +
                                      std::string(std::string_view(importer->GetErrorString()).substr(0, 300)));
    return {importer, scene};
}

}  // namespace tintype
