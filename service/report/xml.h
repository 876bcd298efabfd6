#ifndef BLIZZARD_SERVICE_REPORT_XML_H_
#define BLIZZARD_SERVICE_REPORT_XML_H_

#include <string>
#include <string_view>

namespace blizzard::service {

// Any bytes as the text of an attribute or an element. What could steer a terminal
// becomes a reference, and what XML 1.0 cannot hold at all is spelled out as \xNN.
std::string EscapeXml(std::string_view text);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_REPORT_XML_H_
