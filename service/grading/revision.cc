#include "service/grading/revision.h"

#include <algorithm>
#include <initializer_list>
#include <set>
#include <string_view>

#include "blizzard/text.h"
#include "proto/conversions.h"
#include "proto/limits.h"
#include "service/base/digest.h"
#include "service/base/status_macros.h"
#include "service/judge/judge_case.h"
#include "service/program/run_options.h"

namespace blizzard::service {
namespace {

// Of the tests' text. A revision that is larger is still kept until another is needed.
constexpr size_t kCacheBytes = 16 << 20;
constexpr size_t kCacheEntries = 64;

std::string ShortDigest(std::initializer_list<std::string> parts) {
  Digest digest;
  for (const std::string& part : parts) digest.Add(part);
  return digest.Hex().substr(0, 32);
}

}  // namespace

Revision::Revision(v1::PutAssignmentRequest stored)
    : settings(stored.settings()),
      labels(stored.labels().begin(), stored.labels().end()),
      tests(std::move(*stored.mutable_tests())),
      rules(RulesOf(tests[0])),
      diagnoser(rules) {
  for (int i = 0; i < tests.size(); ++i) input_ids.push_back(ShortDigest({InputOf(i)}));
}

v1::RunSettings Revision::SettingsFor(const Language& language) const {
  v1::RunSettings resolved = RunOptions::From(settings).For(language).ToSettings();
  resolved.set_no_sandbox(settings.no_sandbox());
  return resolved;
}

std::string Revision::ProgramId(const v1::Submission& submission) const {
  const Language* const language = LanguageNamed(submission.language());
  if (language == nullptr) return submission.program_digest();
  const RunOptions options = RunOptions::From(settings);
  return submission.program_digest() +
         ShortDigest({options.BuildCommand(*language), options.RunCommand(*language),
                      options.Describe(language->cpu_seconds),
                      settings.no_sandbox() ? "" : "sandboxed"});
}

std::vector<int> Revision::TestsToRun(const store::Job& job, const store::Runs& runs) const {
  std::vector<int> missing;
  std::set<std::string_view> seen;
  for (int i = 0; i < tests.size(); ++i) {
    const auto run = runs.find(input_ids[i]);
    const bool usable = run != runs.end() && (run->second.disturbed == 0 ||
                                              run->second.disturbed >= job.lease.submission);
    if (!usable && seen.insert(input_ids[i]).second) missing.push_back(i);
  }
  return missing;
}

std::string Revision::InputOf(int test) const {
  const Checked<ParsedCase> parsed = ReadCase(tests[test]);
  return parsed.ok() ? WriteCase(parsed->puzzle) : tests[test].text();
}

std::vector<std::string> ListedNames(const Cases& tests) {
  std::vector<std::string> names(std::min(tests.size(), kMaxListedTests));
  for (size_t i = 0; i < names.size(); ++i) names[i] = tests[static_cast<int>(i)].name();
  return names;
}

absl::StatusOr<std::shared_ptr<const Revision>> RevisionCache::Get(store::AssignmentKey key,
                                                                   int number) {
  std::unique_lock lock(mutex_);
  if (const auto found = std::ranges::find(entries_, std::pair(key, number), &Entry::id);
      found != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, found);
    return found->revision;
  }
  lock.unlock();
  ASSIGN_OR_RETURN(v1::PutAssignmentRequest stored, store_.LoadRevision(key, number));
  const size_t bytes = stored.ByteSizeLong();
  auto revision = std::make_shared<const Revision>(std::move(stored));
  lock.lock();
  size_t total = bytes;
  size_t count = 1;
  entries_.remove_if([&](const Entry& entry) {
    return (total += entry.bytes) > kCacheBytes || ++count > kCacheEntries;
  });
  entries_.push_front({{key, number}, bytes, revision});
  return revision;
}

}  // namespace blizzard::service
