// The words of MQSC that are not in the attribute table. Constant, for any thread.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "objects/attribute.hpp"

namespace quoin::admin::mqsc {

using Words = std::vector<std::string_view>;

bool has(const Words& words, std::string_view word);

/// Every verb of IBM MQ on Linux, whether or not Quoin can carry it out.
Words verbs();

/// What may follow a verb. Empty for an unknown one.
Words nouns_of(std::string_view verb);

/// These give the full word for a synonym, and any other word as it is.
std::string_view full_verb(std::string_view word);
std::string_view full_noun(std::string_view word);
std::string_view full_keyword(std::string_view word);

/// The attributes that a display may name although only kinds that Quoin lacks have them.
Words foreign_attributes(objects::Family family);

/// The sets of attributes that DISPLAY QMGR takes.
Words attribute_groups();
bool is_in_group(std::string_view keyword, std::string_view group);

/// ` Did you mean X?` for the candidate that `word` is likely to be a slip for. Else empty.
std::string suggestion(std::string_view word, const Words& candidates);

/// `A | B | C`.
std::string alternatives(const Words& words);

}  // namespace quoin::admin::mqsc
