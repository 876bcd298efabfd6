#include "service/report/xml.h"

#include <cstdint>

#include "engine/text/utf8.h"

namespace blizzard::service {

std::string EscapeXml(std::string_view text) {
  std::string xml;
  while (!text.empty()) {
    const auto [c, size] = DecodeUtf8(text);
    const std::string_view bytes = text.substr(0, size);
    text.remove_prefix(size);
    if (c == kNotUtf8 || (c < ' ' && c != '\t' && c != '\n' && c != '\r')) {
      xml += Printable(bytes);
    } else if (c == 0xFFFE || c == 0xFFFF) {
      xml += c == 0xFFFE ? "\\ufffe" : "\\uffff";
    } else if (bytes.find_first_of("<>&\"") == 0 || Printable(bytes) != bytes) {
      xml += "&#" + std::to_string(uint32_t{c}) + ';';
    } else {
      xml += bytes;
    }
  }
  return xml;
}

}  // namespace blizzard::service
