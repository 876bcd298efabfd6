#include "client/terminal/console.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <iostream>

#include "proto/files/output_file.h"
#include "proto/print/text.h"

namespace blizzard::client {
namespace {

constexpr std::chrono::milliseconds kRedraw(100);

std::string_view Variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool IsTerminal(int descriptor) { return isatty(descriptor) != 0 && Variable("TERM") != "dumb"; }

absl::Status CannotWrite() { return WriteError("the results", errno); }

}  // namespace

Console::Console()
    : colour_(IsTerminal(STDOUT_FILENO) && Variable("NO_COLOR").empty()),
      has_bar_(IsTerminal(STDERR_FILENO)) {}

Console::~Console() { EraseProgress(); }

bool Console::WritesTo(const std::string& path) const {
  struct stat ours = {};
  struct stat named = {};
  return fstat(STDOUT_FILENO, &ours) == 0 && stat(path.c_str(), &named) == 0 &&
         ours.st_dev == named.st_dev && ours.st_ino == named.st_ino;
}

absl::Status Console::Print(std::string_view text) {
  if (text.empty()) return absl::OkStatus();
  EraseProgress();
  const bool written = std::fwrite(text.data(), 1, text.size(), stdout) == text.size();
  return written ? absl::OkStatus() : CannotWrite();
}

absl::Status Console::Flush() {
  const bool written = std::fflush(stdout) == 0 && std::ferror(stdout) == 0;
  return written ? absl::OkStatus() : CannotWrite();
}

void Console::Say(std::string_view message) { SayPlainly("blizzard: " + std::string(message)); }

void Console::SayPlainly(std::string_view line) {
  EraseProgress();
  std::fflush(stdout);  // A failure stays on the stream for Flush to report.
  absl::FPrintF(stderr, "%s\n", Printable(line));
}

bool Console::Confirm(std::string_view question) {
  if (isatty(STDIN_FILENO) == 0 || isatty(STDERR_FILENO) == 0) return false;
  Say(std::string(question) + " [y/N]");
  std::string answer;
  std::getline(std::cin, answer);
  answer = absl::AsciiStrToLower(absl::StripAsciiWhitespace(answer));
  return answer == "y" || answer == "yes";
}

void Console::ShowProgress(double done, int64_t count, std::string_view verb) {
  const auto now = std::chrono::steady_clock::now();
  if (!has_bar_ || (bar_shown_ && now - bar_drawn_ < kRedraw)) return;
  constexpr int kWidth = 24;
  const int percent = std::clamp(static_cast<int>(done * 100), 0, 100);
  std::string bar(percent * kWidth / 100, '#');
  bar.resize(kWidth, '-');
  absl::FPrintF(stderr, "\r[%s] %3d%%  %d %s\x1b[K", bar, percent, count, std::string(verb));
  bar_shown_ = true;
  bar_drawn_ = now;
}

void Console::EraseProgress() {
  if (bar_shown_) std::fputs("\r\x1b[K", stderr);
  bar_shown_ = false;
}

}  // namespace blizzard::client
