#pragma once

#include "render/drawable.hpp"

namespace tintype {

// Parts drawn with a user's whole program: forward only, and run again with each pass's matrices.
class UserMaterials {
public:
    std::unique_ptr<Drawable> drawable(const SceneSnapshot& snapshot, const MeshInstance& instance, int number,
                                       Workshop& workshop);

    struct Compiled;

private:
    std::map<const Material*, std::shared_ptr<Compiled>> compiled_;
};

}  // namespace tintype
