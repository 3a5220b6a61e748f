#include "replica/raft/shim.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include <raft.h>

/* Replicas find each other by name, but the library wants an address. */
static const char no_address[] = "-";

/* The version of each message whose fields are all filled in here. */
enum { message_version = 2 };

struct RaftServer {
    struct raft raft;
    struct raft_update update;
};

/* With these arguments, the library fails only for want of memory. */
static void require(bool has_succeeded) {
    if (!has_succeeded) {
        abort();
    }
}

static struct raft_configuration configuration_of(const struct RaftEvent* event) {
    struct raft_configuration configuration;
    raft_configuration_init(&configuration);
    for (uint32_t number = 0; number < event->member_count; ++number) {
        const struct RaftMember* member = &event->members[number];
        /* No two may be the same. */
        const char address[] = {(char)('a' + number), 0};
        require(raft_configuration_add(&configuration, member->id, address,
                                       member->is_voter ? RAFT_VOTER : RAFT_STANDBY) == 0);
    }
    return configuration;
}

/* Entries with no content, unless they are one that sets the members. They share one `batch`. */
static struct raft_entry* entries_of(const struct RaftEvent* event, unsigned* count) {
    *count = 0;
    for (uint32_t run = 0; run < event->run_count; ++run) {
        *count += event->runs[run].count;
    }
    if (*count == 0) {
        return NULL;
    }
    struct raft_entry model = {.type = RAFT_COMMAND};
    if (event->type != raft_event_start && event->member_count > 0) {
        struct raft_configuration configuration = configuration_of(event);
        require(raft_configuration_encode(&configuration, &model.buf) == 0);
        raft_configuration_close(&configuration);
        model.type = RAFT_CHANGE;
    } else {
        model.buf.base = raft_malloc(1);
    }
    model.batch = model.buf.base;
    struct raft_entry* entries = calloc(*count, sizeof *entries);
    require(entries != NULL && model.batch != NULL);
    struct raft_entry* next = entries;
    for (uint32_t run = 0; run < event->run_count; ++run) {
        model.term = event->runs[run].term;
        for (uint32_t number = 0; number < event->runs[run].count; ++number) {
            *next++ = model;
        }
    }
    return entries;
}

static struct raft_message to_library(const struct RaftMessage* ours) {
    struct raft_message theirs = {.server_id = ours->peer, .server_address = no_address};
    switch (ours->type) {
        case raft_type_append:
            theirs.type = RAFT_APPEND_ENTRIES;
            theirs.append_entries = (struct raft_append_entries){
                .term = ours->term,
                .prev_log_index = ours->index,
                .prev_log_term = ours->index == 0 ? 0 : ours->index_term,
                .leader_commit = ours->commit_index};
            break;
        case raft_type_append_result:
            theirs.type = RAFT_APPEND_ENTRIES_RESULT;
            theirs.append_entries_result =
                (struct raft_append_entries_result){.version = message_version,
                                                    .term = ours->term,
                                                    .rejected = ours->rejected_index,
                                                    .last_log_index = ours->index};
            break;
        case raft_type_vote:
            theirs.type = RAFT_REQUEST_VOTE;
            theirs.request_vote = (struct raft_request_vote){.version = message_version,
                                                             .term = ours->term,
                                                             .candidate_id = ours->peer,
                                                             .last_log_index = ours->index,
                                                             .last_log_term = ours->index_term,
                                                             .disrupt_leader = ours->is_invited,
                                                             .pre_vote = ours->is_trial};
            break;
        case raft_type_vote_result:
            theirs.type = RAFT_REQUEST_VOTE_RESULT;
            theirs.request_vote_result =
                (struct raft_request_vote_result){.version = message_version,
                                                  .term = ours->term,
                                                  .vote_granted = ours->is_granted,
                                                  .pre_vote = ours->is_trial};
            break;
        case raft_type_timeout_now:
            theirs.type = RAFT_TIMEOUT_NOW;
            theirs.timeout_now = (struct raft_timeout_now){.term = ours->term,
                                                           .last_log_index = ours->index,
                                                           .last_log_term = ours->index_term};
            break;
    }
    return theirs;
}

static struct RaftMessage message_at(const struct RaftServer* server, uint32_t number) {
    const struct raft_message* theirs = &server->update.messages.batch[number];
    struct RaftMessage ours = {.peer = theirs->server_id};
    switch (theirs->type) {
        case RAFT_APPEND_ENTRIES:
            ours.type = raft_type_append;
            ours.term = theirs->append_entries.term;
            ours.index = theirs->append_entries.prev_log_index;
            ours.entry_count = theirs->append_entries.n_entries;
            break;
        case RAFT_APPEND_ENTRIES_RESULT:
            ours.type = raft_type_append_result;
            ours.term = theirs->append_entries_result.term;
            ours.rejected_index = theirs->append_entries_result.rejected;
            /* The library leaves it unset when it turns down a leader of an old term. */
            ours.index = theirs->append_entries_result.last_log_index;
            if (ours.index > raft_last_index((struct raft*)&server->raft)) {
                ours.index = 0;
            }
            break;
        case RAFT_REQUEST_VOTE:
            ours.type = raft_type_vote;
            ours.term = theirs->request_vote.term;
            ours.index = theirs->request_vote.last_log_index;
            ours.index_term = theirs->request_vote.last_log_term;
            ours.is_invited = theirs->request_vote.disrupt_leader;
            ours.is_trial = theirs->request_vote.pre_vote;
            break;
        case RAFT_REQUEST_VOTE_RESULT:
            ours.type = raft_type_vote_result;
            ours.term = theirs->request_vote_result.term;
            ours.is_granted = theirs->request_vote_result.vote_granted;
            ours.is_trial = theirs->request_vote_result.pre_vote;
            /* The library answers a trial with the candidate's term. One whose term is behind, and
             * whose log is the best, would then never learn why it is refused. */
            if (ours.term < server->raft.current_term) {
                ours.term = server->raft.current_term;
                ours.is_granted = false;
            }
            break;
        case RAFT_INSTALL_SNAPSHOT:
            ours.type = raft_type_snapshot;
            ours.term = theirs->install_snapshot.term;
            ours.index = theirs->install_snapshot.last_index;
            ours.index_term = theirs->install_snapshot.last_term;
            break;
        case RAFT_TIMEOUT_NOW:
            ours.type = raft_type_timeout_now;
            ours.term = theirs->timeout_now.term;
            ours.index = theirs->timeout_now.last_log_index;
            ours.index_term = theirs->timeout_now.last_log_term;
            break;
    }
    return ours;
}

/* The members count as agreed, which spares the library the entries that set them. It would need
 * those to undo a change, but a replica that has to undo anything starts again. */
static int start(struct RaftServer* server, const struct RaftEvent* event,
                 struct raft_event* step) {
    struct raft_snapshot_metadata base = {.index = event->index,
                                          .term = event->index_term,
                                          .configuration = configuration_of(event),
                                          .configuration_index = 1};
    step->type = RAFT_START;
    step->start.term = event->term;
    step->start.voted_for = event->vote;
    step->start.metadata = &base;
    step->start.start_index = event->index + 1;
    struct raft_entry* entries = entries_of(event, &step->start.n_entries);
    step->start.entries = entries;
    require(raft_step(&server->raft, step, &server->update) == 0);
    if (entries != NULL) {
        raft_free(entries->batch);
    }
    free(entries);
    return 0;
}

/* A new leader makes an entry of its own. */
static void free_new_entry(const struct RaftServer* server) {
    if ((server->update.flags & RAFT_UPDATE_ENTRIES) != 0) {
        raft_free(server->update.entries.batch->batch);
    }
}

/* In Raft a server answers a candidate whatever it believes of the members, for it may not have
 * heard of its own vote. The library's would refuse, and a group that needs that vote would never
 * elect. */
static int step_as_voter(struct RaftServer* server, struct raft_event* step) {
    const struct raft_configuration* members = &server->raft.configuration;
    for (unsigned number = 0; number < members->n; ++number) {
        struct raft_server* own = &members->servers[number];
        if (own->id == server->raft.id && own->role != RAFT_VOTER) {
            own->role = RAFT_VOTER;
            const int error = raft_step(&server->raft, step, &server->update);
            own->role = RAFT_STANDBY;
            return error;
        }
    }
    return raft_step(&server->raft, step, &server->update);
}

static int receive(struct RaftServer* server, const struct RaftEvent* event,
                   struct raft_event* step) {
    /* The library could take a late answer to a trial for news of a later term. */
    if (event->message.type == raft_type_vote_result &&
        raft_state(&server->raft) != RAFT_CANDIDATE) {
        return 0;
    }
    struct raft_message message = to_library(&event->message);
    struct raft_entry* entries = NULL;
    if (message.type == RAFT_APPEND_ENTRIES) {
        entries = entries_of(event, &message.append_entries.n_entries);
        message.append_entries.entries = entries;
    }
    step->type = RAFT_RECEIVE;
    step->receive.message = &message;
    const int error = message.type == RAFT_REQUEST_VOTE
                          ? step_as_voter(server, step)
                          : raft_step(&server->raft, step, &server->update);
    /* It has freed the batch itself if none of those entries was new. */
    free_new_entry(server);
    free(entries);
    return error;
}

static int submit(struct RaftServer* server, const struct RaftEvent* event,
                  struct raft_event* step) {
    struct raft_entry* entries = entries_of(event, &step->submit.n);
    require(entries != NULL);
    step->type = RAFT_SUBMIT;
    step->submit.entries = entries;
    const int error = raft_step(&server->raft, step, &server->update);
    raft_free(entries->batch);
    free(entries);
    return error;
}

static int handle(struct RaftServer* server, const struct RaftEvent* event) {
    struct raft_event step = {.time = event->milliseconds, .type = RAFT_TIMEOUT};
    switch (event->type) {
        case raft_event_start:
            return start(server, event, &step);
        case raft_event_receive:
            return receive(server, event, &step);
        case raft_event_submit:
            return submit(server, event, &step);
        case raft_event_written:
            step.type = RAFT_PERSISTED_ENTRIES;
            step.persisted_entries.index = event->index;
            break;
        case raft_event_members_agreed:
            step.type = RAFT_CONFIGURATION;
            step.configuration.index = event->index;
            step.configuration.conf = configuration_of(event);
            break;
        case raft_event_forgotten:
            step.type = RAFT_SNAPSHOT;
            step.snapshot.metadata = (struct raft_snapshot_metadata){.index = event->index};
            step.snapshot.trailing = 0;
            break;
        case raft_event_hand_over:
            step.type = RAFT_TRANSFER;
            step.transfer.server_id = event->vote;
            break;
        case raft_event_timeout:
            break;
    }
    return raft_step(&server->raft, &step, &server->update);
}

static struct RaftOutcome step(struct RaftServer* server, const struct RaftEvent* event) {
    struct raft* raft = &server->raft;
    memset(&server->update, 0, sizeof server->update);
    const int error = handle(server, event);
    raft_id leader = 0;
    const char* address = NULL;
    raft_leader(raft, &leader, &address);
    const bool has_entries = (server->update.flags & RAFT_UPDATE_ENTRIES) != 0;
    return (struct RaftOutcome){
        .failure = error == 0 ? NULL : raft_strerror(error),
        .term = raft_current_term(raft),
        .vote = raft_voted_for(raft),
        /* The library names no leader while one is handing over. */
        .leader = raft_state(raft) == RAFT_LEADER ? raft->id : leader,
        .last_index = raft_last_index(raft),
        .commit_index = raft_commit_index(raft),
        .deadline = raft_timeout(raft),
        .first_new_index = has_entries ? server->update.entries.index : 0,
        .message_count = server->update.messages.n,
    };
}

static struct RaftServer* create(const struct RaftSetup* setup) {
    struct RaftServer* server = calloc(1, sizeof *server);
    require(server != NULL && raft_init(&server->raft, NULL, NULL, setup->id, no_address) == 0);
    raft_seed(&server->raft, setup->seed);
    raft_set_election_timeout(&server->raft, setup->election_milliseconds);
    raft_set_heartbeat_timeout(&server->raft, setup->heartbeat_milliseconds);
    raft_set_pre_vote(&server->raft, true);
    /* What is under way is limited in bytes, which the library does not know: see feed.hpp. */
    raft_set_max_inflight_entries(&server->raft, INT_MAX);
    return server;
}

static void destroy(struct RaftServer* server) {
    raft_close(&server->raft, NULL);
    free(server);
}

const struct RaftShim* raft_shim(void) {
    static const struct RaftShim shim = {create, destroy, step, message_at};
    return &shim;
}
