#ifndef BLIZZARD_SERVICE_WEB_FEEDBACK_PAGE_H_
#define BLIZZARD_SERVICE_WEB_FEEDBACK_PAGE_H_

#include <string>

#include "blizzard/v1/feedback.pb.h"

namespace blizzard::service {

// One HTML file that needs no other, with the failing board's replay inside it.
std::string FeedbackPage(const v1::Feedback& feedback);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_WEB_FEEDBACK_PAGE_H_
