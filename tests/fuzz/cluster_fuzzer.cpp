// uses: cluster
// Letters and stored values, into a full and a partial repository. A letter that can be read is the
// same once written again; a stranger's changes nobody else's records; whatever a repository drafts
// can be read; and whatever it saves can be loaded, with nothing lost.
//
// The input is a run of events: a byte for the kind, two for the length, and the content.
#include <cstdint>
#include <utility>

#include "base/codec.hpp"
#include "base/invariant.hpp"
#include "cluster/repository.hpp"

namespace {

using namespace quoin;
using namespace quoin::cluster;

enum class Event : std::uint8_t { trusted_letter, strange_letter, days, command, stored_value };
constexpr int event_count = 5;

const QueueManagerName trusted{"F"};
const QueueManagerName stranger{"X"};

class Silence final : public Diagnostics {
public:
    void information(std::string_view /*text*/) override {}
    void warning(std::string_view /*text*/) override {}
    void error(std::string_view /*text*/) override {}
    void fatal(std::string_view /*text*/) override { invariant(false, "nothing is fatal"); }
};

class Trial {
public:
    explicit Trial(bool is_full) {
        repository_.set_role(true, is_full);
        repository_.declare(Subject::channel, "TO.SELF", {});
        repository_.declare(Subject::queue, "OWN", {});
        repository_.introduce(ChannelName{"TO.F"}, {"f", trusted});
        repository_.ask(Name{"IN"});
    }

    /// Says whether it can go on, which a queue manager that cannot load its store does not.
    bool apply(Event event, ByteView content) {
        const int number = content.empty() ? 0 : std::to_integer<int>(content[0]);
        switch (event) {
            case Event::trusted_letter:
            case Event::strange_letter:
                read(event == Event::trusted_letter ? trusted : stranger, content);
                break;
            case Event::days:
                now_ += std::chrono::days{number};
                repository_.sweep();
                break;
            case Event::command:
                obey(number);
                break;
            case Event::stored_value:
                has_foreign_values_ = true;
                if (content.empty() ||
                    !repository_.load(std::string{"cluster/C "} + text_of(content)[0],
                                      content.subspan(1))) {
                    return false;
                }
        }
        write();
        return true;
    }

    void check_reload() {
        Repository loaded = make();
        for (const auto& [key, value] : repository_.take_writes()) {
            invariant(!value || loaded.load(key, *value) || has_foreign_values_, "it is loaded");
        }
        invariant(has_foreign_values_ ||
                      (records_of(loaded, {}) == records_of(repository_, {}) &&
                       loaded.state().questions.size() == repository_.state().questions.size()),
                  "all that it holds has been saved");
    }

private:
    Repository make() {
        return {ClusterName{"C"},
                {QueueManagerName{"SELF"}, MemberId{"SELF_1"}},
                [this] { return now_; },
                silence_,
                [](const Record&) {}};
    }

    static std::vector<Record> records_of(const Repository& repository,
                                          const QueueManagerName& excepted) {
        std::vector<Record> records;
        for (const auto& [key, entry] : repository.table().all()) {
            if (key.owner.name != excepted) {
                records.push_back(entry.record);
            }
        }
        return records;
    }

    void read(const QueueManagerName& writer, ByteView bytes) {
        const Result<Letter> letter = decode_letter(bytes);
        if (!letter) {
            return;
        }
        invariant(decode_letter(encode(*letter)).value() == *letter, "a letter is read back");
        // A trusted repository may have vouched for the stranger.
        const auto& correspondents = repository_.state().correspondents;
        const bool is_trusted =
            correspondents.contains(writer) && correspondents.at(writer).is_trusted;
        const std::vector<Record> before = records_of(repository_, writer);
        repository_.read({writer, ""}, *letter);
        invariant(is_trusted || records_of(repository_, writer) == before,
                  "a stranger changes only its own records");
    }

    void obey(int number) {
        const bool is_full = repository_.standing().is_full;
        if (number % 4 == 0) {
            repository_.set_role((number & 4) == 0, (number & 8) == 0);
        } else if (number % 4 == 1) {
            repository_.refresh(!is_full && (number & 4) != 0);
        } else if (is_full) {
            repository_.expel({stranger, MemberId{"X_1"}}, number % 4 == 2);
        }
    }

    void write() {
        for (const QueueManagerName& reader : repository_.readers_due()) {
            while (const std::optional<Draft> draft = repository_.draft(reader, 200)) {
                const Result<Letter> again = decode_letter(encode(draft->letter));
                invariant((again && *again == draft->letter) || has_foreign_values_,
                          "a draft can be read");
                repository_.note_sent(*draft);
            }
        }
    }

    WallTime now_ = std::chrono::sys_days{std::chrono::year{2030} / 1 / 2};
    Silence silence_;
    Repository repository_ = make();
    /// It has loaded what it did not save, and need only not fail.
    bool has_foreign_values_ = false;
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    for (const bool is_full : {false, true}) {
        Trial trial{is_full};
        Decoder input{std::as_bytes(std::span{data, size})};
        for (bool goes_on = true; goes_on && !input.at_end();) {
            const auto event = static_cast<Event>(input.read<std::uint8_t>() % event_count);
            const std::size_t length = input.read<std::uint16_t>();
            goes_on = trial.apply(event, input.raw(std::min(length, input.rest().size())));
        }
        trial.check_reload();
    }
    return 0;
}
