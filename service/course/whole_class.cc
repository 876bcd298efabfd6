#include "service/course/whole_class.h"

#include <algorithm>
#include <string>
#include <utility>

#include "proto/files/file_name.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"
#include "service/grading/grading_service.h"

namespace blizzard::service {

absl::StatusOr<v1::GetGradebookResponse> ReadGradebook(const GradingParts& parts, Call& call,
                                                       v1::GetGradebookRequest request) {
  ASSIGN_OR_RETURN(auto book, GetGradebook(parts, call, request));
  while (!book.next_page_token().empty()) {
    request.set_page_token(book.next_page_token());
    ASSIGN_OR_RETURN(const auto page, GetGradebook(parts, call, request));
    book.mutable_rows()->MergeFrom(page.rows());
    book.set_next_page_token(page.next_page_token());
  }
  std::sort(
      book.mutable_rows()->pointer_begin(), book.mutable_rows()->pointer_end(),
      [](const auto* a, const auto* b) { return NaturallyBefore(a->student(), b->student()); });
  return book;
}

void AddName(const std::string& student, const marks::Standing& standing, ClassNames& names) {
  if (standing.row) names.rows.push_back(WhoIs(student, standing));
  if (standing.row && standing.row->counted.mark.overridden) names.overridden.insert(student);
  if (standing.decisions.withdraw()) names.withdrawn.push_back(WhoIs(student, standing));
}

absl::StatusOr<ClassNames> ReadClassNames(const GradingParts& parts,
                                          const store::AssignmentName& name) {
  ASSIGN_OR_RETURN(const store::GradebookHead head, parts.store.FindGradebook(name, std::nullopt));
  ClassNames names = {name.id};
  RETURN_IF_ERROR(parts.store.ScanGradebook(
      {head.key}, [&names](const std::string& student, const marks::Standing& standing) {
        AddName(student, standing, names);
        return true;
      }));
  return names;
}

absl::StatusOr<Roster> ReadRoster(const v1::File& file, const v1::RosterColumns& columns,
                                  const FileAccess& access) {
  ASSIGN_OR_RETURN(std::string bytes, ContentOf(file, access, kMaxRosterBytes));
  return Roster::Read(file.name(), std::move(bytes), columns);
}

}  // namespace blizzard::service
