// Whatever an application passes, it gets a reason code, and memory that is not its own is left be.
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "tests/mqi/application.hpp"

namespace quoin::mqi_test {
namespace {

FOR_EACH_BINDING(Arguments);

/// Makes a call, whose last two arguments it supplies, and expects it to fail with this reason.
#define EXPECT_REFUSED(expected, verb, ...)                                           \
    do {                                                                              \
        verb(__VA_ARGS__, &completion, &reason);                                      \
        EXPECT_EQ(std::tie(completion, reason), std::tuple(MQCC_FAILED, (expected))); \
    } while (false)

/// A copy of some bytes, directly after which any access faults.
class Guarded {
public:
    Guarded(const void* bytes, std::size_t size)
        : pages_(static_cast<char*>(mmap(nullptr, 2 * page_, PROT_READ | PROT_WRITE,
                                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))),
          start_(pages_ + page_ - size) {
        EXPECT_EQ(mprotect(pages_ + page_, page_, PROT_NONE), 0);
        std::memcpy(start_, bytes, size);
    }

    /// As much of a structure as `version` has.
    template <typename Structure>
    static Guarded at_version(Structure structure, MQLONG version, std::span<const int> lengths) {
        structure.Version = version;
        return {&structure, static_cast<std::size_t>(lengths[version - 1])};
    }

    ~Guarded() { munmap(pages_, 2 * page_); }
    Guarded(const Guarded&) = delete;
    Guarded& operator=(const Guarded&) = delete;

    template <typename T = void>
    [[nodiscard]] T* get() const {
        return reinterpret_cast<T*>(start_);
    }

private:
    std::size_t page_ = getpagesize();
    char* pages_;
    char* start_;
};

// Written out, so that a wrong length in the headers cannot hide one in the library.
constexpr std::array md_lengths{324, 364};
constexpr std::array od_lengths{168, 208, 344, 424};
constexpr std::array pmo_lengths{128, 160, 184};
constexpr std::array gmo_lengths{72, 80, 100, 112};
constexpr std::array cno_lengths{12, 24, 152, 168, 200, 224, 256, 272};
constexpr std::array cd_lengths{984,  1312, 1480, 1568, 1584, 1688, 1792,
                                1888, 1912, 1920, 1984, 1992, 2000};
constexpr std::array sco_lengths{536, 544, 560, 568, 632, 648, 672};
constexpr std::array csp_lengths{56, 80, 104};

TEST_P(Arguments, EveryVersionOfTheMessageStructuresWorksAgainstAGuardPage) {
    for (MQLONG mix = 0; mix < 2 * 4 * 3 * 4; ++mix) {
        SCOPED_TRACE(mix);
        const auto object =
            Guarded::at_version(object_named(queue_name), (mix % 4) + 1, od_lengths);
        const auto sent = Guarded::at_version(new_descriptor(), (mix / 4 % 2) + 1, md_lengths);
        const auto seen = Guarded::at_version(new_descriptor(), (mix / 4 % 2) + 1, md_lengths);
        const auto put = Guarded::at_version(MQPMO{MQPMO_DEFAULT}, (mix / 8 % 3) + 1, pmo_lengths);
        const auto get = Guarded::at_version(MQGMO{MQGMO_DEFAULT}, (mix / 24) + 1, gmo_lengths);
        const Guarded data{"odd", 3};
        MQHOBJ handle = 0;
        MQOPEN(app.connection, object.get(), any_use, &handle, &completion, &reason);
        ASSERT_EQ(reason, MQRC_NONE);
        MQPUT(app.connection, handle, sent.get(), put.get(), 3, data.get(), &completion, &reason);
        ASSERT_EQ(reason, MQRC_NONE);
        MQPUT1(app.connection, object.get(), sent.get(), put.get(), 3, data.get(), &completion,
               &reason);
        ASSERT_EQ(reason, MQRC_NONE);
        for (int count = 0; count < 2; ++count) {
            const Guarded buffer{"...", 3};
            MQLONG length = 0;
            MQGET(app.connection, handle, seen.get(), get.get(), 3, buffer.get(), &length,
                  &completion, &reason);
            ASSERT_EQ(reason, MQRC_NONE);
            EXPECT_EQ(std::string(buffer.get<char>(), length), "odd");
            EXPECT_EQ(bytes(seen.get<MQMD>()->MsgId), bytes(sent.get<MQMD>()->MsgId));
        }
        // Version 3 is 100 bytes long, so it lies unaligned.
        MQGMO filled{};
        std::memcpy(&filled, get.get(), gmo_lengths[0]);
        EXPECT_EQ(text(filled.ResolvedQName), queue_name);
        app.close(handle);
    }
}

TEST_P(Arguments, EveryVersionOfTheConnectStructuresWorksAgainstAGuardPage) {
    const bool tcp = GetParam() == Binding::tcp;
    MQCD channel = channel_to(Server::shared());
    pad_into(channel.ShortConnectionName, Server::shared().address());
    const Guarded name{"QM1", 4};
    for (MQLONG version = tcp ? 2 : 1; version <= 8; ++version) {
        for (MQLONG other = 0; other < 13; ++other) {
            const auto definition = Guarded::at_version(channel, other + 1, cd_lengths);
            const auto tls =
                Guarded::at_version(MQSCO{MQSCO_DEFAULT}, (other % 7) + 1, sco_lengths);
            const auto user =
                Guarded::at_version(MQCSP{MQCSP_DEFAULT}, (other % 3) + 1, csp_lengths);
            MQCNO full{MQCNO_DEFAULT};
            full.Options = MQCNO_HANDLE_SHARE_BLOCK;
            full.ClientConnPtr = tcp ? definition.get() : nullptr;
            full.SSLConfigPtr = tls.get<MQSCO>();
            full.SecurityParmsPtr = user.get<MQCSP>();
            const auto options = Guarded::at_version(full, version, cno_lengths);
            MQHCONN connection = 0;
            MQCONNX(name.get<char>(), options.get<MQCNO>(), &connection, &completion, &reason);
            ASSERT_EQ(reason, MQRC_NONE) << version << " " << other;
            if (version >= MQCNO_VERSION_5) {
                EXPECT_NE(bytes(options.get<MQCNO>()->ConnectionId), std::string(24, '\0'));
            }
            MQDISC(&connection, &completion, &reason);
        }
    }
}

TEST_P(Arguments, NullPointersAndNegativeLengths) {
    const MQHCONN on = app.connection;
    MQOD od = object_named(queue_name);
    MQMD md = new_descriptor();
    MQPMO pmo{MQPMO_DEFAULT};
    MQGMO gmo{MQGMO_DEFAULT};
    char data[] = "QM1";
    MQLONG number = 0;
    EXPECT_REFUSED(MQRC_Q_MGR_NAME_ERROR, MQCONN, nullptr, &number);
    EXPECT_REFUSED(MQRC_HCONN_ERROR, MQCONN, data, nullptr);
    EXPECT_REFUSED(MQRC_CNO_ERROR, MQCONNX, data, nullptr, &number);
    EXPECT_REFUSED(MQRC_HCONN_ERROR, MQDISC, nullptr);
    EXPECT_REFUSED(MQRC_OD_ERROR, MQOPEN, on, nullptr, MQOO_OUTPUT, &number);
    EXPECT_REFUSED(MQRC_HOBJ_ERROR, MQOPEN, on, &od, MQOO_OUTPUT, nullptr);
    EXPECT_REFUSED(MQRC_HOBJ_ERROR, MQCLOSE, on, nullptr, MQCO_NONE);
    EXPECT_REFUSED(MQRC_MD_ERROR, MQPUT, on, queue, nullptr, &pmo, 1, data);
    EXPECT_REFUSED(MQRC_PMO_ERROR, MQPUT, on, queue, &md, nullptr, 1, data);
    EXPECT_REFUSED(MQRC_BUFFER_ERROR, MQPUT, on, queue, &md, &pmo, 1, nullptr);
    EXPECT_REFUSED(MQRC_BUFFER_LENGTH_ERROR, MQPUT, on, queue, &md, &pmo, -1, data);
    EXPECT_REFUSED(MQRC_OD_ERROR, MQPUT1, on, nullptr, &md, &pmo, 1, data);
    EXPECT_REFUSED(MQRC_MD_ERROR, MQPUT1, on, &od, nullptr, &pmo, 1, data);
    EXPECT_REFUSED(MQRC_PMO_ERROR, MQPUT1, on, &od, &md, nullptr, 1, data);
    EXPECT_REFUSED(MQRC_BUFFER_ERROR, MQPUT1, on, &od, &md, &pmo, 1, nullptr);
    EXPECT_REFUSED(MQRC_MD_ERROR, MQGET, on, queue, nullptr, &gmo, 1, data, &number);
    EXPECT_REFUSED(MQRC_GMO_ERROR, MQGET, on, queue, &md, nullptr, 1, data, &number);
    EXPECT_REFUSED(MQRC_BUFFER_ERROR, MQGET, on, queue, &md, &gmo, 1, nullptr, &number);
    EXPECT_REFUSED(MQRC_BUFFER_LENGTH_ERROR, MQGET, on, queue, &md, &gmo, -1, data, &number);
    EXPECT_REFUSED(MQRC_DATA_LENGTH_ERROR, MQGET, on, queue, &md, &gmo, 1, data, nullptr);
    for (const auto verb : {MQINQ, MQSET}) {
        MQLONG* list = &number;
        EXPECT_REFUSED(MQRC_SELECTOR_COUNT_ERROR, verb, on, queue, -1, list, 1, list, 1, data);
        EXPECT_REFUSED(MQRC_SELECTOR_LIMIT_EXCEEDED, verb, on, queue, 257, list, 1, list, 1, data);
        EXPECT_REFUSED(MQRC_SELECTOR_ERROR, verb, on, queue, 1, nullptr, 1, list, 1, data);
        EXPECT_REFUSED(MQRC_INT_ATTR_COUNT_ERROR, verb, on, queue, 1, list, -1, list, 1, data);
        EXPECT_REFUSED(MQRC_INT_ATTRS_ARRAY_ERROR, verb, on, queue, 1, list, 1, nullptr, 1, data);
        EXPECT_REFUSED(MQRC_CHAR_ATTR_LENGTH_ERROR, verb, on, queue, 1, list, 1, list, -1, data);
        EXPECT_REFUSED(MQRC_CHAR_ATTRS_ERROR, verb, on, queue, 1, list, 1, list, 1, nullptr);
    }
    MQPUT(on, queue, &md, &pmo, 3, data, nullptr, nullptr);
    EXPECT_EQ(app.drain(queue), "QM1") << "only that last put was made";
}

TEST_P(Arguments, BadHandles) {
    Application gone{GetParam()};
    const MQHCONN stale_connection = gone.connection;
    gone.disconnect();
    for (const MQHCONN bad : {stale_connection, MQHC_DEF_HCONN, MQHC_UNUSABLE_HCONN, INT32_MAX}) {
        gone.connection = bad;
        MQHOBJ handle = queue;
        for (const MQLONG result :
             {gone.try_open(queue_name, any_use), gone.close(handle), gone.put(queue, ""),
              gone.get(queue).reason, gone.set(queue, MQIA_INHIBIT_GET, 0), gone.commit(),
              gone.back_out(), gone.disconnect()}) {
            EXPECT_EQ(result, MQRC_HCONN_ERROR) << bad;
        }
    }
    const MQHOBJ stale_object = queue;
    app.close(queue);
    for (MQHOBJ bad : {stale_object, MQHO_NONE, MQHO_UNUSABLE_HOBJ, INT32_MAX, INT32_MIN}) {
        for (const MQLONG result : {app.put(bad, ""), app.get(bad).reason,
                                    app.set(bad, MQIA_INHIBIT_GET, 0), app.close(bad)}) {
            EXPECT_EQ(result, MQRC_HOBJ_ERROR) << bad;
        }
    }
}

TEST_P(Arguments, WrongIdentifiersAndVersions) {
    MQOD od = object_named(queue_name);
    MQMD md = new_descriptor();
    MQPMO pmo{MQPMO_DEFAULT};
    MQGMO gmo{MQGMO_DEFAULT};
    MQLONG length = 0;
    const auto spoil = [&](auto& structure, MQLONG newest, auto expect_refusal) {
        const auto good = structure;
        for (const MQLONG version : {0, -1, newest + 1}) {
            structure.Version = version;
            expect_refusal();
        }
        structure = good;
        structure.StrucId[3] = '\0';
        expect_refusal();
        structure = good;
    };
    const MQHCONN on = app.connection;
    spoil(od, 4, [&] { EXPECT_REFUSED(MQRC_OD_ERROR, MQPUT1, on, &od, &md, &pmo, 0, nullptr); });
    spoil(md, 2, [&] { EXPECT_REFUSED(MQRC_MD_ERROR, MQPUT, on, queue, &md, &pmo, 0, nullptr); });
    spoil(pmo, 3, [&] { EXPECT_REFUSED(MQRC_PMO_ERROR, MQPUT, on, queue, &md, &pmo, 0, nullptr); });
    spoil(gmo, 4, [&] {
        EXPECT_REFUSED(MQRC_GMO_ERROR, MQGET, on, queue, &md, &gmo, 0, nullptr, &length);
    });
}

TEST_P(Arguments, MessageHandlesMustExist) {
    MQLONG number = 0;
    MQMD md = new_descriptor();
    MQPMO pmo{MQPMO_DEFAULT};
    pmo.Version = MQPMO_VERSION_3;
    pmo.OriginalMsgHandle = INT64_MAX;
    EXPECT_REFUSED(MQRC_HMSG_ERROR, MQPUT, app.connection, queue, &md, &pmo, 0, nullptr);
    MQGMO gmo{MQGMO_DEFAULT};
    gmo.Version = MQGMO_VERSION_4;
    gmo.MsgHandle = INT64_MAX;
    EXPECT_REFUSED(MQRC_HMSG_ERROR, MQGET, app.connection, queue, &md, &gmo, 0, nullptr, &number);
}

}  // namespace
}  // namespace quoin::mqi_test
