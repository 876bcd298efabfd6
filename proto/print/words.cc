#include "proto/print/words.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/strip.h>

#include <cmath>

#include "engine/text/counted.h"
#include "engine/text/utf8.h"

namespace blizzard {

std::string EnumWord(absl::string_view name, absl::string_view prefix) {
  return absl::AsciiStrToLower(absl::StripPrefix(name, prefix));
}

std::string StateName(v1::Batch::State state) {
  return EnumWord(v1::Batch::State_Name(state), "STATE_");
}

std::string PointsText(double points) {
  return absl::StrFormat("%.15g", std::round(points * 100) / 100);
}

std::string StateName(v1::Submission::State state) {
  return EnumWord(v1::Submission::State_Name(state), "STATE_");
}

std::string OutOf(double points, double most) {
  return PointsText(points) + '/' + PointsText(most);
}

v1::Verdict KnownVerdict(v1::Verdict verdict) {
  const bool known = verdict != v1::VERDICT_UNSPECIFIED && v1::Verdict_IsValid(verdict);
  return known ? verdict : v1::VERDICT_JUDGE_ERROR;
}

std::string VerdictName(v1::Verdict verdict) {
  return EnumWord(v1::Verdict_Name(KnownVerdict(verdict)), "VERDICT_");
}

const std::vector<v1::Verdict>& AllVerdicts() {
  static const std::vector<v1::Verdict> kAll = [] {
    std::vector<v1::Verdict> all;
    for (int number = v1::VERDICT_SOLVED; number <= v1::Verdict_MAX; ++number) {
      all.push_back(static_cast<v1::Verdict>(number));
    }
    return all;
  }();
  return kAll;
}

bool Passed(v1::Verdict verdict) {
  return verdict == v1::VERDICT_SOLVED || verdict == v1::VERDICT_ACCEPTED;
}

std::vector<v1::Mistake> Findings(const v1::Diagnosis& diagnosis) {
  if (diagnosis.has_setup()) return {diagnosis.setup()};
  if (diagnosis.together().empty())
    return {diagnosis.mistakes().begin(), diagnosis.mistakes().end()};
  v1::Mistake both;
  for (const v1::Mistake& mistake : diagnosis.together()) {
    absl::StrAppend(both.mutable_name(), both.name().empty() ? "" : "+", mistake.name());
    absl::StrAppend(both.mutable_advice(),
                    both.advice().empty() ? "" : " Also: ", mistake.advice());
  }
  return {both};
}

std::string MistakeNames(const v1::Diagnosis& diagnosis) {
  constexpr int kMaxNamed = 3;
  const std::vector<v1::Mistake> findings = Findings(diagnosis);
  const int count = static_cast<int>(findings.size());
  std::string names;
  for (int i = 0; i < count && i < kMaxNamed; ++i) {
    if (i > 0) names += i + 1 == count ? " or " : ", ";
    names += Printable(findings[i].name());
  }
  return count <= kMaxNamed ? names : names + " or " + Counted(count - kMaxNamed, "other");
}

std::string WhyIncomplete(const v1::Batch& batch) {
  const std::string it = "batch \"" + batch.id() + "\" ";
  switch (batch.state()) {
    case v1::Batch::STATE_OPEN:
      return it + "is open: its upload is still going on or was abandoned. To resume it, submit " +
             "the same files with this --id; to end it, cancel it";
    case v1::Batch::STATE_RUNNING:
      return it + "is still being judged; --wait waits for it";
    case v1::Batch::STATE_CANCELLED:
      return it + "was cancelled";
    case v1::Batch::STATE_FAILED:
      return it + "has cases that the server failed to judge; see --verdict judge_error";
    default:
      return "";
  }
}

}  // namespace blizzard
