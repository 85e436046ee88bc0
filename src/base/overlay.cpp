#include "base/overlay.hpp"

#include <deque>
#include <utility>

namespace tintype {
namespace {

Overlay* active_overlay = nullptr;

}  // namespace

OverlayScope::OverlayScope(Overlay* overlay) : previous_(std::exchange(active_overlay, overlay)) {}

OverlayScope::~OverlayScope() {
    active_overlay = previous_;
}

OverlaidPath find_in_overlay(const Path& path) {
    if (active_overlay == nullptr) return {.path = path};
    Overlay& overlay = *active_overlay;
    const Path start = std::filesystem::absolute(path.empty() ? "." : path);
    Path at;
    int links_left = 40;  // As in Linux.
    for (std::deque<Path> parts(start.begin(), start.end()); !parts.empty();) {
        const Path part = std::move(parts.front());
        parts.pop_front();
        if (part.empty() || part == ".") continue;
        at = part == ".." ? at.parent_path() : at / part;
        const Overlay::Kind kind = overlay.kind_of(at);
        std::error_code error;
        const Path target = kind == Overlay::Kind::link         ? Path(overlay.read(at))
                            : kind == Overlay::Kind::as_on_disk ? std::filesystem::read_symlink(at, error)
                                                                : Path();
        if (target.empty()) continue;
        if (--links_left < 0) return {&overlay, at, Overlay::Kind::absent};
        at = at.parent_path();
        parts.insert(parts.begin(), target.begin(), target.end());
    }
    return {&overlay, at, overlay.kind_of(at)};
}

}  // namespace tintype
