#include "service/rpc/request_parser.h"

#include <absl/strings/str_cat.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/io/coded_stream.h>

#include <cstdint>
#include <vector>

#include "blizzard/puzzle.h"
#include "proto/limits.h"

namespace blizzard::service {
namespace {

using google::protobuf::FieldDescriptor;

// The spells and other parts of as many valid cases as a request may have.
constexpr size_t kMaxParts = size_t{kMaxCasesPerMessage} * (kMaxSpells + 16);

// Moves past a field's value, and sets `size` if it has a length. False at damage. The bounds of a
// group have no value, so its fields count as the message's own, which can only count too many.
bool SkipValue(google::protobuf::io::CodedInputStream& wire, uint32_t wire_type, int& size) {
  enum : uint8_t { kVarint, kFixed64, kWithLength, kGroupStart, kGroupEnd, kFixed32 };
  if (uint64_t unused = 0; wire_type == kVarint) return wire.ReadVarint64(&unused);
  if (wire_type == kWithLength) return wire.ReadVarintSizeAsInt(&size) && wire.Skip(size);
  if (wire_type == kFixed64) return wire.Skip(8);
  if (wire_type == kFixed32) return wire.Skip(4);
  return wire_type == kGroupStart || wire_type == kGroupEnd;
}

// NOLINTBEGIN(misc-no-recursion)

// Calls `visit` with each known field of a serialized message, and the bytes of those
// that have a length. Stops in silence at damage, which the real parser then reports.
template <typename Visit>
void ForEachField(std::string_view bytes, const google::protobuf::Descriptor& type, Visit visit) {
  google::protobuf::io::CodedInputStream wire(reinterpret_cast<const uint8_t*>(bytes.data()),
                                              static_cast<int>(bytes.size()));
  while (const uint32_t tag = wire.ReadTag()) {
    int size = 0;
    // A tag's low three bits are the wire type, and the rest is the field's number.
    if (!SkipValue(wire, tag & 7, size)) return;
    const FieldDescriptor* field = type.FindFieldByNumber(static_cast<int>(tag >> 3));
    if (field != nullptr) visit(*field, bytes.substr(wire.CurrentPosition() - size, size));
  }
}

// The messages inside a message. No type of the schema holds itself, so this goes
// only as deep as the schema does.
size_t CountParts(std::string_view bytes, const google::protobuf::Descriptor& type) {
  size_t parts = 0;
  ForEachField(bytes, type, [&parts](const FieldDescriptor& field, std::string_view inside) {
    if (field.message_type() != nullptr) parts += 1 + CountParts(inside, *field.message_type());
  });
  return parts;
}

// NOLINTEND(misc-no-recursion)

}  // namespace

absl::Status ParseRequest(std::string_view bytes, google::protobuf::Message& request) {
  const google::protobuf::Descriptor& type = *request.GetDescriptor();
  std::vector<int> counts(type.field_count());
  ForEachField(bytes, type, [&counts](const FieldDescriptor& field, std::string_view /*inside*/) {
    ++counts[field.index()];
  });
  for (int i = 0; i < type.field_count(); ++i) {
    if (counts[i] <= kMaxCasesPerMessage) continue;
    return absl::InvalidArgumentError(absl::StrCat("the request has more than ",
                                                   kMaxCasesPerMessage, " ", type.field(i)->name(),
                                                   "; send them in several requests"));
  }
  // A part takes at least two bytes, so most requests need no closer look.
  if (bytes.size() > 2 * kMaxParts && CountParts(bytes, type) > kMaxParts) {
    return absl::InvalidArgumentError("the request has more spells than its cases could hold");
  }
  if (!request.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    return absl::InvalidArgumentError(
        absl::StrCat("the request does not parse as ", type.full_name(),
                     ": it is damaged, or a string in it is not UTF-8"));
  }
  return absl::OkStatus();
}

}  // namespace blizzard::service
