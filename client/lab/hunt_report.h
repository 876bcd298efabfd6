#ifndef BLIZZARD_CLIENT_LAB_HUNT_REPORT_H_
#define BLIZZARD_CLIENT_LAB_HUNT_REPORT_H_

#include <optional>
#include <string>

#include "client/lab/hunter.h"

namespace blizzard::client {

struct HuntReport {
  Hunt hunt;
  HuntOptions options;
  bool interrupted = false;
  bool builds = true;
  std::optional<std::string> case_file;  // Where the case and the page were saved.
  std::optional<std::string> page_file;

  std::string Text(bool colour) const;
  std::string JsonText() const;
};

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_LAB_HUNT_REPORT_H_
