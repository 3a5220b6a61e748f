#include "message/mqmd_fields.hpp"

#include <array>
#include <cstring>

namespace quoin::message {
namespace {

#define QUOIN_FIELD(code, name, kind)                                                \
    MqmdField {                                                                      \
        code, #name, MqmdField::Kind::kind, offsetof(MQMD, name), sizeof(MQMD::name) \
    }

constexpr std::array fields{
    QUOIN_FIELD("VER", Version, number),
    QUOIN_FIELD("RPT", Report, number),
    QUOIN_FIELD("MST", MsgType, number),
    QUOIN_FIELD("EXP", Expiry, number),
    QUOIN_FIELD("FDB", Feedback, number),
    QUOIN_FIELD("ENC", Encoding, number),
    QUOIN_FIELD("CCS", CodedCharSetId, number),
    QUOIN_FIELD("FMT", Format, text),
    QUOIN_FIELD("PRI", Priority, number),
    QUOIN_FIELD("PER", Persistence, number),
    QUOIN_FIELD("MSI", MsgId, bytes),
    QUOIN_FIELD("COI", CorrelId, bytes),
    QUOIN_FIELD("BOC", BackoutCount, number),
    QUOIN_FIELD("RTQ", ReplyToQ, text),
    QUOIN_FIELD("RTM", ReplyToQMgr, text),
    QUOIN_FIELD("USR", UserIdentifier, text),
    QUOIN_FIELD("ACC", AccountingToken, bytes),
    QUOIN_FIELD("AIX", ApplIdentityData, application_data),
    QUOIN_FIELD("PAT", PutApplType, number),
    QUOIN_FIELD("PAN", PutApplName, text),
    QUOIN_FIELD("PTD", PutDate, text),
    QUOIN_FIELD("PTT", PutTime, text),
    QUOIN_FIELD("AOX", ApplOriginData, application_data),
    QUOIN_FIELD("GRP", GroupId, bytes),
    QUOIN_FIELD("MSQ", MsgSeqNumber, number),
    QUOIN_FIELD("OFF", Offset, number),
    QUOIN_FIELD("MSF", MsgFlags, number),
    QUOIN_FIELD("ORL", OriginalLength, number),
};

#undef QUOIN_FIELD

}  // namespace

MQLONG MqmdField::number_in(const MQMD& descriptor) const {
    MQLONG number = 0;
    std::memcpy(&number, bytes_in(descriptor).data(), sizeof number);
    return number;
}

std::string_view MqmdField::bytes_in(const MQMD& descriptor) const {
    return {reinterpret_cast<const char*>(&descriptor) + offset, size};
}

std::span<char> MqmdField::place_in(MQMD& descriptor) const {
    return {reinterpret_cast<char*>(&descriptor) + offset, size};
}

bool MqmdField::is_context() const {
    return offset >= offsetof(MQMD, UserIdentifier) && offset <= offsetof(MQMD, ApplOriginData);
}

std::span<const MqmdField> mqmd_fields() {
    return fields;
}

}  // namespace quoin::message
