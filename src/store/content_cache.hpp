// The content that is in memory, within a budget. What has been there longest goes first: in a
// queue that keeps up, content is got long before then. Engine thread only.
#pragma once

#include <cstddef>
#include <list>

#include <absl/container/flat_hash_map.h>

#include "store/message.hpp"
#include "store/scratch.hpp"

namespace quoin::store {

class ContentCache {
public:
    /// Non-persistent content that is pushed out goes to `scratch`. The rest is in the log.
    ContentCache(std::size_t budget, Scratch& scratch) : budget_(budget), scratch_(scratch) {}

    void add(const Message& message, Content content);

    /// Forgets a message's content, in the scratch file too.
    void erase(Serial serial);

    /// Null if the content must be read. Valid until the cache next changes.
    [[nodiscard]] const Content* find(Serial serial) const;

private:
    struct Item {
        Serial serial;
        Durability durability;
        Content content;
    };

    void evict_oldest();

    std::size_t budget_;
    Scratch& scratch_;
    std::size_t bytes_ = 0;
    /// Oldest first.
    std::list<Item> items_;
    absl::flat_hash_map<Serial, std::list<Item>::iterator> places_;
};

}  // namespace quoin::store
