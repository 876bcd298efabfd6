#ifndef BLIZZARD_SERVICE_COURSE_LINKS_H_
#define BLIZZARD_SERVICE_COURSE_LINKS_H_

#include <absl/status/statusor.h>

#include <functional>
#include <string>
#include <string_view>

#include "service/course/course_parts.h"
#include "service/files/sent_files.h"
#include "service/grading/grading_service.h"
#include "service/rpc/call.h"
#include "service/store/grading/grading_store.h"

// Students' links: making, revoking and recognising them.
namespace blizzard::service {

struct LinkOptions {
  std::string pages_url;     // As in CreateLinksResponse.
  bool open_to_all = false;  // The server has no tokens, and so makes no links.
};

void AddLinks(Service& grading_service, const CourseParts& parts, const LinkOptions& options);

// Whether the token is meant as a link's, be it valid or not.
bool IsLinkToken(std::string_view token);

// UNAUTHENTICATED if there is no such link.
absl::StatusOr<Caller> HolderOfLink(store::GradingStore& store, std::string_view token);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_COURSE_LINKS_H_
