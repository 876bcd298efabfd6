// The ways in which other judges call a validator or a checker, and the exit codes that they
// expect.

#include <algorithm>
#include <array>
#include <cerrno>
#include <exception>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "engine/text/utf8.h"
#include "proto/files/file_role.h"
#include "service/local/check/checks.h"
#include "service/report/xml.h"

namespace blizzard::service {
namespace {

using Kind = Finding::Kind;

// In every protocol: the check could not be made. No judge takes it for a verdict.
inline constexpr int kExitJuryFault = 3;

struct CheckCall {
  std::vector<std::string> paths;  // As kProtocols lists them.
  Rules rules = Rules::kBoj;
  Bounds bounds;
  bool several = false;
  bool xml_report = false;
};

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

constexpr std::string_view kHelp =
    R"(Serves other judges as validator and checker for Baekjoon 21611.

Usage:
  blizzard-check kattis-input < INPUT
      42 legal and in the clean format, 43 not
  blizzard-check kattis-output INPUT ANSWER FEEDBACK_FOLDER < OUTPUT
      42 accepted, 43 wrong
  blizzard-check testlib-input < INPUT
      0 legal and in the clean format, 3 not
  blizzard-check testlib INPUT OUTPUT [ANSWER [REPORT [-appes]]]
      0 accepted, 1 wrong score, 2 malformed output

Exit code 3 is the jury's fault: wrong usage, an unreadable file, or for a checker
an invalid input or a wrong answer file.

Options:
  --rules RULES  Whose version of the puzzle: boj (default), codetree
  --size N       Let an input to validate have only this N, or a range such as 3-7
  --spells M     The same for M
  --several      Let an input to validate hold several cases
  --version      Print the version
  -h, --help     Print this help

Examples:
  blizzard-check kattis-input < data/secret/01.in
  for f in tests/*.in; do blizzard-check testlib-input < "$f" || echo "$f"; done
  mkdir -p feedback
  ./solution < 01.in | blizzard-check kattis-output 01.in 01.ans feedback/
  blizzard-check testlib tests/01 output.txt tests/01.a
)";

struct Protocol {
  std::string_view name;
  size_t least_paths;
  size_t most_paths;
  const char* takes;
  int (*run)(const CheckCall&);
};

constexpr std::array<Protocol, 4> kProtocols = {{
    {"kattis-input", 0, 0, "no path: it reads standard input", KattisInput},
    {"kattis-output", 3, 3, "INPUT ANSWER FEEDBACK_FOLDER", KattisOutput},
    {"testlib-input", 0, 0, "no path: it reads standard input", TestlibInput},
    {"testlib", 2, 4, "INPUT OUTPUT [ANSWER [REPORT [-appes]]]", TestlibOutput},
}};

int Misused(const std::string& why) {
  std::cerr << "blizzard-check: " << why << "; see blizzard-check --help\n";
  return kExitJuryFault;
}

// Flags with a value that Polygon passes to describe the test.
bool IsTestlibMetadataFlag(std::string_view flag) {
  return flag == "--testset" || flag == "--group" || flag == "--testOverviewLogFileName" ||
         flag == "--testMarkupFileName" || flag == "--testCase" || flag == "--testCaseFileName";
}

std::string Narrow(const std::string& flag, const std::string& text, Range& range) {
  const std::optional<Range> narrower = Range::Parse(text, range);
  if (!narrower)
    return flag + ": " + Quoted(text) + " is not a number or a range within " + range.Text();
  range = *narrower;
  return "";
}

std::string SetValue(const std::string& flag, const std::string& value, CheckCall& call) {
  if (flag == "--size") return Narrow(flag, value, call.bounds.size);
  if (flag == "--spells") return Narrow(flag, value, call.bounds.spells);
  if (flag != "--rules") return "";
  call.rules = value == "codetree" ? Rules::kCodeTree : Rules::kBoj;
  const bool known = value == "boj" || value == "codetree";
  return known ? "" : "--rules: " + Quoted(value) + " is not one of boj, codetree";
}

// Returns what is wrong, or nothing. By hand, since the protocols have flags such as -appes.
std::string Parse(std::span<const std::string> words, CheckCall& call) {
  std::string why;
  for (size_t i = 0; i < words.size() && why.empty(); ++i) {
    const std::string& word = words[i];
    const std::string flag = word.substr(0, word.find('='));
    if (flag == "--rules" || flag == "--size" || flag == "--spells" ||
        IsTestlibMetadataFlag(flag)) {
      if (flag == word && ++i == words.size()) return flag + " needs a value";
      const std::string value = flag == word ? words[i] : word.substr(flag.size() + 1);
      why = SetValue(flag, value, call);
    } else if (word == "--several") {
      call.several = true;
    } else if (word == "-appes" || word == "-APPES") {
      call.xml_report = true;
    } else if (word == "case_sensitive" || word == "space_change_sensitive") {
      // BAPCtools adds these when it gives an answer file as the output. It checks that file's
      // spacing itself, and a score has no letters.
    } else if (word.starts_with("--")) {
      why = "there is no option " + Quoted(word);
    } else {
      call.paths.push_back(word);
    }
  }
  return why;
}

int Run(const std::vector<std::string>& arguments) {
  if (arguments.empty()) return Misused("name a protocol");
  const auto is_help = [](const std::string& word) { return word == "--help" || word == "-h"; };
  const bool version = arguments[0] == "--version";
  if (version || is_help(arguments[0]) || (arguments.size() == 2 && is_help(arguments[1]))) {
    std::cout << (version ? "blizzard-check " BLIZZARD_VERSION "\n" : kHelp);
    if (std::cout.flush()) return 0;
    std::cerr << "blizzard-check: cannot write to standard output\n";
    return kExitJuryFault;
  }
  const auto* const protocol = std::ranges::find(kProtocols, arguments[0], &Protocol::name);
  if (protocol == kProtocols.end()) return Misused("there is no protocol " + Quoted(arguments[0]));

  CheckCall call;
  if (const std::string why = Parse(std::span(arguments).subspan(1), call); !why.empty()) {
    return Misused(why);
  }
  if (call.paths.size() < protocol->least_paths || call.paths.size() > protocol->most_paths) {
    return Misused(arguments[0] + " takes " + protocol->takes);
  }
  return protocol->run(call);
}

}  // namespace
}  // namespace blizzard::service

int main(int argc, char** argv) {
  try {
    return blizzard::service::Run({argv + std::min(argc, 1), argv + argc});
  } catch (const std::exception& failure) {
    std::cerr << "blizzard-check: " << failure.what() << '\n';
    return blizzard::service::kExitJuryFault;
  }
}
