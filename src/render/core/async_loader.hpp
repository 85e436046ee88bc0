#pragma once

#include "base/cache.hpp"
#include "base/parallel.hpp"
#include "base/profile.hpp"

#include <map>

namespace tintype {

// Prepares assets on background threads while the driver starts, and uploads each at its first use. Uploads go into a
// cache that outlives the job. `Uploaded` must have bytes().
template <class Prepared, class Uploaded>
class AsyncLoader {
public:
    explicit AsyncLoader(Cache<Uploaded>& cache) : cache_(cache) {}

    bool has_started(const std::string& key) const { return in_use_.contains(key) || pending_.contains(key); }

    void start(const std::string& key, std::function<Prepared()> prepare) {
        if (has_started(key)) return;
        if (const Uploaded* cached = cache_.find(key))
            in_use_.emplace(key, *cached);
        else
            pending_.try_emplace(key, std::move(prepare));
    }

    // Both need start() first, and throw what `prepare` threw.
    void wait(const std::string& key) const {
        if (pending_.contains(key)) pending_.at(key).get();
    }
    const Uploaded& get(const std::string& key, const std::function<Uploaded(const Prepared&)>& upload) {
        if (!pending_.contains(key)) return in_use_.at(key);
        const ProfileScope phase("decode and upload images");
        const Uploaded& uploaded = in_use_.emplace(key, upload(pending_.at(key).get())).first->second;
        pending_.erase(key);
        cache_.insert(key, uploaded, uploaded.bytes());
        return uploaded;
    }

private:
    Cache<Uploaded>& cache_;
    std::map<std::string, Future<Prepared>> pending_;
    std::map<std::string, Uploaded> in_use_;  // The cache may evict what this job still needs.
};

}  // namespace tintype
