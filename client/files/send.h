#ifndef BLIZZARD_CLIENT_FILES_SEND_H_
#define BLIZZARD_CLIENT_FILES_SEND_H_

#include <absl/status/statusor.h>

#include <string>

#include "client/files/snapshot.h"
#include "client/terminal/console.h"
#include "proto/hand_in.h"
#include "proto/rpc/connection.h"

// The user's files as a request takes them: in it if they are small, and otherwise uploaded first.
// An upload goes on from whatever part of it the server has.
namespace blizzard::client {

// `batch_id` is as in UploadFileRequest.
absl::StatusOr<Files> SendFiles(const Connection& connection, const Arguments& arguments,
                                Console& console, const std::string& batch_id = "");

// One file, which may be a pipe.
absl::StatusOr<v1::File> SendFile(const Connection& connection, const std::string& path);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_FILES_SEND_H_
