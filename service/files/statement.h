#ifndef BLIZZARD_SERVICE_FILES_STATEMENT_H_
#define BLIZZARD_SERVICE_FILES_STATEMENT_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "proto/hand_in.h"

// An assignment's statement: a PDF, or Markdown with its pictures.
namespace blizzard::service {

// The paths, as it writes them, of the pictures that a statement shows and that are not on the web.
std::vector<std::string> PicturesIn(const v1::File& statement);

// For files as in PutAssignmentRequest.statement: the PDF itself, or one file of HTML with the
// pictures in it. Any HTML in the Markdown becomes text, so it can carry no script. A picture from
// the web becomes a link. INVALID_ARGUMENT names the file.
absl::StatusOr<v1::File> RenderStatement(const Files& files);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_FILES_STATEMENT_H_
