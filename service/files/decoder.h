#ifndef BLIZZARD_SERVICE_FILES_DECODER_H_
#define BLIZZARD_SERVICE_FILES_DECODER_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>

// Turning bytes into UTF-8, with ICU.
namespace blizzard {

class Utf8Converter;

// Decodes one file, block by block. The file may be in UTF-8, UTF-16, CP949, Windows-1252, or
// UTF-32 with a byte-order mark. Its encoding is chosen once, at the first block that is not plain
// ASCII.
class Decoder {
 public:
  Decoder();
  ~Decoder();

  // Appends the text of `block` to `text`, but may hold some back until a later call. An empty
  // block marks the end of the file. Invalid bytes become a replacement character.
  void Decode(std::string_view block, std::string& text);

 private:
  std::string undecided_;  // The bytes held back while there is no converter.
  std::unique_ptr<Utf8Converter> converter_;
};

// That of UTF-8, UTF-16 or UTF-32.
bool HasByteOrderMark(std::string_view start);

// A file name from Korean Windows as UTF-8, or nothing if it is not valid CP949.
std::optional<std::string> FromCp949(std::string_view bytes);

}  // namespace blizzard

#endif  // BLIZZARD_SERVICE_FILES_DECODER_H_
