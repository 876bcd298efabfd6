#ifndef BLIZZARD_SERVICE_ANALYSIS_ADVICE_H_
#define BLIZZARD_SERVICE_ANALYSIS_ADVICE_H_

#include "blizzard/v1/diagnosis.pb.h"

// The advice that students read, in English and in Korean, with the mistake apart from its fix.
namespace blizzard::service {

// Both fill in Mistake.wordings.
void AddWordings(v1::Mistake& mistake);
void AddWordings(v1::Diagnosis& diagnosis);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_ANALYSIS_ADVICE_H_
