#ifndef BLIZZARD_SERVICE_REPORT_FEEDBACK_TEXT_H_
#define BLIZZARD_SERVICE_REPORT_FEEDBACK_TEXT_H_

#include <string>

#include "blizzard/v1/feedback.pb.h"

// The words that students read. They may hold text from their programs, which a page must escape.
namespace blizzard::service {

// "72 of 100 points", and what lateness has cost. Or why there are none yet.
std::string Headline(const v1::Feedback& feedback);

// "The right answer is 39. Your program printed 36.", or how it ended instead.
std::string WhatHappened(const v1::CaseResult& result);

// How sure the diagnosis is, to stand above its mistakes.
std::string DiagnosisPreface(const v1::Diagnosis& diagnosis);

// All but the visible tests, as plain text.
std::string FeedbackText(const v1::Feedback& feedback);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_REPORT_FEEDBACK_TEXT_H_
