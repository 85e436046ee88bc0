#include "world/import/assimp/file.hpp"

#include "base/text.hpp"
#include "world/import/common/text_scanner.hpp"

#include <assimp/DefaultLogger.hpp>
#include <assimp/Importer.hpp>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/scene.h>
#include <pugixml.hpp>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <sstream>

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
    void OnWarn(const char* message) override { record_if_matching(message, {"Collada: Unable to find geometry"}); }
    void OnError(const char* message) override {
        record_if_matching(message,
                           {"FBX-DOM", "FBX-Parser", "Collada: Unable to resolve reference to instanced node"});
    }

    std::string first_message;

private:
    void record_if_matching(std::string_view message, std::initializer_list<std::string_view> prefixes) {
        for (const std::string_view prefix : prefixes)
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

// assimp fails on spaces before a number and on UTF-16, and does not tell where XML is damaged.
FileData normalize_collada(const FileData& file) {
    pugi::xml_document document;
    const pugi::xml_parse_result parsed =
        document.load_buffer(file.bytes.data(), file.bytes.size(), pugi::parse_default | pugi::parse_trim_pcdata);
    if (!parsed) {
        const auto line = int(std::ranges::count(file.bytes.substr(0, parsed.offset), '\n')) + 1;
        throw bad_input({.where = {file.name, line},
                         .message = "the file is cut short or damaged: " + lowercase(parsed.description())});
    }
    // This matrix is optional, but without it assimp collapses the mesh.
    for (const pugi::xpath_node& skin : document.select_nodes("/COLLADA/*/controller/skin[not(bind_shape_matrix)]"))
        skin.node().prepend_child("bind_shape_matrix").text() = "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1";
    std::ostringstream text;
    document.save(text, "", pugi::format_raw, pugi::encoding_utf8);
    return FileData::of(file.name, std::move(text).str());
}

// assimp accepts a truncated ASCII FBX file, as if its open blocks were closed. This looks for unbalanced braces.
bool is_truncated_fbx(std::string_view bytes) {
    if (bytes.starts_with("Kaydara FBX Binary")) return false;
    std::int64_t depth = 0;
    char closing = 0;  // The character that ends the current string or comment, or 0.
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

std::shared_ptr<const aiScene> parse_with_assimp(const FileData& original) {
    const bool is_collada = extension_of(original.name) == ".dae";
    const FileData file =
        is_collada ? normalize_collada(original) : FileData{original.name, without_byte_order_mark(original.bytes)};
    if (!is_collada && is_truncated_fbx(file.bytes)) throw bad_file(file.name, "the file is cut short");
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
