#ifndef BLIZZARD_CLIENT_RUN_SUPERVISOR_IMAGE_H_
#define BLIZZARD_CLIENT_RUN_SUPERVISOR_IMAGE_H_

#include <string_view>

namespace blizzard::client {

// The supervisor's program file. It is part of this one, so that one file is a whole client.
std::string_view SupervisorImage();

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_RUN_SUPERVISOR_IMAGE_H_
