#ifndef BLIZZARD_SERVICE_ANALYSIS_FINDING_WORDS_H_
#define BLIZZARD_SERVICE_ANALYSIS_FINDING_WORDS_H_

#include "blizzard/v1/diagnosis.pb.h"
#include "engine/lab/failure_pattern.h"

// The words of a diagnosis, in English and in Korean. The terminal, feedback and the pages all show
// these, and have none of their own.
namespace blizzard::service {

// advice.cc. Fills in Mistake.wordings, which has the mistake apart from its fix.
void AddWordings(v1::Mistake& mistake);

// Those of its mistakes, its preface, and each failure's explanation.
void AddWordings(v1::Diagnosis& diagnosis);

// pattern_words.cc.
v1::Failure::Pattern PatternMessage(const lab::FailurePattern& pattern);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_ANALYSIS_FINDING_WORDS_H_
