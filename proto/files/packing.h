#ifndef BLIZZARD_PROTO_FILES_PACKING_H_
#define BLIZZARD_PROTO_FILES_PACKING_H_

#include <optional>
#include <string>
#include <string_view>

// A lossless code for any bytes, in which the rows of a board take an eighth of their text.
// A largest case shrinks to a quarter. LZ4 gets to a half and Zstandard to a fifth, but they
// take a third of the time of solving the case, and all of it.
//
// The code is a list of blocks, and is part of the database format and of DiskEntry:
//
//   a byte L, and L bytes as they are;
//   a byte Q, and Q bytes that each stand for four cells, as in "1 0 3 2 ", the first lowest.
namespace blizzard {

// Appends to `packed`.
void Pack(std::string_view bytes, std::string& packed);

// The result lies in `buffer`, which is meant to be used again. Nothing if a block is cut short.
std::optional<std::string_view> Unpack(std::string_view packed, std::string& buffer);

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_FILES_PACKING_H_
