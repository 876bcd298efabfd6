#ifndef BLIZZARD_SERVICE_SERVER_DAEMON_FLAGS_H_
#define BLIZZARD_SERVICE_SERVER_DAEMON_FLAGS_H_

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <initializer_list>
#include <iostream>
#include <optional>
#include <string>

// What the command lines of blizzard-server and blizzard-worker have in common.
namespace blizzard::service {

inline constexpr int kExitFailure = 1;
inline constexpr int kExitUsage = 2;

// Unlike CLI::Range, it refuses NaN.
template <typename T>
CLI::Validator Between(T least, T most) {
  return {[=](const std::string& text) {
            T value = {};
            const bool valid =
                CLI::detail::lexical_cast(text, value) && value >= least && value <= most;
            return valid ? "" : absl::StrCat("the value must be from ", least, " to ", most);
          },
          ""};
}

// Unlike a plain std::optional, it does not take an empty value for none. An unset shell
// variable after --tokens would otherwise open the server to all.
inline CLI::Option* AddOptional(CLI::App& app, const std::string& name,
                                std::optional<std::string>& value, const std::string& help) {
  const auto set = [name, &value](const std::string& text) {
    if (text.empty()) throw CLI::ValidationError(name, "the value is empty");
    value = text;
  };
  return app.add_option_function<std::string>(name, set, help)->type_name("FILE");
}

// Reads the arguments, and for what they leave out the environment: BLIZZARD_TLS_CA for --tls-ca,
// and so on. An empty variable counts as not set, but is refused for the flags in `never_empty`.
// Returns an exit code if there is nothing more to do.
inline std::optional<int> ParseDaemonFlags(CLI::App& app, int argc, char** argv,
                                           std::initializer_list<const char*> never_empty) {
  for (CLI::Option* const option : app.get_options()) {
    if (option == app.get_help_ptr() || option == app.get_version_ptr()) continue;
    const std::string name = absl::StrReplaceAll(option->get_lnames().front(), {{"-", "_"}});
    option->envname("BLIZZARD_" + absl::AsciiStrToUpper(name));
  }
  try {
    app.parse(argc, argv);
    for (const char* name : never_empty) {
      const CLI::Option& option = *app.get_option(name);
      if (option.empty() && std::getenv(option.get_envname().c_str()) != nullptr)
        throw CLI::ValidationError(option.get_envname(), "the value is empty");
    }
  } catch (const CLI::ParseError& error) {
    if (app.exit(error) != 0) return kExitUsage;
    if (std::cout.flush()) return 0;
    std::cerr << app.get_name() << ": cannot write to standard output\n";
    return kExitFailure;
  }
  return std::nullopt;
}

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_SERVER_DAEMON_FLAGS_H_
