#include "service/web/page.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <google/protobuf/util/json_util.h>
#include <zlib.h>

#include <cstdint>
#include <memory>
#include <new>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/text/utf8.h"
#include "page_text.h"
#include "proto/hand_in.h"
#include "service/analysis/finding_words.h"
#include "service/base/digest.h"
#include "service/judge/wording.h"
#include "service/program/sources.h"
#include "service/report/korean.h"

namespace blizzard::service {
namespace {

using google::protobuf::Message;

// How a policy names one inline script or style.
std::string PolicyHash(std::string_view text) {
  return "'sha256-" + absl::Base64Escape(Sha256Of(text)) + "'";
}

std::string PageStart(bool live) {
  return absl::StrReplaceAll(kPageHtml,
                             {{"{{policy}}", PagePolicy(live)}, {"{{style}}", kPageStyle}});
}

std::string PageEnd(const std::string& plain_text) {
  return absl::StrCat(
      "<noscript><pre>\n",
      absl::StrReplaceAll(PrintableLines(plain_text), {{"&", "&amp;"}, {"<", "&lt;"}}),
      "\n\nThe whole page needs JavaScript.\n전체 페이지를 보려면 JavaScript가 필요합니다."
      "</pre></noscript>\n<script type=\"module\">",
      kPageScript, "</script>\n");
}

void AddPageFields(v1::CaseResult& result) {
  if (result.has_claimed() || Passed(result.verdict())) return;
  if (v1::Phrase detail = FailureDetail(result); !detail.english().empty())
    *result.mutable_detail() = std::move(detail);
  if (v1::Phrase failure = HowProgramFailed(result); !failure.english().empty())
    *result.mutable_failure_text() = std::move(failure);
}

void AddPageFields(v1::Feedback& feedback) {
  feedback.set_language_title(LanguageTitle(feedback.language()));
}

void AddPageFields(v1::Diagnosis& diagnosis) { AddWordings(diagnosis); }

void AddPageFields(v1::Review& review) { review.set_korean(RefusalInKorean(review.message())); }

void AddPageFields(v1::GetSubmissionResponse& reply) {
  for (v1::File& file : *reply.mutable_files()) {
    // Without its name, even a Python file that declares its coding is decoded.
    if (std::string text = DecodeSource("", file.content()); text != file.content())
      file.set_text(std::move(text));
  }
}

void AddPageFields(v1::Submission& submission) {
  submission.set_language_title(LanguageTitle(submission.language()));
  submission.set_marked(HasMark(submission));
  submission.set_waiting(IsWaiting(submission));
  for (const v1::Mistake& found : Findings(submission.diagnosis()))
    submission.add_mistake_names(found.name());
}

template <typename Type>
bool AddPageFieldsIf(Message& message) {
  auto* const typed = dynamic_cast<Type*>(&message);
  if (typed != nullptr) AddPageFields(*typed);
  return typed != nullptr;
}

// The added fields follow from the reply alone, so they tell its reader nothing more.
void AddPageFieldsWithin(Message& reply) {
  for (std::vector<Message*> todo = {&reply}; !todo.empty();) {
    Message* const message = todo.back();
    todo.pop_back();
    if (AddPageFieldsIf<v1::CaseResult>(*message)) continue;
    AddPageFieldsIf<v1::Submission>(*message);
    AddPageFieldsIf<v1::Feedback>(*message);
    AddPageFieldsIf<v1::Diagnosis>(*message);
    AddPageFieldsIf<v1::Review>(*message);
    AddPageFieldsIf<v1::GetSubmissionResponse>(*message);
    const auto& access = *message->GetReflection();
    std::vector<const google::protobuf::FieldDescriptor*> fields;
    access.ListFields(*message, &fields);
    for (const auto* field : fields) {
      if (field->message_type() == nullptr || field->is_map()) continue;
      if (!field->is_repeated()) todo.push_back(access.MutableMessage(message, field));
      for (int i = 0; field->is_repeated() && i < access.FieldSize(*message, field); ++i)
        todo.push_back(access.MutableRepeatedMessage(message, field, i));
    }
  }
}

// Only a time outside the years 1 to 9999 has no form in JSON, and no reply has one.
std::string SavedJson(const Message& reply) {
  return ReplyJson(*reply.GetDescriptor(), reply.SerializeAsString()).value();
}

}  // namespace

absl::StatusOr<std::string> ReplyJson(const google::protobuf::Descriptor& type, std::string bytes) {
  const std::unique_ptr<Message> reply(
      google::protobuf::MessageFactory::generated_factory()->GetPrototype(&type)->New());
  if (!reply->ParseFromString(std::exchange(bytes, {})))
    return absl::InternalError("the reply does not parse");
  AddPageFieldsWithin(*reply);
  std::string json;
  const auto printed = google::protobuf::util::MessageToJsonString(*reply, &json);
  if (printed.ok()) return json;
  return absl::InternalError("the reply has no form in JSON: " + std::string(printed.message()));
}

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
  return absl::StrCat(key, " ", absl::StrReplaceAll(SavedJson(reply), {{"<", "\\u003c"}}), "\n");
}

std::string PackedReply(const std::string& key, const google::protobuf::Message& reply) {
  const std::string json = SavedJson(reply);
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
