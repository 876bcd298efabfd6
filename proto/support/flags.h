#ifndef BLIZZARD_PROTO_SUPPORT_FLAGS_H_
#define BLIZZARD_PROTO_SUPPORT_FLAGS_H_

#include <absl/status/status.h>
#include <absl/status/statusor.h>
#include <absl/time/time.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

// CLI11 takes long to compile, so only flags.cc includes it.
namespace CLI {
class App;
}  // namespace CLI

namespace blizzard {

// The exit codes of blizzard-server and blizzard-worker.
inline constexpr int kDaemonFailed = 1;
inline constexpr int kDaemonMisused = 2;

// The flags of a program, or of one of its commands. Each variable holds its default, and must
// outlive parsing. A `variable` names an environment variable that stands in for the flag.
class Flags {
 public:
  // As --help shows it: {"--server", "HOST:PORT", "What it does"}. A name without
  // dashes is an argument.
  struct Help {
    std::string name;
    std::string value;
    std::string text;
  };

  // --help opens with `introduction` and ends with `footer`.
  Flags(const std::string& program, const std::string& introduction, const std::string& footer);

  // --help lists the command under the title `group`, and the groups in the order of first use.
  Flags AddCommand(const std::string& group, const std::string& name, const std::string& summary,
                   const std::string& footer);

  // These two apply to how --help shows the flags that are declared next.
  void Heading(const std::string& title);
  void ShowDefaults();

  void Switch(const std::string& name, const std::string& text, bool& on,
              const std::string& variable = "");
  void Text(const Help& help, std::string& value);
  // An empty value counts as none.
  void Text(const Help& help, std::optional<std::string>& value, const std::string& variable = "");
  // Refuses an empty value. An unset shell variable after --tokens must not open a server to all.
  void NonEmptyText(const Help& help, std::optional<std::string>& value);
  void Texts(const Help& help, std::vector<std::string>& values);  // The flag may be repeated.
  // Values with commas or spaces between, out of `choices` if there are any.
  void List(const Help& help, std::vector<std::string>& values,
            const std::vector<std::string>& choices = {});
  void Required(const Help& help, std::string& value);
  void Required(const Help& help, std::vector<std::string>& values);
  void Choice(const Help& help, const std::vector<std::string>& choices, std::string& value);
  void Choices(const Help& help, const std::vector<std::string>& choices,
               std::vector<std::string>& values);
  template <typename T>  // int, int64_t or std::optional<int>.
  void Integer(const Help& help, int least, int most, T& value);
  void Number(const Help& help, int most, std::optional<double>& value);  // From 0.
  void Seconds(const Help& help, double& value);
  void Seconds(const Help& help, std::optional<double>& value);
  void Seconds(const Help& help, int least, int most, double& value);
  void TimeLimit(const Help& help, std::optional<double>& seconds);
  void Age(const Help& help, const std::function<void(absl::Duration)>& set);  // Such as 30d.
  void Size(const Help& help, std::optional<int64_t>& bytes);                  // Such as 64MiB.

  // These restrict flags that are already declared.
  void Check(const std::string& name, const std::function<absl::Status(const std::string&)>& check);
  void AtMostOne(const std::vector<std::string>& names);
  void BothOrNeither(const std::string& first, const std::string& second);

  // Sets the variables. False if it has answered --help or --version on standard output instead.
  // INVALID_ARGUMENT for wrong usage.
  absl::StatusOr<bool> Parse(int argc, char** argv);

  // Parses for the server or the worker, which take what the arguments leave out from the
  // environment: BLIZZARD_TLS_CA for --tls-ca, and so on. An empty variable counts as not set, but
  // is refused for the flags in `never_empty`. Prints any error, and returns an exit code if there
  // is nothing more to do.
  std::optional<int> ParseForDaemon(int argc, char** argv,
                                    const std::vector<std::string>& never_empty);

  // After parsing, even if it failed: whether the arguments named this command, and the first
  // value that they gave to a flag.
  bool WasChosen() const;
  std::optional<std::string> Given(const std::string& name) const;

  std::string HelpText() const;

 private:
  explicit Flags(std::shared_ptr<CLI::App> app) : app_(std::move(app)) {}

  std::shared_ptr<CLI::App> app_;
};

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_SUPPORT_FLAGS_H_
