// One attempt to fetch a copy of the leader's store. Destroying it gives the attempt up. Engine
// thread only.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "replica/surroundings.hpp"

namespace quoin::replica {

/// It lies whole and durable beside the old files.
struct Copy {
    std::uint64_t group = 0;
    store::EntryNumber last_entry;
    bool is_damaged = false;
};

class Copying {
public:
    /// `done` may destroy it.
    Copying(const Surroundings& surroundings, const Peer& source, std::uint32_t attempt,
            Callback<Result<Copy>> done);

    // These are for frames from the donor.
    void receive(const ImageOffer& offer);
    void receive(const Part& part);
    void receive(const ImageRefusal& refusal);

    /// How much has been written, in percent.
    [[nodiscard]] std::uint32_t progress() const;

    const Peer& donor;

private:
    /// Gives the disk some work, and does `next` unless that fails.
    template <typename Work>
    void write(Work work, Job next);
    void ask_for_more();
    void finish(Result<Copy> result);

    const Surroundings& surroundings_;
    std::uint32_t attempt_;
    Callback<Result<Copy>> done_;
    std::shared_ptr<void> token_ = std::make_shared<bool>();
    std::optional<store::Image> image_;
    Copy copy_;
    // In parts.
    std::uint32_t asked_ = 0;
    std::uint32_t received_ = 0;
    std::uint32_t written_ = 0;
};

}  // namespace quoin::replica
