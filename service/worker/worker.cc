#include "service/worker/worker.h"

#include <absl/random/random.h>
#include <absl/strings/str_cat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

#include "engine/text/utf8.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"
#include "proto/times.h"
#include "service/analysis/hunter.h"
#include "service/base/sleep.h"
#include "service/worker/early_stop.h"

namespace blizzard::service {
namespace {

using Report = v1::ReportAttemptsRequest;

// After a fault, so that a broken machine does not race through the queue.
constexpr std::chrono::seconds kPauseAfterTrouble(2);

// How long a worker that is stopping tries to reach the server. Failing that, its leases run out.
constexpr std::chrono::seconds kHandBackTime(2);

// A job's turn ends after one run of kSlowRunSeconds, or after longest_turn in all.
constexpr double kSlowRunSeconds = 0.5;
constexpr std::chrono::seconds kHuntTurn(1);

// Waiting for a core does not count. But a program with many processes waits for itself, and then
// only its CPU time shows that it is slow.
bool IsSlow(const v1::RunFigures& run) {
  return std::max(run.cpu_seconds(), run.wall_seconds() - run.waited_seconds()) > kSlowRunSeconds;
}

std::string NewWorkerName() {
  std::array<char, 65> host = {};
  gethostname(host.data(), host.size() - 1);
  return absl::StrCat(std::string(Utf8Prefix(Printable(host.data()), host.size())), "-",
                      absl::Hex(absl::Uniform<uint64_t>(absl::BitGen()), absl::kZeroPad16));
}

template <typename Request>
Request RequestOf(const v1::Job& job, const std::string& toolchain) {
  Request request;
  request.set_lease(job.lease());
  request.set_toolchain(toolchain);
  return request;
}

Report ReportOf(const std::string& lease, Report::Outcome outcome, const absl::Status& fault = {}) {
  Report report;
  report.set_lease(lease);
  report.set_outcome(outcome);
  report.set_fault(EscapeNonUtf8(std::string(fault.message())));
  return report;
}

// The job's inputs, as cases whose Source.file is their id.
ChunkSource InputsOf(const ServerCalls& server, const v1::Job& job, const std::string& toolchain,
                     const std::stop_token& stop) {
  auto request = RequestOf<v1::ListInputsRequest>(job, toolchain);
  return [&server, request, rules = job.rules(), stop]() mutable -> absl::StatusOr<Chunk> {
    ASSIGN_OR_RETURN(const auto page, server.Call(request, stop));
    request.set_page_token(page.next_page_token());
    Chunk chunk = {.last = page.next_page_token().empty()};
    for (const v1::ListInputsResponse::Input& input : page.inputs()) {
      v1::Case& test = *chunk.cases.Add() = input.test();
      if (!input.text().empty()) test.set_text(input.text());
      test.mutable_source()->set_file(input.id());
      test.set_rules(rules);
      test.mutable_source()->set_group(input.stop_group());
      test.mutable_source()->set_sample(input.shown());
    }
    if (chunk.cases.empty()) return absl::OutOfRangeError("no input is left");
    return chunk;
  };
}

// A build only saves time, so a call that fails means no more than compiling again.
BuildCache BuildsOf(const ServerCalls& server, const v1::Job& job, const std::stop_token& stop) {
  BuildCache cache;
  cache.load = [&server, &job, stop](const std::string& toolchain) {
    const auto reply = server.Call(RequestOf<v1::GetBuildRequest>(job, toolchain), stop);
    return reply.ok() ? reply->files() : Files();
  };
  cache.save = [&server, &job, stop](const std::string& toolchain, Files files) {
    auto request = RequestOf<v1::PutBuildRequest>(job, toolchain);
    *request.mutable_files() = std::move(files);
    server.Call(request, stop).IgnoreError();
  };
  return cache;
}

}  // namespace

Worker::Worker(ServerCalls server, Toolchains& toolchains, WorkerSetUp set_up)
    : server_(std::move(server)),
      toolchains_(toolchains),
      set_up_(std::move(set_up)),
      name_(NewWorkerName()),
      cache_(set_up_.cache_bytes),
      scheduler_(toolchains.jobs()),
      claiming_([this](const std::stop_token& stop) { ClaimJobs(stop); }) {
  on_interrupt_.emplace([this] { HandBackAll(); });
}

Worker::~Worker() {
  on_interrupt_.reset();
  claiming_.request_stop();
  claiming_.join();
  HandBackAll();
  tasks_.clear();
}

void Worker::ClaimJobs(const std::stop_token& stop) {
  v1::ClaimSubmissionRequest request;
  request.set_worker(name_);
  request.mutable_languages()->Add(set_up_.languages.begin(), set_up_.languages.end());
  request.set_reserved_only(set_up_.reserved_only);
  request.set_assignment_id(set_up_.assignment_id);
  request.set_hunts(true);
  while (AwaitTasks(toolchains_.jobs() - 1, stop)) {
    if (had_fault_.exchange(false) || request.languages_size() < std::ssize(set_up_.languages)) {
      SleepUnlessStopped(kPauseAfterTrouble, stop);
      const std::vector<std::string> working = WorkingLanguages();
      request.mutable_languages()->Assign(working.begin(), working.end());
    }
    absl::StatusOr<v1::ClaimSubmissionResponse> reply = server_.Call(request, stop);
    if (!request.has_wait()) first_claim_.count_down();
    request.mutable_wait()->set_seconds(5);
    if (reply.ok() && reply->has_job()) Begin(std::move(*reply->mutable_job()), stop);
    if (reply.ok() || stop.stop_requested()) continue;
    if (set_up_.on_end) set_up_.on_end(nullptr, reply.status());
    SleepUnlessStopped(kPauseAfterTrouble, stop);
  }
}

std::vector<std::string> Worker::WorkingLanguages() const {
  std::vector<std::string> working;
  for (const std::string& name : set_up_.languages) {
    const absl::Status trial = set_up_.rechecks ? toolchains_.Try(name) : absl::OkStatus();
    if (trial.ok()) working.push_back(name);
    if (!trial.ok() && set_up_.on_end) set_up_.on_end(nullptr, trial);
  }
  return working;
}

void Worker::Begin(v1::Job job, const std::stop_token& stop) {
  const bool alone = job.run_alone();
  std::unique_lock lock(mutex_);
  Task& task = tasks_.emplace_back();
  task.job = std::move(job);
  task.renewing = std::jthread([this, &task] { KeepLease(task); });
  const auto others_are_done = [&] {
    return std::ranges::all_of(
        tasks_, [&task](const Task& each) { return &each == &task || each.done.stop_requested(); });
  };
  if (alone) task_ended_.wait(lock, stop, others_are_done);
  if (stop.stop_requested()) return;
  task.running = std::jthread([this, &task] { RunTask(task); });
  lock.unlock();
  if (alone) AwaitTasks(0, stop);
}

bool Worker::AwaitTasks(size_t most, const std::stop_token& stop) {
  std::list<Task> ended;  // Declared first, so that their threads are joined without the lock.
  std::unique_lock lock(mutex_);
  task_ended_.wait(lock, stop, [&] {
    for (auto task = tasks_.begin(); task != tasks_.end();) {
      const auto each = task++;
      if (each->done.stop_requested()) ended.splice(ended.end(), tasks_, each);
    }
    return tasks_.size() <= most;
  });
  return !stop.stop_requested();
}

void Worker::KeepLease(Task& task) const {
  const std::stop_token done = task.done.get_token();
  const auto interval = absl::ToChronoMilliseconds(ToDuration(task.job.lease_duration()) / 4);
  v1::RenewLeaseRequest request;
  request.set_lease(task.job.lease());
  do {
    SleepUnlessStopped(interval, done);
  } while (!done.stop_requested() && !absl::IsAborted(server_.Call(request, done).status()));
  task.lost.request_stop();
}

void Worker::RunTask(Task& task) {
  const std::stop_token done = task.done.get_token();
  absl::Status status = RunJob(task);
  if (absl::IsCancelled(status) && task.lost.stop_requested())
    status = absl::AbortedError("its lease has ended");
  if (!done.stop_requested()) {
    // NOT_FOUND means that the assignment was deleted in the middle of a call.
    const bool lost = absl::IsAborted(status) || absl::IsNotFound(status);
    // A program can disturb its own runs. So pause for a fault only if the last job was disturbed
    // too.
    const bool is_first_disturbance =
        !last_was_disturbed_.exchange(IsDisturbed(status)) && IsDisturbed(status);
    if (!status.ok() && !lost) {
      if (!is_first_disturbance) had_fault_ = true;
      server_.Call(ReportOf(task.job.lease(), Report::OUTCOME_FAULT, status), done).IgnoreError();
    }
    if (set_up_.on_end)
      set_up_.on_end(&task.job, lost ? absl::AbortedError(status.message()) : status);
  }
  const std::lock_guard lock(mutex_);
  task.done.request_stop();
  task_ended_.notify_all();
}

absl::Status Worker::RunJob(Task& task) {
  const v1::Job& job = task.job;
  const std::stop_token stop = task.done.get_token();
  const auto seat = std::make_shared<Scheduler::Seat>(scheduler_);
  task.turn_began = std::chrono::steady_clock::now();
  absl::StatusOr<Sources> sources = ProgramIn(job.files(), Languages(job.settings()), job.choice());
  if (!sources.ok()) return absl::FailedPreconditionError(sources.status().message());
  // Students who hand in the same program share its runs, so those must not name this one's files.
  for (auto& [name, own_path] : sources->own_paths) own_path = name;
  absl::StatusOr<std::shared_ptr<Solution>> solution = toolchains_.SolutionFor(
      *std::move(sources), job.settings(),
      set_up_.keeps_builds ? BuildsOf(server_, job, stop) : BuildCache(), task.lost.get_token());
  if (job.has_hunt() && solution.ok()) return RunHunt(task, *seat, **solution);
  const absl::StatusOr<TestKit> kit = solution.ok() ? KitFor(task) : solution.status();
  const bool lacks_tools = set_up_.gives_up && absl::IsFailedPrecondition(kit.status());
  if (lacks_tools) lacked_a_toolchain_ = true;
  absl::Status ran = kit.status();
  while (ran.ok()) ran = RunRound(task, seat, *solution, *kit);
  Report last = ReportOf(job.lease(), Report::OUTCOME_FINISHED);
  if (lacks_tools || IsCheckerFault(ran) || (set_up_.gives_up && IsDisturbed(ran))) {
    last = ReportOf(job.lease(), Report::OUTCOME_GIVEN_UP, ran);
  } else if (absl::IsOutOfRange(ran)) {
    last.set_toolchain((*solution)->toolchain());
  } else {
    return ran;
  }
  return server_.Call(last, stop).status();
}

// It keeps to one slot. A hunt that fails is only given up, since no mark waits for it.
absl::Status Worker::RunHunt(Task& task, Scheduler::Seat& seat, Solution& solution) const {
  const v1::Job& job = task.job;
  const std::stop_token stop = task.done.get_token();
  ASSIGN_OR_RETURN(const Rules rules, EngineFor("a hunt", job.rules()));
  Hunter hunter(solution,
                FeedbackHunt(rules, {job.hunt().hidden().begin(), job.hunt().hidden().end()}));
  absl::Status hunted;
  const auto hunt = [&](int /*only*/) {
    hunted = solution.BuildAmongOthers();
    if (hunted.ok() && solution.build_failure().empty()) hunted = hunter.Run();
  };
  Report turn = ReportOf(job.lease(), Report::OUTCOME_UNSPECIFIED);
  turn.set_ends_turn(true);
  const auto give_way_if_wanted = [&] {
    if (!set_up_.takes_turns || std::chrono::steady_clock::now() - task.turn_began < kHuntTurn)
      return false;
    task.turn_began = std::chrono::steady_clock::now();
    if (const auto reply = server_.Call(turn, stop); !reply.ok() || reply->gave_way())
      task.lost.request_stop();
    return false;
  };
  seat.slot.ForEach(1, hunt, give_way_if_wanted);
  if (task.lost.stop_requested()) return absl::AbortedError("it has given way to another");
  Report last = ReportOf(job.lease(),
                         hunted.ok() ? Report::OUTCOME_FINISHED : Report::OUTCOME_GIVEN_UP, hunted);
  *last.mutable_diagnosis() = hunter.state().diagnosis;
  return server_.Call(last, stop).status();
}

absl::StatusOr<TestKit> Worker::KitFor(Task& task) {
  TestKit kit;
  kit.open = [this, &task](const v1::Content& content) {
    v1::GetContentRequest request;
    request.set_lease(task.job.lease());
    request.set_digest(content.digest());
    return cache_.Open(content, [&](int64_t offset) -> absl::StatusOr<std::string> {
      request.set_offset(offset);
      ASSIGN_OR_RETURN(auto piece, server_.Call(request, task.done.get_token()));
      return std::move(*piece.mutable_data());
    });
  };
  if (!task.job.has_checker()) return kit;
  ASSIGN_OR_RETURN(std::shared_ptr<Checker> checker,
                   toolchains_.CheckerFor(task.job.checker(), task.job.settings()));
  kit.run_checker = std::bind_front(&Checker::Run, std::move(checker), task.lost.get_token());
  return kit;
}

absl::Status Worker::RunRound(Task& task, const std::shared_ptr<Scheduler::Seat>& seat,
                              const std::shared_ptr<Solution>& solution, const TestKit& kit) {
  const v1::Job& job = task.job;
  const std::stop_token stop = task.done.get_token();
  const auto group_of = [](const v1::Case& test) { return test.source().group(); };
  const ChunkSource attempts =
      Scheduler::Start(seat, std::make_shared<EarlyStop>(solution, group_of),
                       InputsOf(server_, job, solution->toolchain(), stop), /*skip=*/0, kit);
  for (bool first = true, last = false; !last; first = false) {
    absl::StatusOr<Chunk> chunk = attempts();
    // Another submission of the same program may have made the runs of a later page.
    if (absl::IsOutOfRange(chunk.status()) && !first) break;
    RETURN_IF_ERROR(chunk.status());
    last = chunk->last;
    auto report = RequestOf<Report>(job, solution->toolchain());
    if (first)
      report.set_compiler_messages(solution->build_failure().substr(0, kMaxCompilerMessageBytes));
    bool is_slow = std::chrono::steady_clock::now() - task.turn_began > set_up_.longest_turn;
    for (v1::Case& test : chunk->cases) {
      is_slow = is_slow || IsSlow(test.attempt().run());
      Report::Run& run = *report.add_runs();
      run.set_input_id(test.source().file());
      if (test.has_attempt()) run.mutable_attempt()->Swap(test.mutable_attempt());
    }
    if (is_slow) task.turn_began = std::chrono::steady_clock::now();
    // A program that does not compile never gives way: it has nothing to run, and would be rebuilt.
    report.set_ends_turn(is_slow && set_up_.takes_turns && solution->build_failure().empty());
    const auto reply = server_.Call(report, stop);
    if (reply.ok() && !reply->gave_way()) continue;
    task.lost.request_stop();
    return reply.ok() ? absl::AbortedError("it has given way to another") : reply.status();
  }
  return absl::OkStatus();
}

void Worker::HandBackAll() {
  claiming_.request_stop();
  std::stop_source give_up;
  const std::jthread timer([&give_up](const std::stop_token& finished) {
    SleepUnlessStopped(kHandBackTime, finished);
    give_up.request_stop();
  });
  const std::lock_guard lock(mutex_);
  for (Task& task : tasks_) task.done.request_stop();
  // The claim that was just cancelled may have won a job, which only the server knows of.
  v1::ListLeasesRequest request;
  request.set_worker(name_);
  const auto held = server_.Call(request, give_up.get_token());
  if (!held.ok()) return;
  for (const std::string& lease : held->leases())
    server_.Call(ReportOf(lease, Report::OUTCOME_RELEASED), give_up.get_token()).IgnoreError();
}

}  // namespace blizzard::service
