#include "render/pipeline/history.hpp"

#include <algorithm>

namespace tintype {
namespace {

using Names = std::set<std::string>;

// What a frame reads before it writes it, and so takes from the frame before.
Names carried_between_frames(const std::vector<CompiledPass>& passes) {
    Names read_first, written;
    for (const CompiledPass& compiled : passes) {
        if (compiled.pass.once) continue;
        for (const std::string& name : compiled.access.reads)
            if (!written.contains(name)) read_first.insert(name);
        written.insert(compiled.access.writes.begin(), compiled.access.writes.end());
    }
    std::erase_if(read_first, [&](const std::string& name) { return !written.contains(name); });
    return read_first;
}

// The passes that the wanted names depend on at the end of a frame.
std::vector<bool> passes_behind(Names wanted, const std::vector<CompiledPass>& passes, bool is_first_frame) {
    std::vector<bool> runs(passes.size());
    for (std::size_t i = passes.size(); i-- > 0;) {
        const PassAccess& access = passes[i].access;
        runs[i] =
            passes[i].pass.once
                ? is_first_frame
                : std::ranges::any_of(access.writes, [&](const std::string& name) { return wanted.contains(name); });
        if (runs[i]) wanted.insert(access.reads.begin(), access.reads.end());
    }
    return runs;
}

}  // namespace

History find_history(const std::vector<CompiledPass>& passes) {
    Names carried = carried_between_frames(passes);
    // While frames are stepped, what a pass stores may build up too, even if that pass never reads it.
    for (const CompiledPass& compiled : passes)
        if (!carried.empty()) carried.insert(compiled.access.stores.begin(), compiled.access.stores.end());
    return {passes_behind(carried, passes, true), passes_behind(carried, passes, false), carried};
}

}  // namespace tintype
