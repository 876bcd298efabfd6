#ifndef BLIZZARD_SERVICE_REPORT_FEEDBACK_TEXT_H_
#define BLIZZARD_SERVICE_REPORT_FEEDBACK_TEXT_H_

#include <string>

#include "blizzard/v1/feedback.pb.h"

namespace blizzard::service {

// What a student reads where there is no page: all but the visible tests, in English.
std::string FeedbackText(const v1::Feedback& feedback);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_REPORT_FEEDBACK_TEXT_H_
