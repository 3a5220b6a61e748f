#include "admin/mqsc/vocabulary.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/spelling.hpp"

namespace quoin::admin::mqsc {
namespace {

struct Entry {
    std::string_view word;
    /// Separated by blanks.
    std::string_view meaning;
};

constexpr Entry commands[] = {
    {"ALTER",
     "AUTHINFO CHANNEL CLUSRCVR CLUSSDR COMMINFO LISTENER NAMELIST PROCESS QALIAS QLOCAL QMGR "
     "QMODEL QREMOTE SERVICE SUB TOPIC"},
    {"CLEAR", "QLOCAL TOPICSTR"},
    {"DEFINE",
     "AUTHINFO CHANNEL CLUSRCVR CLUSSDR COMMINFO LISTENER NAMELIST PROCESS QALIAS QLOCAL QMODEL "
     "QREMOTE SERVICE SUB TOPIC"},
    {"DELETE",
     "AUTHINFO AUTHREC CHANNEL CLUSRCVR CLUSSDR COMMINFO LISTENER NAMELIST POLICY PROCESS QALIAS "
     "QLOCAL QMODEL QREMOTE SERVICE SUB TOPIC"},
    {"DISPLAY",
     "ACCESS APSTATUS AUTHINFO AUTHREC AUTHSERV CHANNEL CHLAUTH CHSTATUS CLUSQMGR CLUSRCVR CLUSSDR "
     "COMMINFO CONN ENTAUTH LISTENER LSSTATUS NAMELIST POLICY PROCESS PUBSUB QALIAS QCLUSTER "
     "QLOCAL QMGR QMODEL QMSTATUS QREMOTE QSTATUS QUEUE ROUTE SBSTATUS SERVICE SUB SVSTATUS "
     "TCLUSTER TOPIC TPSTATUS TRIGGER"},
    {"PING", "CHANNEL QMGR"},
    {"PURGE", "CHANNEL"},
    {"REFRESH", "CLUSTER QMGR SECURITY"},
    {"RESET", "CHANNEL CLUSTER QMGR"},
    {"RESOLVE", "CHANNEL"},
    {"RESUME", "QMGR"},
    {"SET", "AUTHREC CHLAUTH LOG POLICY"},
    {"START", "CHANNEL CHINIT CMDSERV LISTENER SERVICE"},
    {"STOP", "CHANNEL CMDSERV CONN LISTENER SERVICE"},
    {"SUSPEND", "QMGR"},
};

constexpr Entry verb_synonyms[] = {{"ALT", "ALTER"},   {"DEF", "DEFINE"},  {"DIS", "DISPLAY"},
                                   {"REF", "REFRESH"}, {"RES", "RESOLVE"}, {"STA", "START"}};

constexpr Entry noun_synonyms[] = {{"APS", "APSTATUS"}, {"CHI", "CHINIT"},    {"CHL", "CHANNEL"},
                                   {"CHS", "CHSTATUS"}, {"LSTR", "LISTENER"}, {"NL", "NAMELIST"},
                                   {"PRO", "PROCESS"},  {"Q", "QUEUE"},       {"QA", "QALIAS"},
                                   {"QC", "QCLUSTER"},  {"QL", "QLOCAL"},     {"QM", "QMODEL"},
                                   {"QMS", "QMSTATUS"}, {"QR", "QREMOTE"},    {"QS", "QSTATUS"},
                                   {"SEC", "SECURITY"}, {"TC", "TCLUSTER"},   {"TPS", "TPSTATUS"}};

constexpr Entry keyword_synonyms[] = {{"QTYPE", "TYPE"}, {"TARGQ", "TARGET"}};

/// What is in none of these is in SYSTEM.
constexpr Entry groups[] = {
    {"CHINIT",
     "CERTLABL CERTVPOL CHAD CHADEV CHADEXIT CHLAUTH CHLEV IPADDRV KEYRPWD MONCHL REVDNS SCHINIT "
     "SSLCRLNL SSLCRYP SSLEV SSLFIPS SSLKEYR SSLRKEYC STATCHL SUITEB"},
    {"CLUSTER",
     "CHADEXIT CLWLDATA CLWLEXIT CLWLLEN CLWLMRUC CLWLUSEQ DEFCLXQ MONACLS PSCLUS QMID REPOS "
     "REPOSNL STATACLS"},
    {"EVENT",
     "AUTHEVSC AUTHOREV CHADEV CHLEV CMDEV CONFIGEV INHIBTEV LOCALEV LOGGEREV PERFMEV REMOTEEV "
     "SSLEV STRSTPEV"},
    {"PUBSUB", "PARENT PSCLUS PSMODE PSNPMSG PSNPRES PSRTYCNT PSSYNCPT TREELIFE"},
};

constexpr std::string_view other_status_attributes = "CAPEXPRY CLROUTE MCASTREL";

constexpr std::string_view other_channel_status_attributes = "KAINT MAXMSGL SSLCERTU STATCHL";

constexpr std::string_view linear_log_attributes =
    "ARCHLOG ARCHSZ CURRLOG MEDIALOG MEDIASZ RECLOG RECSZ";

Words split(std::string_view text) {
    Words words;
    while (!text.empty()) {
        words.push_back(text.substr(0, text.find(' ')));
        text.remove_prefix(std::min(words.back().size() + 1, text.size()));
    }
    return words;
}

Words words_in(std::span<const Entry> entries) {
    Words words(entries.size());
    std::ranges::transform(entries, words.begin(), &Entry::word);
    return words;
}

std::string_view look_up(std::span<const Entry> entries, std::string_view word,
                         std::string_view otherwise) {
    const auto found = std::ranges::find(entries, word, &Entry::word);
    return found == entries.end() ? otherwise : found->meaning;
}

}  // namespace

bool has(const Words& words, std::string_view word) {
    return std::ranges::find(words, word) != words.end();
}

Words verbs() {
    return words_in(commands);
}

Words nouns_of(std::string_view verb) {
    return split(look_up(commands, verb, {}));
}

std::string_view full_verb(std::string_view word) {
    return look_up(verb_synonyms, word, word);
}

std::string_view full_noun(std::string_view word) {
    return look_up(noun_synonyms, word, word);
}

std::string_view full_keyword(std::string_view word) {
    return look_up(keyword_synonyms, word, word);
}

Words foreign_attributes(objects::Family family) {
    switch (family) {
        case objects::Family::topic_status:
        case objects::Family::subscription_status:
            return split(other_status_attributes);
        case objects::Family::channel_status:
            return split(other_channel_status_attributes);
        case objects::Family::queue_manager_status:
            return split(linear_log_attributes);
        default:
            return {};
    }
}

Words attribute_groups() {
    Words words = words_in(groups);
    words.emplace_back("SYSTEM");
    return words;
}

bool is_in_group(std::string_view keyword, std::string_view group) {
    if (group == "SYSTEM") {
        return std::ranges::none_of(
            groups, [&](const Entry& other) { return has(split(other.meaning), keyword); });
    }
    return has(split(look_up(groups, group, {})), keyword);
}

std::string suggestion(std::string_view word, const Words& candidates) {
    const std::string_view best = likely_meant(word, candidates);
    return best.empty() ? std::string{} : fmt::format(" Did you mean {}?", best);
}

std::string alternatives(const Words& words) {
    return fmt::format("{}", fmt::join(words, " | "));
}

}  // namespace quoin::admin::mqsc
