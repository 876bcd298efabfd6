#ifndef BLIZZARD_CLIENT_REPORT_SUMMARY_H_
#define BLIZZARD_CLIENT_REPORT_SUMMARY_H_

#include <array>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "blizzard/v1/case.pb.h"
#include "client/exit_code.h"
#include "engine/lab/mistakes.h"

namespace blizzard::client {

// How a whole run went.
class Summary {
 public:
  void Add(const v1::CaseResult& result);
  void Add(v1::Verdict verdict, int64_t cases);
  void AddWarned(int64_t cases) { warned_ += cases; }

  // There are, or may be, cases that this summary does not count.
  void MarkCutShort() { cut_short_ = true; }

  // The known mistakes that would have given these results.
  void SetMistakes(std::vector<const lab::Mistake*> mistakes) { mistakes_ = std::move(mistakes); }
  const std::vector<const lab::Mistake*>& mistakes() const { return mistakes_; }

  int64_t count(v1::Verdict verdict) const { return counts_[verdict]; }
  int64_t total() const;
  int64_t passed() const;
  int64_t failed() const { return total() - passed() - unjudged(); }
  int64_t warned() const { return warned_; }

  // Whether every case of the run has been judged.
  bool complete() const { return !cut_short_ && unjudged() == 0; }

  ExitCode exit_code() const;

  // "4 cases: 3 accepted, 1 wrong_answer; 0 with nothing to compare".
  std::string Sentence() const;

 private:
  int64_t unjudged() const;

  std::array<int64_t, v1::Verdict_ARRAYSIZE> counts_ = {};
  int64_t warned_ = 0;
  bool cut_short_ = false;
  std::vector<const lab::Mistake*> mistakes_;
};

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_REPORT_SUMMARY_H_
