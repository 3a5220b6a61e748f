// The fields of XA's calls. They start with a CallHeader too, in which the completion code stands
// for XA's return code, the reason for its flags, and the handle for the resource manager's number.
#pragma once

#include <cstdint>
#include <span>

#include "base/xa.hpp"
#include "wire/codec.hpp"

namespace quoin::wire {

/// The request of every call that names a branch. Its reply has no fields.
struct XidField {
    Xid xid;

    static void layout(Reader& reader, XidField& self) {
        reader(self.xid.format);
        const auto global_size = reader.read<std::uint8_t>();
        const auto qualifier_size = reader.read<std::uint8_t>();
        const ByteView global = reader.raw(global_size);
        const ByteView qualifier = reader.raw(qualifier_size);
        self.xid.global.assign(global.begin(), global.end());
        self.xid.qualifier.assign(qualifier.begin(), qualifier.end());
    }

    static void layout(Writer& writer, const XidField& self) {
        const auto& [format, global, qualifier] = self.xid;
        const std::size_t start = writer.position();
        writer(format, static_cast<std::uint8_t>(global.size()),
               static_cast<std::uint8_t>(qualifier.size()));
        writer.raw(global);
        writer.raw(qualifier);
        writer.unused(padding_after(writer.position() - start));
    }
};

/// The reply to xa_recover, whose request is the most XIDs that it may hold.
struct RecoveredXids {
    std::span<const Xid> xids;

    static void layout(Writer& writer, const RecoveredXids& self) {
        writer(static_cast<std::int32_t>(self.xids.size()));
        for (const Xid& xid : self.xids) {
            writer(XidField{xid});
        }
    }
};

}  // namespace quoin::wire
