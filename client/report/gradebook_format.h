#ifndef BLIZZARD_CLIENT_REPORT_GRADEBOOK_FORMAT_H_
#define BLIZZARD_CLIENT_REPORT_GRADEBOOK_FORMAT_H_

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "client/report/summary.h"
#include "service/judge/judge_case.h"

namespace blizzard::client {

// One student's row.
struct Mark {
  Mark(std::string student_name, std::string language_name, std::string batch_id,
       service::Results results);

  // Null if every case passed.
  const v1::CaseResult* first_failure() const;

  std::string student;
  std::string language;  // Either may be empty.
  std::string batch;
  service::Results cases;
  Summary summary;
  bool was_run = false;
  double cpu_seconds = 0;  // The most that any case took, as is the next.
  int peak_memory_kib = 0;
};

struct ClassSummary {
  int students = 0;  // Those graded.
  int full_marks = 0;
  int tests = 0;
  int tests_left_out = 0;
  bool complete = true;
  std::vector<std::pair<const lab::Mistake*, int>> mistakes;  // With students, the most first.

  // One more student's answers are consistent with it.
  void Count(const lab::Mistake* mistake);

  // "12 students on 30 tests: 7 with full marks".
  std::string Sentence() const;
};

// As Format is, but for a class.
class GradebookFormat {
 public:
  virtual ~GradebookFormat() = default;
  virtual void Add(const Mark& mark, std::string& out) = 0;
  virtual void Finish(const ClassSummary& summary, std::string& out) = 0;
};

// `name` is table, json, jsonl, csv or junit.
std::unique_ptr<GradebookFormat> MakeGradebookFormat(const std::string& name, bool colour);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_REPORT_GRADEBOOK_FORMAT_H_
