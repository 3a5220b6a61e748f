#include "sizing/catalog.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "base/spelling.hpp"
#include "sizing/numbers.hpp"

namespace quoin::sizing {
namespace {

std::string stem_of(const std::string& path) {
    const std::string name = path.substr(path.rfind('/') + 1);
    return path == "-" ? "table" : name.substr(0, name.find_last_of('.'));
}

std::vector<Listing> listings_of(const Report& report) {
    std::vector<Listing> listings;
    std::map<Words, std::size_t> places;
    for (const Measurement& row : report.measurements) {
        const auto [place, is_new] = places.emplace(words_of(row.pattern), listings.size());
        if (is_new) {
            listings.push_back({.pattern = row.pattern, .names = {place->first}});
            for (const auto line : absl::StrSplit(row.pattern, std::string{between_title_lines})) {
                listings.back().names.push_back(words_of(std::string{line}));
            }
        }
        listings[place->second].rows.push_back(row);
    }
    return listings;
}

std::vector<Measurement> rows_for(const Listing& listing, const MessageKind& message) {
    std::vector<Measurement> rows = listing.rows;
    std::erase_if(rows,
                  [&](const auto& row) { return row.is_persistent != message.is_persistent; });
    const bool has_xml = std::ranges::count(rows, Content::xml, &Measurement::content) > 0;
    const Content content = message.content.value_or(has_xml ? Content::xml : Content::not_xml);
    std::erase_if(rows, [&](const auto& row) { return row.content && row.content != content; });
    std::ranges::sort(rows, {}, &Measurement::size);
    return rows;
}

}  // namespace

Result<void> Catalog::add(const SourceFile& file, const Report& report) {
    Source source{.file = file.path == "-" ? "standard input" : file.path,
                  .is_measured = report.is_measured,
                  .machine = report.machine,
                  .date = report.date};
    if (!file.system.empty()) {
        source.machine.release.clear();
    }
    const std::size_t first_of_file = sources_.size();
    std::vector<Listing> listings = listings_of(report);
    if (!file.pattern.empty() && listings.size() != 1) {
        return fail(fmt::format("{} has {} patterns, so they cannot all be called {}", source.file,
                                listings.size(), cited(file.pattern)));
    }
    for (Listing& listing : listings) {
        if (!file.pattern.empty() || listing.pattern.empty()) {
            listing.pattern = file.pattern.empty() ? stem_of(file.path) : file.pattern;
            listing.names = {words_of(listing.pattern)};
        } else if (listings.size() == 1 && !report.is_measured) {
            listing.names.push_back(words_of(stem_of(file.path)));
        }
        const std::string& named = file.system.empty() ? listing.rows.front().system : file.system;
        source.machine.system = named.empty() ? report.machine.system : named;
        listing.source = place_of(source, first_of_file);
        listings_.push_back(std::move(listing));
    }
    if (listings.empty()) {
        sources_.push_back(std::move(source));
    }
    return {};
}

std::size_t Catalog::place_of(const Source& source, std::size_t first_of_file) {
    for (std::size_t place = first_of_file; place < sources_.size(); ++place) {
        if (sources_[place].machine.system == source.machine.system) {
            return place;
        }
    }
    sources_.push_back(source);
    return sources_.size() - 1;
}

bool Catalog::has(std::string_view name) const {
    const Words words = words_of(name);
    return !words.empty() && std::ranges::any_of(listings_, [&](const Listing& listing) {
        return std::ranges::count(listing.names, words) > 0;
    });
}

Result<Series> Catalog::find(std::string_view name, const MessageKind& message,
                             std::string_view system) const {
    const std::vector<const Listing*> listings = called(name);
    if (listings.empty()) {
        return tl::unexpected{unknown(name)};
    }
    std::vector<Series> found;
    for (const Listing* listing : listings) {
        if (auto rows = rows_for(*listing, message); !rows.empty()) {
            found.push_back({listing->pattern, listing->source, std::move(rows)});
        }
    }
    if (found.empty()) {
        const char* content = message.content == Content::xml ? " XML" : " non-XML";
        return fail(fmt::format("{} has no figures for {} with {}persistent{} messages",
                                sources_[listings[0]->source].file, cited(listings[0]->pattern),
                                message.is_persistent ? "" : "non-",
                                message.content ? content : ""));
    }
    const auto is_foreign = [&](const Series& series) {
        return !is_same_system(system, sources_[series.source].machine.system);
    };
    if (!system.empty() && !std::ranges::all_of(found, is_foreign)) {
        std::erase_if(found, is_foreign);
    }
    if (found.size() > 1) {
        return fail(
            fmt::format("{} is ambiguous: it could be {} in {}, or {} in {}. Use a fuller name, or "
                        "leave one out",
                        cited(name), cited(found[0].pattern), sources_[found[0].source].file,
                        cited(found[1].pattern), sources_[found[1].source].file));
    }
    return std::move(found.front());
}

std::vector<std::string> Catalog::patterns() const {
    std::vector<std::string> patterns;
    std::set<std::string_view> seen;
    for (const Listing& listing : listings_) {
        if (seen.insert(listing.pattern).second) {
            patterns.push_back(listing.pattern);
        }
    }
    return patterns;
}

std::vector<const Listing*> Catalog::called(std::string_view name) const {
    const Words words = words_of(name);
    const bool is_exact = has(name);
    std::vector<const Listing*> found;
    for (const Listing& listing : listings_) {
        const auto fits = [&](const Words& known) {
            return is_exact ? known == words
                            : !sources_[listing.source].is_measured && has_phrase(known, words);
        };
        if (listing.pattern == name || std::ranges::any_of(listing.names, fits)) {
            found.push_back(&listing);
        }
    }
    return found;
}

Error Catalog::unknown(std::string_view name) const {
    const std::vector<std::string> known = patterns();
    if (known.empty()) {
        return {cited(name) + " is not a number, and no report or table gives its cost"};
    }
    const std::vector<std::string_view> candidates{known.begin(), known.end()};
    const std::string_view meant = likely_meant(name, candidates);
    return {fmt::format("there is no pattern {}. {}", cited(name),
                        meant.empty() ? "The patterns are: " + absl::StrJoin(known, ", ")
                                      : fmt::format("Did you mean {}?", cited(meant)))};
}

}  // namespace quoin::sizing
