#ifndef BLIZZARD_SERVICE_JUDGE_WORDING_H_
#define BLIZZARD_SERVICE_JUDGE_WORDING_H_

#include <string>
#include <vector>

#include "blizzard/v1/case.pb.h"
#include "proto/print/words.h"

// The words that every report uses for a result. They may hold text from users and their programs,
// which each format must still escape.
namespace blizzard::service {

v1::Phrase PhraseOf(std::string english, std::string korean);

// The file that holds the diagnostic's place. May be empty.
const std::string& FileOf(const v1::Diagnostic& diagnostic, const v1::CaseResult& result);

// "tests/3.in:4: row 3 has 4 cells, but N is 5".
std::string Describe(const v1::Diagnostic& diagnostic, const std::string& file);

// The case's name, or "(index 3)" if it has none.
std::string NameOf(const v1::CaseResult& result);

// Each of the result's warnings, described.
std::vector<std::string> Warnings(const v1::CaseResult& result);

// Why the case did not pass, or nothing if it did or the verdict says it all.
std::string WhyFailed(const v1::CaseResult& result);

// The limit that the run exceeded, or else how it ended and the cause from its standard error.
std::string WhyRunFailed(const v1::RunFigures& run);

// WhyRunFailed, or the first difference from the answer file. Empty if the result has neither.
v1::Phrase FailureDetail(const v1::CaseResult& result);

// What follows "the program" for a run that gave no score. Empty if the verdict is not a run's.
v1::Phrase HowProgramFailed(const v1::CaseResult& result);

// "main.cpp:12", with the cause after it if there is one.
std::string LocationText(const v1::RunFigures::Location& location);

// "wrong_answer: expected 20, got 19", or the verdict alone.
std::string VerdictWithReason(const v1::CaseResult& result);

// The case's input as text, even if it is invalid. Empty if it has none.
std::string InputText(const v1::Case& input);

// Whether the case has been judged, and is one that a program can be run on.
bool HasValidInput(const v1::CaseResult& result);

// A checker's message for the judges is never for a student, not even on a visible test.
v1::CaseResult WithoutJudgeMessage(v1::CaseResult result);

// Whether a program ran. After a compile error, none did.
bool WasRun(const v1::RunFigures& run);

// "0.012 s" and "3.4 MiB".
std::string TimeText(double seconds);
std::string MemoryText(int kib);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_JUDGE_WORDING_H_
