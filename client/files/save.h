#ifndef BLIZZARD_CLIENT_FILES_SAVE_H_
#define BLIZZARD_CLIENT_FILES_SAVE_H_

#include <absl/status/status.h>

#include <string>

#include "proto/hand_in.h"

namespace blizzard::client {

// Saves a report's files below `folder`.
absl::Status SaveFiles(const std::string& folder, const Files& files);

// Refuses all but web pages.
absl::Status SavePages(const std::string& folder, const Files& files);

// ALREADY_EXISTS if that would change a file.
absl::Status CheckReplacesNothing(const std::string& folder, const Files& files);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_FILES_SAVE_H_
