#ifndef BLIZZARD_CLIENT_REPORT_JUNIT_H_
#define BLIZZARD_CLIENT_REPORT_JUNIT_H_

#include <string>

#include "blizzard/v1/case.pb.h"

namespace blizzard::client {

// Opens the document. `attributes` are those of its only suite, if it is known to have one.
std::string JunitStart(const std::string& attributes);
inline constexpr const char* kJunitEnd = "</testsuites>\n";

// A suite states its counts before its cases, so it holds them until it is written.
class JunitSuite {
 public:
  void Add(const std::string& group, const v1::CaseResult& result);

  // Tools that read only the report must not take part of a run for a pass.
  void AddIncomplete(const std::string& detail);

  int tests() const { return tests_; }
  std::string Attributes() const;
  std::string Text(const std::string& name) const;

 private:
  std::string Fault(const v1::CaseResult& result);
  void AddCase(const std::string& group, const std::string& name, double seconds,
               const std::string& inside);

  std::string cases_;
  int tests_ = 0;
  int failures_ = 0;
  int errors_ = 0;
  int skipped_ = 0;
  double seconds_ = 0;
};

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_REPORT_JUNIT_H_
