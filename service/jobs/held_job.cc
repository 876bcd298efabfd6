#include "service/jobs/held_job.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include <iterator>

#include "service/program/run_options.h"

namespace blizzard::service {
namespace {

// A run set's name is one of these, the time of the rejudging, a space and the toolchain.
constexpr char kCompiled = '@';
constexpr char kNotCompiled = '!';

bool IsCompileError(const v1::Attempt* run) { return run->end() == v1::Attempt::END_COMPILE_ERROR; }

// All that decides whether a program compiles, but for the toolchain.
std::string BuildSettings(const Revision& revision, const std::string& language_name) {
  const Language* const language = revision.languages.Named(language_name);
  if (language == nullptr) return "";
  const RunOptions options = RunOptions::From(revision.settings, language_name);
  return absl::StrCat(language->build, " ", options.program_mib, " ",
                      absl::StrContains(language->build, "{memory}") ? options.memory_mib : 0, " ",
                      revision.settings.no_sandbox());
}

}  // namespace

absl::StatusOr<HeldJob> HeldJob::Load(store::JobQueue& jobs, RevisionCache& revisions,
                                      store::Job job) {
  if (job.hand_in.id().empty()) return store::ChangedSinceStored("the submission");
  HeldJob held(jobs, revisions);
  ASSIGN_OR_RETURN(held.context_, jobs.LoadContext(job.lease));
  if (job.is_hunt() && held.context_.graded)
    job.revision = held.context_.graded->outcome.revision();
  ASSIGN_OR_RETURN(held.revision_, revisions.Get(job.lease.assignment, job.revision));
  IdentifyProgram(held.context_.source, held.revision_->settings, held.context_.choice,
                  job.hand_in);
  held.program_ = held.revision_->ProgramId(job.hand_in.language(), job.hand_in.program_digest());
  if (job.is_trial()) {
    held.program_ = store::ProgramOfTrial(job.lease.submission);
    held.revision_ = held.revision_->ForTrial(held.context_.own_input);
    if (held.revision_ == nullptr) return absl::DataLossError("no test is visible any more");
  }
  held.job_ = std::move(job);
  return held;
}

const Language* HeldJob::language() const {
  return revision_->languages.Named(job_.hand_in.language());
}

std::string HeldJob::HuntLanguage(const marks::Outcome& outcome, const store::Runs& runs) const {
  const bool is_wanted = job_.is_hunt() || job_.wants_hunt || revision_->WantsHunt(job_.hand_in);
  if (!is_wanted || language() == nullptr || !revision_->LacksHunt(outcome, runs)) return "";
  return store::ForHunts(NameForWorkers(language()->name));
}

absl::StatusOr<std::string> HeldJob::HuntLanguage() const {
  // The staff may have chosen another of its files since.
  if (!context_.graded ||
      context_.graded->outcome.program_digest() != job_.hand_in.program_digest())
    return "";
  ASSIGN_OR_RETURN(const store::Runs runs,
                   jobs_->LoadRuns(job_.lease.assignment, program_, context_.graded->run_set));
  return HuntLanguage(context_.graded->outcome, runs);
}

absl::Status HeldJob::EndHunt(const v1::Diagnosis& found) {
  constexpr size_t kMaxHuntBytes = 256 << 10;
  ASSIGN_OR_RETURN(const std::string is_due, HuntLanguage());
  if (is_due.empty()) return jobs_->EndHunt(job_, 0);
  v1::Attempt record;
  if (found.ByteSizeLong() <= kMaxHuntBytes) record.set_output(found.SerializeAsString());
  RETURN_IF_ERROR(
      jobs_->AddRuns(job_.lease, program_, context_.graded->run_set, {{kHuntId, record}}));
  return jobs_->EndHunt(job_, std::ssize(record.output()));
}

std::string HeldJob::RunSetName(const std::string& toolchain, bool compiles) const {
  // A trial's program() does not change with the limits, so its runs last for one revision.
  const int64_t since = job_.is_trial() ? job_.revision : context_.rejudged;
  return (compiles ? kCompiled : kNotCompiled) + absl::StrCat(since, " ", toolchain);
}

absl::StatusOr<std::optional<HeldJob::RunSet>> HeldJob::FindCompleteRuns() const {
  // Its own sets go first, so that a change of points keeps its runs. A compile error goes last,
  // and is never taken over from another submission: a new hand-in gets a new try.
  std::vector<std::string> names;
  if (job_.run_set.starts_with(RunSetName("", true)) ||
      job_.run_set.starts_with(RunSetName("", false)))
    names.push_back(job_.run_set);
  if (context_.graded) names.push_back(context_.graded->run_set);
  ASSIGN_OR_RETURN(const auto stored, jobs_->ListRunSets(job_.lease.assignment, program_));
  for (const std::string& name : stored) {
    if (name.starts_with(RunSetName("", true)) && std::ranges::count(names, name) == 0)
      names.push_back(name);
  }
  const auto has_compiled = [](const std::string& name) { return !name.starts_with(kNotCompiled); };
  std::vector<std::string> in_order;
  std::ranges::copy_if(names, std::back_inserter(in_order), has_compiled);
  std::ranges::remove_copy_if(names, std::back_inserter(in_order), has_compiled);

  const auto files = [this] {
    return ProgramIn(context_.source.files(), revision_->languages, context_.choice);
  };
  for (const std::string& name : in_order) {
    ASSIGN_OR_RETURN(store::Runs runs,
                     LoadOwnRuns(*jobs_, job_.lease.assignment, program_, name, files));
    if (!revision_->InputsToRun(runs).empty()) continue;
    // The set of an older database may be from several builds.
    const std::vector<const v1::Attempt*> used = revision_->RunsOfTests(runs);
    if (std::ranges::any_of(used, IsCompileError) && !std::ranges::all_of(used, IsCompileError))
      continue;
    return RunSet{name, name.substr(name.find(' ') + 1), std::move(runs)};
  }
  return std::nullopt;
}

absl::StatusOr<std::vector<int>> HeldJob::InputsToRun(const std::string& toolchain) const {
  const std::string name = job_.run_set.empty() ? RunSetName(toolchain, true) : job_.run_set;
  ASSIGN_OR_RETURN(const store::Runs runs, jobs_->LoadRuns(job_.lease.assignment, program_, name));
  return revision_->InputsToRun(runs);
}

absl::Status HeldJob::AddRuns(const std::string& toolchain, bool compiles,
                              const store::Runs& runs) {
  job_.run_set = RunSetName(toolchain, compiles);
  return jobs_->AddRuns(job_.lease, program_, job_.run_set, runs);
}

absl::StatusOr<bool> HeldJob::HasCompiledBefore() const {
  ASSIGN_OR_RETURN(const auto stored, jobs_->ListRunSets(job_.lease.assignment, program_));
  const auto has_compiled = [this](auto& name) { return name.starts_with(RunSetName("", true)); };
  if (std::ranges::any_of(stored, has_compiled)) return true;
  // Under other limits, the runs are those of another program.
  if (!context_.graded) return false;
  const marks::Outcome& earlier = context_.graded->outcome;
  if (earlier.program_digest() != job_.hand_in.program_digest() ||
      earlier.first_failure().verdict() == v1::VERDICT_COMPILE_ERROR)
    return false;
  ASSIGN_OR_RETURN(const auto then, revisions_->Get(job_.lease.assignment, earlier.revision()));
  return BuildSettings(*then, earlier.language()) ==
         BuildSettings(*revision_, job_.hand_in.language());
}

std::string HeldJob::BuildKey(const std::string& toolchain_key) const {
  return absl::StrCat(context_.rejudged, " ", toolchain_key);
}

}  // namespace blizzard::service
