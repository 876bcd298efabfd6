// Finding cases and pairing them with their answers, on real folders: docs/rules.md.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <string>
#include <vector>

#include "client/files/snapshot.h"
#include "service/input/test_source.h"
#include "tests/support/puzzles.h"
#include "tests/support/temp_folder.h"

namespace blizzard::service {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Texts = std::map<std::string, std::string>;

// Two inputs whose answer files say 1 and 2, so that a wrong pairing shows.
Texts TwoPairs(const char* input1, const char* answer1, const char* input2, const char* answer2,
               const std::vector<std::string>& others = {}) {
  const std::string input(test::kSample);
  Texts files = {{input1, input}, {answer1, "1\n"}, {input2, input}, {answer2, "2\n"}};
  for (const std::string& name : others) files[name] = "not a case\n";
  return files;
}

std::string Described(const Chunk& chunk) {
  std::string text;
  for (const v1::Case& test : chunk.cases) text += test.SerializeAsString();
  return text;
}

class Pairing : public testing::Test {
 protected:
  void Write(const Texts& files) {
    for (const auto& [name, text] : files) folder_.Write(name, text);
  }

  // Each case as "NAME=ANSWER", "NAME!ERROR" or "NAME". The paths lie in the test's folder. A
  // server must find the same in a snapshot of them.
  std::vector<std::string> Find(std::vector<std::string> paths = {""},
                                bool require_answers = false) {
    for (std::string& path : paths) path = folder_ / path;
    v1::ReadOptions options;
    options.set_require_answers(require_answers);
    const auto read = [&](SentFiles files, std::vector<std::string>& notes) {
      const auto say = [&notes](std::string_view note) { notes.emplace_back(note); };
      return TestSource::Open(std::move(files), {options}, say).value().Cases()().value();
    };
    SentFiles sent;
    const auto send = [&sent](v1::File piece) {
      Files one;
      *one.Add() = std::move(piece);
      return sent.Add(one, {});
    };
    EXPECT_EQ(client::TakeSnapshot({client::Arguments::Kind::kTests, paths}, false, 500, send),
              absl::OkStatus());
    std::vector<std::string> sent_notes = notes_;
    const Chunk chunk = read(SentFiles::OnDisk(paths), notes_);
    EXPECT_EQ(Described(read(std::move(sent), sent_notes)), Described(chunk));
    EXPECT_EQ(sent_notes, notes_);
    std::vector<std::string> found;
    for (const v1::Case& test : chunk.cases) {
      std::string text = test.name();
      if (text.starts_with(folder_.path())) text.erase(0, folder_.path().size() + 1);
      if (test.has_expected_score()) text += '=' + std::to_string(test.expected_score());
      if (test.has_input_error()) text += '!' + test.input_error().code();
      if (test.has_answer_error()) text += '!' + test.answer_error().code();
      if (test.has_answer_warning()) text += '?' + test.answer_warning().code();
      found.push_back(text);
    }
    return found;
  }

  const std::string input_{test::kSample};
  test::TempFolder folder_;
  std::vector<std::string> notes_;
};

struct Layout {
  std::string name;
  Texts files;
  std::string first;  // The names of the two cases.
  std::string second;
};

void PrintTo(const Layout& layout, std::ostream* out) { *out << layout.name; }

// Layouts in which one file, given alone, finds its other half.
std::vector<Layout> PlainLayouts() {
  return {
      {"oj", TwoPairs("test/s-1.in", "test/s-1.out", "test/s-2.in", "test/s-2.out"), "test/s-1",
       "test/s-2"},
      {"polygon", TwoPairs("tests/01", "tests/01.a", "tests/02", "tests/02.a"), "tests/01",
       "tests/02"},
      {"cms",
       TwoPairs("input/input0.txt", "output/output0.txt", "input/input1.txt", "output/output1.txt"),
       "input/input0", "input/input1"},
      {"hydro", TwoPairs("input1.txt", "output1.txt", "input2.txt", "output2.txt"), "input1",
       "input2"},
      {"hydro_suffixes", TwoPairs("a.in1", "a.out1", "a.in2", "a.out2"), "a.in1", "a.in2"},
      {"upper_case", TwoPairs("A.IN", "A.OUT", "INPUT2.TXT", "OUTPUT2.TXT"), "A", "INPUT2"},
      {"input_txt", TwoPairs("a/input.txt", "a/output.txt", "b/input.txt", "b/output.txt"),
       "a/input", "b/input"},
      {"in_txt", TwoPairs("1.in.txt", "1.out.txt", "2.in.txt", "2.out.txt"), "1", "2"},
      {"in_and_out", TwoPairs("in/1.txt", "out/1.txt", "in/2.txt", "out/2.txt"), "in/1", "in/2"},
      {"korean", TwoPairs("입력1.txt", "출력1.txt", "입력2.txt", "출력2.txt"), "입력1", "입력2"},
      {"glued",
       TwoPairs("testcaseinput1.txt", "testcaseoutput1.txt", "testin2.txt", "testout2.txt"),
       "testcaseinput1", "testin2"},
      {"glued_in_front", TwoPairs("inputa.txt", "answera.txt", "inputfile1", "outputfile1"),
       "inputa", "inputfile1"},
      {"glued_folders",
       TwoPairs("testcaseinput/1.txt", "testcaseoutput/1.txt", "testin/2.txt", "testout/2.txt"),
       "testcaseinput/1", "testin/2"},
      {"coci", TwoPairs("b.in.1", "b.out.1", "b.in.2", "b.out.2"), "b.in.1", "b.in.2"},
      {"padding", TwoPairs("01.in", "1.out", "10.in", "010.out"), "01", "10"}};
}

std::vector<Layout> OtherLayouts() {
  const auto kattis = [](std::vector<std::string> others) {
    others.insert(others.end(), {"problem_statement/1.in", "submissions/accepted/input.txt",
                                 "input_validators/v/test.in", "output_validator/1.ans",
                                 "data/invalid_input/1.in", "data/secret/testdata.yaml"});
    return TwoPairs("data/sample/1.in", "data/sample/1.ans", "data/secret/g/1.in",
                    "data/secret/g/1.ans", others);
  };
  const std::string input(test::kSample);
  return {{"kattis", kattis({"problem.yaml", "extra/1.in"}), "data/sample/1", "data/secret/g/1"},
          {"kattis_without_yaml", kattis({}), "data/sample/1", "data/secret/g/1"},
          {"polygon_package",
           TwoPairs("tests/01", "tests/01.a", "tests/02", "tests/02.a",
                    {"problem.xml", "files/tests/validator-tests/01"}),
           "tests/01", "tests/02"},
          {"hydro_package",
           TwoPairs("data/1.in", "data/1.ans", "testdata/1.in", "testdata/1.out", {"problem.yaml"}),
           "data/1", "testdata/1"},
          {"other_suffixes", TwoPairs("1.inp", "1.sol", "2.i", "2.o"), "1", "2"},
          {"other_words", TwoPairs("1/stdin", "1/stdout", "2.in", "result2.txt"), "1/stdin", "2"},
          {"longer_folders",
           TwoPairs("test_inputs/1.txt", "expected-output/1.txt", "test_inputs/2.in",
                    "expected-output/2.out"),
           "test_inputs/1", "test_inputs/2"},
          {"copies", TwoPairs("input (1).txt", "output (1).txt", "input1.txt", "output1.txt"),
           "input (1)", "input1"},
          {"two_habits", TwoPairs("1.in", "1.out", "in/1.txt", "out/1.txt"), "1", "in/1"},
          {"swea",
           {{"sample_input.txt", "2\n" + input + input}, {"sample_output.txt", "#1 1\n#2 2\n"}},
           "sample_input#1",
           "sample_input#2"}};
}

class AnyLayout : public Pairing, public testing::WithParamInterface<Layout> {};
class PlainLayout : public AnyLayout {};

TEST_P(AnyLayout, GivesEachInputItsOwnAnswer) {
  Write(GetParam().files);
  EXPECT_THAT(Find(), ElementsAre(GetParam().first + "=1", GetParam().second + "=2"));
  EXPECT_THAT(notes_, IsEmpty());
}

TEST_P(PlainLayout, OneFileFindsItsOtherHalf) {
  Write(GetParam().files);
  std::map<char, int> times_found;
  for (const auto& [name, text] : GetParam().files) {
    const std::vector<std::string> found = Find({name});
    ASSERT_THAT(found, ElementsAre(testing::MatchesRegex(".*=[12]"))) << name;
    if (text != input_) {
      EXPECT_EQ(found[0].back(), text[0]) << name;
    }
    ++times_found[found[0].back()];
  }
  EXPECT_THAT(times_found, ElementsAre(testing::Pair('1', 2), testing::Pair('2', 2)));
}

INSTANTIATE_TEST_SUITE_P(Plain, AnyLayout, testing::ValuesIn(PlainLayouts()),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Other, AnyLayout, testing::ValuesIn(OtherLayouts()),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Plain, PlainLayout, testing::ValuesIn(PlainLayouts()),
                         testing::PrintToStringParamName());

TEST_F(Pairing, AFolderOfInputsFindsTheFolderOfAnswers) {
  Write(TwoPairs("in/1.txt", "out/1.txt", "in/2.txt", "out/2.txt"));
  EXPECT_THAT(Find({"in"}), ElementsAre("1=1", "2=2"));
  EXPECT_THAT(Find({"in", "out"}), ElementsAre("in/1=1", "in/2=2"));
}

TEST_F(Pairing, AnAnswerThatFitsTwoInputsEquallyGoesToNeither) {
  Write({{"input1.txt", input_},
         {"output1.txt", "1"},
         {"input (1).txt", input_},
         {"input-2.txt", input_},
         {"input_2.txt", input_},
         {"output2.txt", "2"}});
  EXPECT_THAT(Find(),
              testing::UnorderedElementsAre("input1=1", "input (1)?no_answer", "input-2?no_answer",
                                            "input_2?no_answer", "output2.txt!no_input"));
}

TEST_F(Pairing, HalfOfAPairIsReported) {
  Write({{"1.in", input_}, {"1.ans", "1"}, {"2.in", input_}, {"3.ans", "3"}});
  EXPECT_THAT(Find(), ElementsAre("1=1", "2?no_answer", "3.ans!no_input"));
  EXPECT_THAT(Find({""}, /*require_answers=*/true),
              ElementsAre("1=1", "2!no_answer", "3.ans!no_input"));
  EXPECT_THAT(Find({"2.in"}), ElementsAre("2"));
}

TEST_F(Pairing, AScoreThatAnInputMayBeMissingIsReported) {
  Write({{"q1.txt", input_},
         {"a01.txt", "1"},
         {"2.in", input_},
         {"2.ans", "2"},
         {"weight2.txt", "5"},
         {"timelimit.txt", "3"}});
  EXPECT_THAT(Find(), ElementsAre("2=2", "a01.txt!no_input", "q1?no_answer"));
  EXPECT_THAT(notes_, ElementsAre(HasSubstr("timelimit.txt"), HasSubstr("weight2.txt")));
}

TEST_F(Pairing, ANumberThatNoInputIsMissingIsOnlyNoted) {
  Write({{"a/1.in", input_},
         {"b/1.in", input_ + "1"},
         {"b/points1.txt", "5"},
         {"c/x.in", input_},
         {"seed.txt", "7"}});
  EXPECT_THAT(Find(), ElementsAre("a/1", "b/1=1", "c/x"));
  EXPECT_THAT(notes_, ElementsAre(HasSubstr("points1.txt"), HasSubstr("seed.txt")));
  Write({{"c/key.txt", "1"}, {"keys/k1.txt", "1"}});
  EXPECT_THAT(Find(),
              ElementsAre("a/1?no_answer", "b/1=1", "c/x?no_answer", "keys/k1.txt!no_input"));
}

TEST_F(Pairing, AWordThatOnlyEndsLikeARoleHasNone) {
  Write({{"chain1.txt", input_}, {"layout1.txt", input_}, {"chaout1.txt", "1"}});
  EXPECT_THAT(Find(), ElementsAre("chain1", "chaout1.txt!no_input", "layout1"));
}

TEST_F(Pairing, AnAnswerAfterItsCaseCountsLikeAFile) {
  Write({{"agree.in", input_ + "1"},
         {"agree.ans", "1"},
         {"differ.in", input_ + "Output: 1"},
         {"differ.ans", "2"},
         {"pasted.txt", input_ + "3\n" + input_}});
  EXPECT_THAT(Find(), ElementsAre("agree=1", "differ!answers_disagree", "pasted#1=3",
                                  "pasted#2?no_answer"));
  EXPECT_THAT(Find({"pasted.txt"}, /*require_answers=*/true),
              ElementsAre("pasted#1=3", "pasted#2!no_answer"));
}

TEST_F(Pairing, SeveralAnswerFilesMustAgree) {
  Write({{"agree.in", input_},
         {"agree.ans", "1"},
         {"agree.out", "1\r\n"},
         {"differ.in", input_},
         {"differ.ans", "1"},
         {"differ.out", "2"},
         {"empty.in", input_},
         {"empty.ans", ""},
         {"two.in", input_},
         {"two.ans", "1\n2"}});
  EXPECT_THAT(Find(), ElementsAre("agree=1", "differ!answers_disagree", "empty!no_answer",
                                  "two!extra_answers"));
}

TEST_F(Pairing, CasesComeInNaturalOrder) {
  Write({{"10.in", input_}, {"2.in", input_}, {"a/1.in", input_}, {"1.in", input_}});
  EXPECT_THAT(Find(), ElementsAre("1", "2", "10", "a/1"));
}

TEST_F(Pairing, ASkippedFileThatMayBeATestDrawsANote) {
  Write({{"1.in", input_},
         {"1.key", "21\n"},
         {"2.in (1)", input_},
         {"1.log", "took\n3\n"},
         {"notes.txt", "Due on 3 May.\n"},
         {"old.zip", ""},
         {"README.md", input_},
         {"1.in~", input_}});
  EXPECT_THAT(Find(), ElementsAre("1?no_answer"));
  EXPECT_THAT(notes_, ElementsAre(HasSubstr("1.key: it may be an answer"),
                                  HasSubstr("2.in (1): it holds a case"),
                                  HasSubstr("notes.txt: it does not look like a case"),
                                  HasSubstr("old.zip: an archive")));
}

TEST_F(Pairing, APathWithNoCaseIsTheCallersMistake) {
  Write({{"3.ans", "3"}});
  for (const char* path : {"", "3.ans", "none"}) {
    EXPECT_EQ(TestSource::Open(SentFiles::OnDisk({folder_ / path}), {}, [](std::string_view) {})
                  .status()
                  .code(),
              absl::StatusCode::kInvalidArgument)
        << path;
  }
}

}  // namespace
}  // namespace blizzard::service
