/* cowsql/raft in plain values. Its own header is not valid C++, and its calls pass the ownership of
 * memory back and forth: both stop here. The library never sees the content of an entry. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Replicas send each other these numbers. */
enum RaftMessageType {
    raft_type_append = 1,
    raft_type_append_result = 2,
    raft_type_vote = 3,
    raft_type_vote_result = 4,
    raft_type_snapshot = 5,
    raft_type_timeout_now = 6,
};

struct RaftMessage {
    uint8_t type;
    /* Who sent it, or who is to have it. */
    uint64_t peer;
    uint64_t term;
    /* The entry before an append's own. For the other types, the last of a log or a snapshot. */
    uint64_t index;
    uint64_t index_term;
    /* For an append. */
    uint64_t commit_index;
    uint32_t entry_count;
    /* For its result: the `index` that did not match, or 0. */
    uint64_t rejected_index;
    /* For a vote and its result. */
    bool is_trial;
    bool is_invited;
    bool is_granted;
};

struct RaftMember {
    uint64_t id;
    bool is_voter;
};

/* Entries of one term. */
struct RaftRun {
    uint64_t term;
    uint32_t count;
};

enum RaftEventType {
    /* Uses `term`, `vote`, the base in `index` and `index_term`, `runs` and `members`. */
    raft_event_start,
    /* Uses `message`. An append has one run, or none. With `members` it is one entry that sets
       them. */
    raft_event_receive,
    /* Uses one run, and `members` likewise. */
    raft_event_submit,
    /* The rest use `index`, where they have a use for it. */
    raft_event_written,
    raft_event_members_agreed,
    raft_event_forgotten,
    raft_event_timeout,
    /* Uses `vote`, for who is to lead. */
    raft_event_hand_over,
};

struct RaftEvent {
    enum RaftEventType type;
    uint64_t milliseconds;
    uint64_t term;
    uint64_t vote;
    uint64_t index;
    uint64_t index_term;
    struct RaftMessage message;
    const struct RaftRun* runs;
    uint32_t run_count;
    const struct RaftMember* members;
    uint32_t member_count;
};

/* How things stand after an event, and what must be done about it. */
struct RaftOutcome {
    /* Null, unless the event could not be handled. */
    const char* failure;
    uint64_t term;
    uint64_t vote;
    /* 0 if none is known. */
    uint64_t leader;
    uint64_t last_index;
    uint64_t commit_index;
    uint64_t deadline;
    /* The first of the entries that the event has added, or 0. */
    uint64_t first_new_index;
    uint32_t message_count;
};

struct RaftSetup {
    uint64_t id;
    uint32_t seed;
    uint32_t election_milliseconds;
    uint32_t heartbeat_milliseconds;
};

struct RaftServer;

struct RaftShim {
    struct RaftServer* (*create)(const struct RaftSetup* setup);
    void (*destroy)(struct RaftServer* server);
    struct RaftOutcome (*step)(struct RaftServer* server, const struct RaftEvent* event);
    /* One of the last step's. */
    struct RaftMessage (*message)(const struct RaftServer* server, uint32_t number);
};

/* Null if Quoin was built without the library. */
const struct RaftShim* raft_shim(void);

#ifdef __cplusplus
}
#endif
