#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "blizzard/v1/batch_service.pb.h"
#include "engine/text/utf8.h"
#include "proto/files/file_name.h"
#include "proto/files/file_role.h"
#include "proto/files/packing.h"
#include "proto/report.h"
#include "proto/rpc/address.h"
#include "proto/rpc/process_setup.h"
#include "service/batch/request_checks.h"
#include "service/course/site_names.h"
#include "service/files/composed_name.h"
#include "service/files/csv_table.h"
#include "service/files/decoder.h"
#include "service/files/yaml_size.h"
#include "service/input/json_tests.h"
#include "service/input/test_source.h"
#include "service/judge/judge_case.h"
#include "service/program/run_options.h"
#include "service/program/sources.h"
#include "service/rpc/request_parser.h"
#include "tests/fuzz/heap_meter.h"
#include "tests/fuzz/targets.h"

namespace blizzard::fuzz {
namespace {

void FuzzPageToken(std::string_view bytes) {
  const std::string text(bytes);
  if (const auto position = service::ReadPageToken("q", text); position.ok()) {
    Require(position->offset >= 0, "a page starts at a case");
  }
  const std::string token = service::MakePageToken(text, {7, 3});
  Require(service::ReadPageToken(text, token)->offset == 3, "a token reads back");
  Require(!service::ReadPageToken(text + ' ', token).ok(), "a token is for one query");
}

void FuzzPacking(std::string_view bytes) {
  std::string packed;
  std::string buffer;
  Pack(bytes, packed);
  Require(Unpack(packed, buffer) == bytes, "packing loses nothing");
  std::string fresh;
  Require(Unpack(bytes, buffer) == Unpack(bytes, fresh), "old bytes do not show");
}

void FuzzRequest(std::string_view bytes) {
  DivertLibraryLogs([](const char* /*message*/) {});
  v1::SubmitCasesRequest request;
  if (!service::ParseRequest(bytes, request).ok()) return;
  for (const v1::Case& test : request.cases()) {
    v1::CaseResult result = service::JudgeCase(test, 0);
    Require(result.verdict() != v1::VERDICT_JUDGE_ERROR, "any case gets a verdict");
    const std::string sent = result.SerializeAsString();
    Require(sent.size() < 4000 && result.ParseFromString(sent), "any result can be sent");
  }
}

void FuzzEncodings(std::string_view bytes) {
  Decoder decoder;
  std::string text;
  for (size_t i = 0; i < bytes.size(); i += 61) decoder.Decode(bytes.substr(i, 61), text);
  decoder.Decode("", text);
  Require(IsUtf8(text), "decoded text is UTF-8");
  const std::string printable = Printable(bytes);
  Require(IsUtf8(printable) && Printable(printable) == printable, "printable text stays so");
}

void FuzzJsonTests(std::string_view bytes) {
  service::TextFile file("tests.json", std::string(bytes));
  for (const service::JsonTest& test : service::ReadJsonTests(file)) {
    Require(test.input != nullptr && IsUtf8(test.input->ReadAtLeast(99)), "a test has an input");
  }
}

void FuzzCsv(std::string_view bytes) {
  const service::CsvTable table = service::ReadCsv(bytes, ',');
  Require(table.rows.size() == table.lines.size() && std::ranges::is_sorted(table.lines),
          "each row has its line");
  const std::string cell = 'x' + std::string(bytes) + 'x';
  const service::CsvTable quoted =
      service::ReadCsv('"' + absl::StrReplaceAll(cell, {{"\"", "\"\""}}) + '"', ',');
  Require(quoted.bad_line == 0 && quoted.rows.size() == 1 && quoted.rows[0] == std::vector{cell},
          "a quoted cell comes back as it was");
}

void FuzzNames(std::string_view bytes) {
  const std::string_view a = bytes.substr(0, bytes.size() / 3);
  const std::string_view b = bytes.substr(a.size(), a.size());
  const std::string_view c = bytes.substr(2 * a.size());
  Require(a == b ? !NaturallyBefore(a, b) : NaturallyBefore(a, b) != NaturallyBefore(b, a),
          "names have one order");
  Require(!(NaturallyBefore(a, b) && NaturallyBefore(b, c)) || NaturallyBefore(a, c),
          "the order is transitive");
  RoleOfFile(bytes);
  const std::string stem = "x" + absl::StrReplaceAll(std::string(bytes), {{"/", ""}});
  const std::string input = stem + ".in";
  const std::string answer = stem + ".ANS";
  const FileRole as_input = RoleOfFile(input);
  const FileRole as_answer = RoleOfFile(answer);
  Require(as_input.role == TestRole::kInput && as_answer.role == TestRole::kAnswer &&
              as_input.stem == stem && as_answer.stem == stem,
          "X.in pairs with X.ANS, whatever X is");
  KeyOfFolder(AsFolder(std::string(bytes)));
  Require(IsUtf8(CaseName(bytes)) && IsUtf8(service::ComposedName(bytes)), "names are UTF-8");
  for (const std::string& site : CourseSites()) service::ReadSiteName(site, bytes);
  service::WithoutRepeatMark(bytes);
  const auto uploaded = service::ReadSiteName("moodle", "kim_7_assignsubmission_file_" + stem);
  Require(uploaded && uploaded->student == "kim_7" && uploaded->file == stem,
          "no file name can change whose submission it is");
  if (const auto address = blizzard::ParseAddress(std::string(bytes)); address.ok()) {
    Require(address->port >= 0 && address->port <= 65535, "a port has 16 bits");
  }
}

void FuzzSources(std::string_view bytes) {
  const std::string code(bytes);
  const service::Languages languages;
  for (const std::string suffix : {".cpp", ".py", ".java", ".js", ".rs"}) {
    const auto sources = service::ArrangeSources({{"a" + suffix, code}}, languages);
    Require(sources.ok() && sources->files.contains(sources->main), "one file is one program");
    Require(!sources->main.starts_with('/') && sources->main.find("../") == std::string::npos,
            "code cannot choose a path");
    service::ArrangeSources({{"a" + suffix, code}, {"b" + suffix, "x"}}, languages).IgnoreError();
  }
  service::SplitCommand(bytes);
  const std::string single = '\'' + absl::StrReplaceAll(code, {{"'", R"('\'')"}}) + '\'';
  const std::string doubled =
      '"' + absl::StrReplaceAll(code, {{"\\", "\\\\"}, {"\"", "\\\""}}) + '"';
  Require(service::SplitCommand(single + ' ' + doubled, "|;") == std::vector{code, code},
          "a quoted word comes back as it was");
}

// The text up to the first "@" is followed by the rest again and again. Each further "@" becomes a
// new number, so that names differ.
void FuzzSourceMemory(std::string_view bytes) {
  constexpr int64_t kSize = 48 << 10;
  const size_t mark = std::min(bytes.find('@'), bytes.size());
  if (mark + 1 >= bytes.size()) return;
  const std::string repeated(bytes.substr(mark + 1));
  std::string code(bytes.substr(0, mark));
  for (int i = 0; std::ssize(code) < kSize; ++i)
    code += absl::StrReplaceAll(repeated, {{"@", std::to_string(i)}});
  const service::Languages languages;
  for (const std::string suffix : {".cpp", ".py", ".java", ".js"}) {
    Files files;
    for (const char* name : {"test_a", "b"}) files.Add()->set_name(name + suffix);
    files[0].set_content(code);
    files[1].set_content("class B {}");
    const int64_t peak = PeakHeapBytes([&] { service::ProgramIn(files, languages).IgnoreError(); });
    Require(peak <= 10 * std::ssize(code), "reading source takes a small multiple of its size");
  }
}

// Whatever a caller sends as tests gives cases or an error.
void ReadAsTests(const v1::File& file) {
  Files files;
  *files.Add() = file;
  for (const v1::Rules rules : {v1::RULES_UNSPECIFIED, v1::RULES_ANSWERS}) {
    absl::StatusOr<service::SentFiles> sent = service::SentFiles::From(files, {});
    if (!sent.ok()) return;
    service::TestSource::Options options;
    options.reading.set_rules(rules);
    const auto tests =
        service::TestSource::Open(*std::move(sent), options, [](std::string_view) {});
    if (!tests.ok()) {
      Require(absl::IsInvalidArgument(tests.status()), "bad files are the caller's fault");
      continue;
    }
    const Chunk chunk = tests->Cases()().value();
    Require(!chunk.cases.empty() && IsUtf8(chunk.cases[0].name()), "found tests give a named case");
  }
}

void FuzzArchive(std::string_view bytes) { ReadAsTests(MakeFile("tests.zip", std::string(bytes))); }

// Each line is an entry: a digit for its kind, its path, and after a space its data.
void FuzzSnapshot(std::string_view bytes) {
  v1::File piece;
  piece.set_is_snapshot(true);
  for (const absl::string_view line : absl::StrSplit(std::string(bytes), '\n', absl::SkipEmpty())) {
    v1::DiskEntry entry;
    entry.set_kind(static_cast<v1::DiskEntry::Kind>(line[0] & 15));
    std::tie(*entry.mutable_path(), *entry.mutable_data()) = std::pair<std::string, std::string>(
        absl::StrSplit(line.substr(1, 120), absl::MaxSplits(' ', 1)));
    *piece.mutable_content() += static_cast<char>(entry.ByteSizeLong()) + entry.SerializeAsString();
  }
  ReadAsTests(piece);
}

void FuzzYaml(std::string_view bytes) {
  const std::string text(bytes);
  try {
    service::CheckYamlSize(text);
  } catch (const YAML::Exception&) {
    return;
  }
  Require(YAML::LoadAll(text).size() <= text.size(), "what passes the check can be read");
}

}  // namespace

Targets ProgramTargets() {
  return {
      {"csv", FuzzCsv},         {"encodings", FuzzEncodings}, {"json-tests", FuzzJsonTests},
      {"names", FuzzNames},     {"packing", FuzzPacking},     {"page-token", FuzzPageToken},
      {"request", FuzzRequest}, {"sources", FuzzSources},     {"source-memory", FuzzSourceMemory},
      {"yaml", FuzzYaml},       {"archive", FuzzArchive},     {"snapshot", FuzzSnapshot}};
}

}  // namespace blizzard::fuzz
