#include "service/local/check/protocols.h"

#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <optional>
#include <system_error>

#include "engine/text/utf8.h"
#include "proto/files/file_role.h"
#include "service/local/check/checks.h"
#include "service/report/xml.h"

namespace blizzard::service {
namespace {

using Kind = Finding::Kind;

constexpr int kKattisGood = 42;
constexpr int kKattisBad = 43;

struct TestlibOutcome {
  int exit_code;
  const char* prefix;  // Of the line on standard error.
  const char* in_xml;
};

// In the order of Finding::Kind.
constexpr std::array<TestlibOutcome, 4> kTestlibOutcomes = {{
    {0, "ok ", "accepted"},
    {1, "wrong answer ", "wrong-answer"},
    {2, "wrong output format ", "presentation-error"},
    {kExitJuryFault, "FAIL ", "fail"},
}};

TextFile Open(const std::string& path) { return {path, TextFile::Accept::kAnyStream}; }
TextFile StandardInput() { return Open(std::string(kStandardInput)); }

void Say(const std::string& line) { std::cerr << Printable(line) << '\n'; }

bool Save(const std::string& path, const std::string& line) {
  std::ofstream file(path);
  file << line << '\n';
  file.close();
  if (file) return true;
  const std::string cause = std::generic_category().message(errno);
  Say("FAIL cannot write " + path + ": " + cause);
  return false;
}

int KattisCode(Kind kind) {
  if (kind == Kind::kJuryFault) return kExitJuryFault;
  return kind == Kind::kGood ? kKattisGood : kKattisBad;
}

}  // namespace

int KattisInput(const CheckCall& call) {
  TextFile input = StandardInput();
  const Finding finding = CheckInput(input, call.rules, call.several, call.bounds);
  if (finding.kind != Kind::kGood) Say(finding.message);
  return KattisCode(finding.kind);
}

int KattisOutput(const CheckCall& call) {
  TextFile input = Open(call.paths[0]);
  TextFile answer = Open(call.paths[1]);
  TextFile output = StandardInput();
  const Finding finding = CheckOutput(input, &answer, output, call.rules);
  if (finding.kind == Kind::kJuryFault) Say(finding.message);

  const std::filesystem::path folder = call.paths[2];
  bool saved = Save(folder / "judgemessage.txt", Printable(finding.message));
  // The team gets a fixed message: quoting the output would leak the tests to a program that echoes
  // its input.
  if (saved && KattisCode(finding.kind) == kKattisBad) {
    saved = Save(folder / "teammessage.txt",
                 finding.kind == Kind::kWrong
                     ? "The score is wrong."
                     : "The output must be one plain integer for each case, and nothing else.");
  }
  return saved ? KattisCode(finding.kind) : kExitJuryFault;
}

int TestlibInput(const CheckCall& call) {
  TextFile input = StandardInput();
  const Finding finding = CheckInput(input, call.rules, call.several, call.bounds);
  if (finding.kind == Kind::kGood) return 0;
  Say("FAIL " + finding.message);
  return kExitJuryFault;
}

int TestlibOutput(const CheckCall& call) {
  // As in testlib, a solution that made no output file has printed nothing.
  std::error_code error;
  const bool no_output =
      call.paths[1] != kStandardInput && !std::filesystem::exists(call.paths[1], error) && !error;
  TextFile input = Open(call.paths[0]);
  TextFile output = no_output ? TextFile(call.paths[1], std::string()) : Open(call.paths[1]);
  // oj names no answer file if it has none.
  std::optional<TextFile> answer;
  if (call.paths.size() > 2) answer.emplace(call.paths[2], TextFile::Accept::kAnyStream);
  Finding finding = CheckOutput(input, answer ? &*answer : nullptr, output, call.rules);
  if (no_output && finding.kind == Kind::kMalformed) {
    finding.message = "there is no output file " + output.name();
  }

  const TestlibOutcome& outcome = kTestlibOutcomes[static_cast<size_t>(finding.kind)];
  if (call.paths.size() > 3) {
    const std::string xml = R"(<?xml version="1.0" encoding="UTF-8"?><result outcome=")" +
                            std::string(outcome.in_xml) + "\">" + EscapeXml(finding.message) +
                            "</result>";
    if (!Save(call.paths[3], call.xml_report ? xml : Printable(finding.message)))
      return kExitJuryFault;
  }
  Say(outcome.prefix + finding.message);
  return outcome.exit_code;
}

}  // namespace blizzard::service
