#ifndef BLIZZARD_SERVICE_WEB_PAGE_H_
#define BLIZZARD_SERVICE_WEB_PAGE_H_

#include <absl/status/statusor.h>
#include <google/protobuf/message.h>

#include <string>

// The one HTML file that has every view, with its style and script inside it. As the HTTP port
// serves it, it calls the RPCs. A saved copy holds the replies instead: see page/saved.js.
namespace blizzard::service {

const std::string& LivePage();

// The content security policy, which lets nothing run or load but the page's own script and style.
std::string PagePolicy(bool live);

// A serialized reply in protobuf's JSON mapping. This alone fills in the fields that the schema
// marks "Only in JSON", so that the page repeats none of the service's rules.
absl::StatusOr<std::string> ReplyJson(const google::protobuf::Descriptor& type, std::string bytes);

// A saved page is its start, any number of replies, and its end. `address` is that of its first
// view, and `plain_text` is for a reader whose browser runs no scripts.
std::string SavedPageStart(const std::string& address);
std::string SavedReply(const std::string& key, const google::protobuf::Message& reply);
std::string SavedPageEnd(const std::string& plain_text);

// The same, compressed. A trace is many boards that differ little.
std::string PackedReply(const std::string& key, const google::protobuf::Message& reply);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_WEB_PAGE_H_
