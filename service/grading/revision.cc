#include "service/grading/revision.h"

#include "proto/conversions.h"
#include "service/base/digest.h"
#include "service/grading/feedback.h"
#include "service/grading/test_set.h"
#include "service/judge/judge_case.h"
#include "service/judge/wording.h"
#include "service/problem/problem.h"
#include "service/program/run_options.h"

namespace blizzard::service {
namespace {

// Of the tests' text. The last few revisions are kept even if they are larger.
constexpr size_t kCacheBytes = 16 << 20;
constexpr size_t kMinCached = 3;
constexpr size_t kMaxCached = 64;

std::string ShortDigest(std::initializer_list<std::string> parts) {
  Digest digest;
  for (const std::string& part : parts) digest.Add(part);
  return digest.ShortHex();
}

v1::Case WithAttempt(const Revision::Input& input, const v1::Attempt& run) {
  v1::Case test = *input.test;
  *test.mutable_attempt() = run;
  return test;
}

// Null if `name` is none of the program's. Release 1.1.0 stored the name that the first author
// used.
const std::string* OwnPathIn(const Sources& program, const std::string& name) {
  if (const auto known = program.own_paths.find(name); known != program.own_paths.end())
    return &known->second;
  return program.own_paths.size() == 1 ? &program.own_paths.begin()->second : nullptr;
}

// `Placed` has a location, or not.
template <typename Placed>
void NameOwnFile(const Sources& program, Placed& placed) {
  if (!placed.has_location()) return;
  const std::string* const path = OwnPathIn(program, placed.location().file());
  path == nullptr ? placed.clear_location() : placed.mutable_location()->set_file(*path);
}

void NameOwnFiles(const Sources& program, std::string& hunt) {
  v1::Diagnosis diagnosis;
  if (!diagnosis.ParseFromString(hunt)) return hunt.clear();
  for (v1::Failure& failure : *diagnosis.mutable_failures()) {
    NameOwnFile(program, failure);
    NameOwnFile(program, *failure.mutable_result()->mutable_run());
    const std::string* const path = OwnPathIn(program, failure.divergence().file());
    if (path != nullptr && failure.divergence().line() > 0)
      failure.mutable_divergence()->set_file(*path);
  }
  hunt = diagnosis.SerializeAsString();
}

}  // namespace

absl::StatusOr<store::Runs> LoadOwnRuns(store::JobQueue& jobs, store::AssignmentKey key,
                                        const std::string& program, const std::string& run_set,
                                        const std::function<absl::StatusOr<Sources>()>& files) {
  ASSIGN_OR_RETURN(store::Runs runs, jobs.LoadRuns(key, program, run_set));
  std::optional<Sources> own;
  for (auto& [input, attempt] : runs) {
    if (!attempt.run().has_location() && input != kHuntId) continue;
    if (!own) {
      ASSIGN_OR_RETURN(own, files());
    }
    input == kHuntId ? NameOwnFiles(*own, *attempt.mutable_output())
                     : NameOwnFile(*own, *attempt.mutable_run());
  }
  // The runs of database formats before 5 do not say whether they were shown.
  if (run_set.empty()) {
    for (const auto& [input, attempt] : store::Runs(runs)) runs.emplace(ShownId(input), attempt);
  }
  return runs;
}

void IdentifyProgram(const v1::CreateSubmissionRequest& source, const v1::RunSettings& settings,
                     const v1::StudentSettings& choice, marks::HandIn& hand_in) {
  const absl::StatusOr<Sources> program = ProgramIn(source.files(), Languages(settings), choice);
  Digest digest;
  if (program.ok()) {
    hand_in.clear_review();
    hand_in.set_language(program->language.name);
    for (const auto& [path, text] : program->files) {
      digest.Add(path);
      digest.Add(text);
    }
    digest.Add(program->main);
  } else {
    hand_in.clear_language();
    *hand_in.mutable_review() = source.has_review() ? source.review() : ReviewOf(program.status());
    digest.Add(hand_in.review().message());
  }
  hand_in.set_program_digest(digest.ShortHex());
}

Revision::Revision(v1::PutAssignmentRequest stored)
    : settings(stored.settings()),
      languages(settings),
      marking(stored.marking()),
      labels(stored.labels().begin(), stored.labels().end()),
      tests(std::move(*stored.mutable_tests())),
      rules(std::max(tests[0].rules(), v1::RULES_BOJ)),
      title(stored.title()),
      statement(std::move(*stored.mutable_statement())),
      diagnoser(RulesOf(tests[0])) {
  if (stored.has_checker()) checker = std::move(*stored.mutable_checker());
  for (const v1::Case& test : tests) {
    test_inputs_.push_back({&test, ProblemOf(test).AttemptKey(test), StopGroupOf(test, marking)});
    is_shown_[test_inputs_.back().digest] |= test.source().sample();
  }
  for (Input& input : test_inputs_) input.shown = is_shown_[input.digest];
}

std::vector<std::string> Revision::HiddenDigests() const {
  std::vector<Input> hidden = test_inputs_;
  std::erase_if(hidden, [](const Input& input) { return input.shown; });
  std::ranges::sort(hidden, {}, [](const Input& input) { return input.test->ByteSizeLong(); });
  std::vector<std::string> digests(hidden.size());
  std::ranges::transform(hidden, digests.begin(), &Input::digest);
  return digests;
}

bool Revision::Hides(const std::string& input) const {
  const v1::Case own = OwnTest(input, rules);
  const auto test = is_shown_.find(ProblemOf(own).AttemptKey(own));
  return test != is_shown_.end() && !test->second;
}

v1::RunSettings Revision::SettingsFor(const Language& language) const {
  v1::RunSettings resolved = settings;
  v1::Language& entry = EntryFor(language.name, resolved);
  entry.set_build(language.build);
  entry.set_run(language.run);
  entry.set_cpu_seconds(
      RunOptions::From(settings, language.name).cpu_seconds.value_or(language.cpu_seconds));
  return resolved;
}

std::string Revision::ProgramId(const std::string& language_name, const std::string& digest) const {
  const Language* const language = languages.Named(language_name);
  if (language == nullptr) return digest;
  return digest +
         ShortDigest({language->build, language->run,
                      RunOptions::From(settings, language->name).Describe(language->cpu_seconds),
                      settings.no_sandbox() ? "" : "sandboxed"});
}

std::vector<const v1::Attempt*> Revision::RunsOfTests(const store::Runs& runs) const {
  static const v1::Attempt kSkipped = SkippedAttempt();
  std::vector<const v1::Attempt*> found;
  LostGroups lost;
  for (const Input& input : test_inputs_) {
    auto stored = runs.find(input.id());
    if (stored == runs.end()) stored = runs.find(ShownId(input.digest));
    const v1::Attempt* run = stored != runs.end() ? &stored->second : nullptr;
    if (lost.Skips(input.stop_group)) run = &kSkipped;
    if (run != nullptr) lost.Add(input.stop_group, *run);
    found.push_back(run);
  }
  return found;
}

std::vector<int> Revision::InputsToRun(const store::Runs& runs) const {
  const std::vector<const v1::Attempt*> found = RunsOfTests(runs);
  std::vector<int> wanted;
  std::set<std::string_view> seen;
  for (const bool shown : {true, false}) {
    for (int i = 0; i < tests.size(); ++i) {
      const Input& input = test_inputs_[i];
      if (found[i] == nullptr && input.shown == shown && seen.insert(input.digest).second)
        wanted.push_back(i);
    }
    if (!wanted.empty()) return wanted;
  }
  return {};
}

bool Revision::LacksHunt(const marks::Outcome& outcome, const store::Runs& runs) const {
  const auto calls_for_it = [](int verdict) {
    return CallsForHunt(static_cast<v1::Verdict>(verdict));
  };
  return ProblemOf(rules).engine() && !runs.contains(kHuntId) &&
         std::ranges::any_of(outcome.verdicts(), calls_for_it);
}

v1::Feedback Revision::FeedbackFor(const v1::Submission& submission, const store::Runs& runs,
                                   const Revision& newest) const {
  const auto is_shown_now = [&newest](const Input& input) {
    const auto test = newest.is_shown_.find(input.digest);
    return test != newest.is_shown_.end() && test->second;
  };
  FeedbackBuilder feedback(rules);
  const std::vector<const v1::Attempt*> found = RunsOfTests(runs);
  for (int i = 0; i < tests.size(); ++i) {
    if (found[i] == nullptr || !tests[i].source().sample() || !is_shown_now(test_inputs_[i]))
      continue;
    const v1::Case test = WithAttempt(test_inputs_[i], *found[i]);
    feedback.AddTest(test, JudgeCase(test, i));
  }
  if (v1::Diagnosis hunted;
      runs.contains(kHuntId) && hunted.ParseFromString(runs.at(kHuntId).output())) {
    const auto is_hidden = [&](const v1::Failure& failure) {
      return Hides(failure.input()) || newest.Hides(failure.input());
    };
    auto& failures = *hunted.mutable_failures();
    failures.erase(std::remove_if(failures.begin(), failures.end(), is_hidden), failures.end());
    feedback.SetHunt(std::move(hunted));
  }
  const auto messages = runs.find(kCompilerMessagesId);
  return feedback.Finish(submission,
                         messages == runs.end() ? "" : messages->second.run().standard_error());
}

std::shared_ptr<const Revision> Revision::ForTrial(const std::optional<std::string>& input) const {
  v1::PutAssignmentRequest trial;
  *trial.mutable_settings() = settings;
  if (input) {
    const v1::Case own = OwnTest(*input, rules);
    if (HasValidInput(JudgeCase(own, 0))) *trial.add_tests() = own;
  } else {
    if (checker) *trial.mutable_checker() = *checker;
    for (const v1::Case& test : tests) {
      if (test.source().sample()) *trial.add_tests() = test;
    }
  }
  return trial.tests().empty() ? nullptr : std::make_shared<const Revision>(std::move(trial));
}

v1::Case OwnTest(const std::string& input, v1::Rules rules) {
  v1::Case test;
  test.set_name("input");
  test.set_text(input);
  test.set_rules(rules);
  test.mutable_source()->set_sample(true);
  if (!ProblemOf(rules).engine()) test.mutable_answer_content();
  return test;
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
    return count > (total > kCacheBytes ? kMinCached : kMaxCached);
  });
  entries_.push_front({{key, number}, bytes, revision});
  return revision;
}

}  // namespace blizzard::service
