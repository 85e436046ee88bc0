#pragma once

#include <cstddef>
#include <list>
#include <string>
#include <unordered_map>

namespace tintype {

// The limit on entries makes a cache of small values fill early in a batch, so that memory use levels off.
struct CacheBudget {
    std::size_t bytes;
    std::size_t entries;
};

// A least-recently-used cache. Values are handles such as shared pointers, so one in use survives its eviction.
template <class Value>
class Cache {
public:
    explicit Cache(CacheBudget budget) : budget_(budget) {}

    // Null on a miss. The pointer is valid until the next insert.
    const Value* find(const std::string& key) {
        const auto found = index_.find(key);
        if (found == index_.end()) return nullptr;
        entries_.splice(entries_.begin(), entries_, found->second);
        return &found->second->value;
    }

    void insert(const std::string& key, Value value, std::size_t bytes) {
        if (const auto old = index_.find(key); old != index_.end()) erase(old->second);
        if (bytes > budget_.bytes) return;
        entries_.push_front({key, std::move(value), bytes});
        index_.emplace(key, entries_.begin());
        bytes_ += bytes;
        while (bytes_ > budget_.bytes || entries_.size() > budget_.entries) erase(std::prev(entries_.end()));
    }

private:
    struct Entry {
        std::string key;
        Value value;
        std::size_t bytes;
    };
    using Position = typename std::list<Entry>::iterator;

    void erase(Position entry) {
        bytes_ -= entry->bytes;
        index_.erase(entry->key);
        entries_.erase(entry);
    }

    CacheBudget budget_;
    std::size_t bytes_ = 0;
    std::list<Entry> entries_;  // Most recently used first.
    std::unordered_map<std::string, Position> index_;
};

}  // namespace tintype
