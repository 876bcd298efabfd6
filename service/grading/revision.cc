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

// Of the tests' text. The last few revisions are kept even if they are larger.
constexpr size_t kCacheBytes = 16 << 20;
constexpr size_t kLeastCached = 3;
constexpr size_t kMostCached = 64;

std::string ShortDigest(std::initializer_list<std::string> parts) {
  Digest digest;
  for (const std::string& part : parts) digest.Add(part);
  return digest.ShortHex();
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
  std::vector<int> wanted;
  bool any_missing = false;
  std::set<std::string_view> seen;
  for (int i = 0; i < tests.size(); ++i) {
    const auto run = runs.find(input_ids[i]);
    const bool missing = run == runs.end();
    any_missing = any_missing || missing;
    const bool doubtful =
        !missing && run->second.disturbed != 0 && run->second.disturbed < job.queued;
    if ((missing || doubtful) && seen.insert(input_ids[i]).second) wanted.push_back(i);
  }
  // A change that needs no run, such as one of points, must not need a worker.
  if (job.regrade && !any_missing) wanted.clear();
  return wanted;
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

std::shared_ptr<const Revision> RevisionCache::Find(store::AssignmentKey key, int number) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(entries_, std::pair(key, number), &Entry::id);
  if (found == entries_.end()) return nullptr;
  entries_.splice(entries_.begin(), entries_, found);
  return found->revision;
}

absl::StatusOr<std::shared_ptr<const Revision>> RevisionCache::Get(store::AssignmentKey key,
                                                                   int number) {
  if (auto cached = Find(key, number)) return cached;
  const std::lock_guard loading(load_mutex_);
  if (auto cached = Find(key, number)) return cached;
  ASSIGN_OR_RETURN(v1::PutAssignmentRequest stored, store_.LoadRevision(key, number));
  const size_t bytes = stored.ByteSizeLong();
  auto revision = std::make_shared<const Revision>(std::move(stored));
  const std::lock_guard lock(mutex_);
  size_t total = bytes;
  size_t count = 1;
  entries_.remove_if([&](const Entry& entry) {
    total += entry.bytes;
    ++count;
    return count > (total > kCacheBytes ? kLeastCached : kMostCached);
  });
  entries_.push_front({{key, number}, bytes, revision});
  return revision;
}

}  // namespace blizzard::service
