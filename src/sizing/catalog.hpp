// The costs of all the reports and tables that were given, found by the name of a pattern.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "sizing/plan.hpp"
#include "sizing/report.hpp"
#include "sizing/words.hpp"

namespace quoin::sizing {

/// A file whose tables are from several operating systems is a source for each.
struct Source {
    std::string file;
    bool is_measured = false;
    Machine machine;
    std::string date;
};

/// One pattern of one source.
struct Listing {
    std::string pattern;
    /// The place in `Catalog::sources`.
    std::size_t source = 0;
    /// Its title, each line of that, and the name of a file that has no other pattern.
    std::vector<Words> names;
    std::vector<Measurement> rows;
};

/// One pattern's rows for one kind of message, from the smallest size. Never empty.
struct Series {
    std::string pattern;
    std::size_t source = 0;
    std::vector<Measurement> rows;
};

class Catalog {
public:
    Result<void> add(const SourceFile& file, const Report& report);

    /// Whether a pattern has just this name. Letter case and punctuation do not count.
    [[nodiscard]] bool has(std::string_view name) const;

    /// Whether `find` knows the name, if only as some words of a title.
    [[nodiscard]] bool knows(std::string_view name) const { return !called(name).empty(); }

    /// Some words of a table's title will do for a name. Of several sources that have the pattern,
    /// the one measured on `system` is taken.
    [[nodiscard]] Result<Series> find(std::string_view name, const MessageKind& message,
                                      std::string_view system) const;

    /// Each once, in the order of the files.
    [[nodiscard]] std::vector<std::string> patterns() const;

    [[nodiscard]] const std::vector<Source>& sources() const { return sources_; }

private:
    std::size_t place_of(const Source& source, std::size_t first_of_file);
    [[nodiscard]] std::vector<const Listing*> called(std::string_view name) const;
    [[nodiscard]] Error unknown(std::string_view name) const;

    std::vector<Source> sources_;
    std::vector<Listing> listings_;
};

}  // namespace quoin::sizing
