#pragma once

#include "base/cache.hpp"
#include "base/task_queue.hpp"

#include <map>

namespace tintype {

// Something that threads prepare while the context starts, and that the driver then keeps from job to job.
// `Uploaded` has bytes().
template <class Prepared, class Uploaded>
class Prefetcher {
public:
    explicit Prefetcher(CacheBudget budget) : cache_(budget) {}

    // Whether this job has started it.
    bool knows(const std::string& key) const { return in_use_.contains(key) || pending_.contains(key); }

    void start(TaskQueue& queue, const std::string& key, std::function<Prepared()> prepare) {
        if (knows(key)) return;
        if (const Uploaded* cached = cache_.find(key))
            in_use_.emplace(key, *cached);
        else
            pending_.emplace(key, queue.add(std::move(prepare)));
    }

    // These two come after start(), and throw what preparing threw.
    void wait(const std::string& key) const {
        if (pending_.contains(key)) pending_.at(key).get();
    }

    const Uploaded& get(const std::string& key, const std::function<Uploaded(const Prepared&)>& upload) {
        if (!pending_.contains(key)) return in_use_.at(key);
        const Uploaded& uploaded = in_use_.emplace(key, upload(pending_.at(key).get())).first->second;
        pending_.erase(key);
        cache_.insert(key, uploaded, uploaded.bytes());
        return uploaded;
    }

    void end_job() {
        pending_.clear();
        in_use_.clear();
    }

private:
    Cache<Uploaded> cache_;
    std::map<std::string, std::shared_future<Prepared>> pending_;
    std::map<std::string, Uploaded> in_use_;
};

}  // namespace tintype
