#pragma once

#include "base/files.hpp"

namespace tintype {

// Another state of some files, such as that of a git revision. Its paths are absolute, and their folders hold no link.
class Overlay {
public:
    enum class Kind { as_on_disk, absent, file, folder, link };

    Overlay() = default;
    Overlay(const Overlay&) = delete;
    Overlay& operator=(const Overlay&) = delete;
    virtual ~Overlay() = default;

    virtual Kind kind_of(const Path& path) = 0;
    virtual std::string read(const Path& path) = 0;  // A file's bytes, or a link's target.
    // The names in a folder, of which the disk may lack some.
    virtual std::vector<std::string> names_in(const Path& folder) = 0;
};

// While it lives, the functions of files.hpp that look at files see the overlay in front of the disk.
class OverlayScope {
public:
    explicit OverlayScope(Overlay* overlay);  // Null stands for the disk alone.
    OverlayScope(const OverlayScope&) = delete;
    OverlayScope& operator=(const OverlayScope&) = delete;
    ~OverlayScope();

private:
    Overlay* previous_;
};

struct OverlaidPath {
    Overlay* overlay = nullptr;  // Null if none is in use.
    Path path{};                 // With its links resolved.
    Overlay::Kind kind = Overlay::Kind::as_on_disk;
};

OverlaidPath find_in_overlay(const Path& path);

}  // namespace tintype
