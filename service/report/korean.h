#ifndef BLIZZARD_SERVICE_REPORT_KOREAN_H_
#define BLIZZARD_SERVICE_REPORT_KOREAN_H_

#include <string>

namespace blizzard::service {

// Why a student's files or call were refused, in Korean. Empty for any other message.
//
// As in gettext, the English is the key. Some of these messages were stored long ago, as the
// reasons for a review.
std::string RefusalInKorean(const std::string& english);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_REPORT_KOREAN_H_
