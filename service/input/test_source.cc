#include "service/input/test_source.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <utility>

#include "engine/text/utf8.h"
#include "proto/files/file_name.h"
#include "proto/support/status_macros.h"
#include "service/files/composed_name.h"
#include "service/input/board_reader.h"
#include "service/input/case_stream.h"
#include "service/input/finder.h"
#include "service/input/source_reader.h"
#include "service/problem/answer_files.h"
#include "service/program/sources.h"

namespace blizzard::service {
namespace {

bool HasEngine(v1::Rules rules) { return ProblemOf(rules).engine().has_value(); }

// It drops what `notes` held.
MessageSink Collecting(std::vector<std::string>& notes) {
  notes.clear();
  return [&notes](std::string_view note) { notes.emplace_back(note); };
}

absl::Status AddFiles(CheckerPlace& place, const Languages& languages) {
  for (const char* script : {"/build", "/run"}) {
    if (place.tree->Has(place.path + script) && !place.tree->IsFolder(place.path + script))
      return absl::InvalidArgumentError("its own build and run scripts cannot be used here");
  }
  v1::Checker& checker = place.checker;
  ASSIGN_OR_RETURN(*checker.mutable_files(), ReadStaffProgram(*place.tree, place.path, languages));
  if (!place.tree->IsFolder(place.path))
    checker.set_main_file(ComposedName(EscapeNonUtf8(BaseName(place.path))));
  return CheckHoldsProgram(checker.files(), languages, ChoiceOf(checker));
}

absl::Status ReadChecker(CheckerPlace& place, const v1::RunSettings& run) {
  const absl::Status added = AddFiles(place, Languages(run));
  RETURN_IF_ERROR(place.tree->machine_fault());
  if (!added.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat(place.origin, ": the checker ", place.path, ": ", added.message()));
  }
  place.digest = DigestOf(place.checker);
  return absl::OkStatus();
}

}  // namespace

TestSource::TestSource(SentFiles files, const Options& options)
    : files_(std::make_shared<CaseFiles>(CaseFiles{.source = std::move(files)})),
      reading_(options.reading) {}

void TestSource::ReadSettingsAs(v1::Rules rules, const Options& options) {
  reading_.set_rules(rules);
  settings_ = ReadSettings(options.settings_file ? &*options.settings_file : nullptr, *files_,
                           rules, options.zone, Collecting(notes_on_settings_));
}

absl::Status TestSource::ReadAs(v1::Rules rules, const Options& options) {
  RETURN_IF_ERROR(FindCaseFiles(*files_, HasEngine(rules) ? Roles::kByContent : Roles::kByNameAlone,
                                Collecting(notes_on_files_)));
  ReadSettingsAs(rules, options);
  return absl::OkStatus();
}

v1::Rules TestSource::RulesFound() const {
  if (settings_->rules != v1::RULES_UNSPECIFIED) return settings_->rules;
  const std::optional<Package>& package = settings_->package;
  const bool is_other = package && !package->names_the_puzzle && !LookLikeBoards(*files_);
  return is_other ? v1::RULES_ANSWERS : v1::RULES_BOJ;
}

absl::StatusOr<TestSource> TestSource::Open(SentFiles files, const Options& options,
                                            const MessageSink& say) {
  TestSource tests(std::move(files), options);
  const bool is_named = options.reading.rules() != v1::RULES_UNSPECIFIED;
  absl::Status found = tests.ReadAs(options.reading.rules(), options);
  std::vector<std::string> notes = tests.notes_on_files_;
  // Where nothing looks like a board, the names may still show tests, and so lead to settings.
  const bool is_by_name =
      !is_named && absl::IsNotFound(found) && tests.ReadAs(v1::RULES_ANSWERS, options).ok();
  if (!is_named && (found.ok() || is_by_name)) {
    RETURN_IF_ERROR(tests.settings_.status());  // They might have named other rules.
    tests.reading_.set_rules(tests.RulesFound());
    if (!HasEngine(tests.rules())) {
      found = tests.ReadAs(tests.rules(), options);
      notes = tests.notes_on_files_;
    }
  }
  std::ranges::for_each(notes, say);
  if (HasEngine(tests.rules()) && (found.ok() ? !HasValidBoard(tests.files()) : is_by_name)) {
    say("no test is a board of the puzzle; to judge another problem by its answer files, add "
        "--rules answers");
  }
  if (absl::IsNotFound(found)) return absl::InvalidArgumentError(found.message());
  RETURN_IF_ERROR(found);
  if (!HasEngine(tests.rules())) tests.sizes_ = SizesOf(tests.files());
  return tests;
}

TestSource TestSource::WithoutTests(const Options& options) {
  TestSource tests(SentFiles::OnDisk({}), options);
  tests.ReadSettingsAs(v1::RULES_ANSWERS, options);
  return tests;
}

absl::StatusOr<Settings> TestSource::SettingsForRuns(const v1::RunSettings& given,
                                                     const MessageSink& say) {
  std::ranges::for_each(notes_on_settings_, say);
  RETURN_IF_ERROR(settings_.status());
  Settings& settings = *settings_;
  if (!HasEngine(settings.rules) && HasEngine(rules()))
    return absl::InvalidArgumentError("the settings are for the rules answers, unlike --rules");
  settings.run = Overridden(settings.run, given);
  RETURN_IF_ERROR(
      FitOutputLimit(sizes_.largest_answer, settings.checker.has_value(), settings.run));
  if (settings.checker) RETURN_IF_ERROR(ReadChecker(*settings.checker, settings.run));
  return settings;
}

ChunkSource TestSource::Cases() const {
  const CaseFiles& files = *files_;
  if (HasEngine(rules())) {
    return ReadCases(files_, [&files, reading = reading_](const CaseFile& file) {
      return ReadBoards(file, files, reading);
    });
  }
  return ReadCases(files_, [&files, reading = reading_, contents = contents_,
                            settings = settings_.value_or(Settings())](const CaseFile& file) {
    v1::Case like;
    like.set_rules(reading.rules());
    like.set_strict(reading.strict());
    *like.mutable_comparison() = ComparisonFor(settings, file.file.path());
    return ReadContents(file, files, std::move(like), *contents);
  });
}

TestKit TestSource::Kit() const {
  return {.open = [files = files_, contents = contents_](const v1::Content& content) {
    return contents->Open(content);
  }};
}

v1::Comparison ComparisonFor(const Settings& settings, const std::string& input_path) {
  const auto own = settings.own_comparisons.find(input_path);
  v1::Comparison how = own != settings.own_comparisons.end() ? own->second : settings.comparison;
  if (settings.checker) how.set_checker_digest(settings.checker->digest);
  return how;
}

}  // namespace blizzard::service
