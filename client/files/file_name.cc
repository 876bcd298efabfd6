#include "client/files/file_name.h"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>

#include "client/files/decoder.h"
#include "engine/text/utf8.h"

namespace blizzard::client {

std::string ComposedName(std::string_view name) {
  const std::string text =
      IsUtf8(name) ? std::string(name) : FromCp949(name).value_or(EscapeNonUtf8(name));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> composed(
      utf8proc_NFC(reinterpret_cast<const utf8proc_uint8_t*>(text.c_str())), std::free);
  return composed ? reinterpret_cast<const char*>(composed.get()) : text;
}

}  // namespace blizzard::client
