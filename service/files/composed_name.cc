#include "service/files/composed_name.h"

#include "engine/text/utf8.h"
#include "proto/files/file_name.h"
#include "service/files/decoder.h"

namespace blizzard::service {

std::string ComposedName(std::string_view name) {
  return CaseName(IsUtf8(name) ? name : FromCp949(name).value_or(std::string(name)));
}

}  // namespace blizzard::service
