#ifndef BLIZZARD_SERVICE_INPUT_CONTENT_ROLE_H_
#define BLIZZARD_SERVICE_INPUT_CONTENT_ROLE_H_

#include "service/input/search.h"

// Settles whether a file is an input or an answer, where its name leaves doubt.
namespace blizzard::service {

// Reads the file's start, to confirm, change or remove its role.
void ResolveRole(Candidate& found);

// With no content to go by, a word such as "input" in its name or its folder's makes it one.
void ResolveByName(Candidate& found);

// After either of those: whether the file will be judged, whatever pairs with it.
bool IsCase(const Candidate& found);

bool IsBinary(const FileRef& file);
bool HasInlineAnswer(const FileRef& input);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_INPUT_CONTENT_ROLE_H_
