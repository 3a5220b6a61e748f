#include "store/content_cache.hpp"

namespace quoin::store {

void ContentCache::add(const Message& message, Content content) {
    const auto [place, is_new] = places_.try_emplace(message.serial);
    if (!is_new) {
        return;
    }
    const std::size_t size = content.footprint();
    // One huge message goes to the front, where it cannot push out everyone else's.
    place->second = items_.insert(size > budget_ / 2 ? items_.begin() : items_.end(),
                                  Item{message.serial, message.durability, std::move(content)});
    bytes_ += size;
    while (bytes_ > budget_) {
        evict_oldest();
    }
}

void ContentCache::evict_oldest() {
    Item item = std::move(items_.front());
    items_.pop_front();
    places_.erase(item.serial);
    bytes_ -= item.content.footprint();
    if (item.durability == Durability::transient) {
        scratch_.add(item.serial, std::move(item.content));
    }
}

void ContentCache::erase(Serial serial) {
    if (const auto place = places_.extract(serial)) {
        bytes_ -= place.mapped()->content.footprint();
        items_.erase(place.mapped());
    }
    scratch_.erase(serial);
}

const Content* ContentCache::find(Serial serial) const {
    const auto place = places_.find(serial);
    return place == places_.end() ? scratch_.unwritten(serial) : &place->second->content;
}

}  // namespace quoin::store
