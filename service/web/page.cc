#include "service/web/page.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <google/protobuf/util/json_util.h>
#include <openssl/sha.h>
#include <zlib.h>

#include <array>
#include <cstdint>
#include <new>
#include <stdexcept>
#include <string_view>

#include "engine/text/utf8.h"
#include "page_text.h"

namespace blizzard::service {
namespace {

// How a policy names one inline script or style.
std::string PolicyHash(std::string_view text) {
  std::array<uint8_t, SHA256_DIGEST_LENGTH> hash = {};
  SHA256(reinterpret_cast<const uint8_t*>(text.data()), text.size(), hash.data());
  return "'sha256-" +
         absl::Base64Escape({reinterpret_cast<const char*>(hash.data()), hash.size()}) + "'";
}

std::string PageStart(bool live) {
  return absl::StrReplaceAll(kPageHtml,
                             {{"{{policy}}", PagePolicy(live)}, {"{{style}}", kPageStyle}});
}

std::string PageEnd(const std::string& plain_text) {
  return absl::StrCat(
      "<noscript><pre>\n",
      absl::StrReplaceAll(PrintableLines(plain_text), {{"&", "&amp;"}, {"<", "&lt;"}}),
      "\n\nThe whole page needs JavaScript.</pre></noscript>\n<script type=\"module\">",
      kPageScript, "</script>\n");
}

std::string ReplyJson(const google::protobuf::Message& reply) {
  std::string json;
  // Only a time outside the years 1 to 9999 has no form in JSON, and no reply has one.
  const auto printed = google::protobuf::util::MessageToJsonString(reply, &json);
  if (!printed.ok()) throw std::invalid_argument(printed.ToString());
  return json;
}

}  // namespace

const std::string& LivePage() {
  static const std::string kPage = PageStart(/*live=*/true) + PageEnd("Blizzard Judge");
  return kPage;
}

std::string PagePolicy(bool live) {
  static const std::string kPolicy = absl::StrCat(
      "default-src 'none'; script-src ", PolicyHash(kPageScript), "; style-src ",
      PolicyHash(kPageStyle),
      "; img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'");
  return live ? kPolicy + "; connect-src 'self'" : kPolicy;
}

std::string SavedPageStart(const std::string& address) {
  return absl::StrCat(PageStart(/*live=*/false), R"(<script id="saved" type="text/plain">)",
                      address, "\n");
}

std::string SavedReply(const std::string& key, const google::protobuf::Message& reply) {
  // Escape "<", so that no text can close the element that holds the replies.
  return absl::StrCat(key, " ", absl::StrReplaceAll(ReplyJson(reply), {{"<", "\\u003c"}}), "\n");
}

std::string PackedReply(const std::string& key, const google::protobuf::Message& reply) {
  const std::string json = ReplyJson(reply);
  uLongf size = compressBound(json.size());
  std::string packed(size, '\0');
  if (compress(reinterpret_cast<Bytef*>(packed.data()), &size,
               reinterpret_cast<const Bytef*>(json.data()), json.size()) != Z_OK)
    throw std::bad_alloc();
  return absl::StrCat(key, " ", absl::Base64Escape({packed.data(), size}), "\n");
}

std::string SavedPageEnd(const std::string& plain_text) {
  return "</script>\n" + PageEnd(plain_text);
}

}  // namespace blizzard::service
