#ifndef BLIZZARD_SERVICE_REPORT_DIAGNOSIS_TEXT_H_
#define BLIZZARD_SERVICE_REPORT_DIAGNOSIS_TEXT_H_

#include <string>

#include "blizzard/v1/diagnosis.pb.h"
#include "service/report/format.h"

// A diagnosis that has its wordings, as lines of plain text. Each is empty if there is nothing to
// say.
namespace blizzard::service {

// The preface, and then each mistake with its advice.
std::string MistakesText(const v1::Diagnosis& diagnosis, Locale locale = Locale::kEnglish);

// The explanation, and the line of source code that it is about.
std::string ExplanationText(const v1::Failure& failure, Locale locale = Locale::kEnglish);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_REPORT_DIAGNOSIS_TEXT_H_
