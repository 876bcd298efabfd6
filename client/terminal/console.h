#ifndef BLIZZARD_CLIENT_TERMINAL_CONSOLE_H_
#define BLIZZARD_CLIENT_TERMINAL_CONSOLE_H_

#include <absl/status/status.h>

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace blizzard::client {

// Standard output for results, and standard error for messages and the progress
// bar, kept from writing over each other. For one thread.
class Console {
 public:
  Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console();

  // Whether results go to a terminal, and the user has not set NO_COLOR.
  bool colour() const { return colour_; }

  // Whether `path` is another name for standard output, as /dev/stdout is.
  bool WritesTo(const std::string& path) const;

  // Writes results. Either fails if they cannot be written, as on a full disk.
  absl::Status Print(std::string_view text);
  absl::Status Flush();

  // Writes one line for the user, with nothing in it that could steer a terminal.
  // Say starts it with the program's name.
  void Say(std::string_view message);
  void SayEach(const auto& messages) {
    for (const std::string& message : messages) Say(message);
  }
  void SayPlainly(std::string_view line);

  // Asks for a yes. False, without asking, unless standard input and error are a terminal.
  bool Confirm(std::string_view question);

  // Shows "[####------]  40%  1200 judged" if standard error is a terminal.
  void ShowProgress(double done, int64_t count, std::string_view verb);

 private:
  void EraseProgress();

  const bool colour_;
  const bool has_bar_;
  bool bar_shown_ = false;
  std::chrono::steady_clock::time_point bar_drawn_;
};

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_TERMINAL_CONSOLE_H_
