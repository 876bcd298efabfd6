#include "proto/support/flags.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "engine/text/utf8.h"

namespace blizzard {
namespace {

constexpr const char* kEmptyValue = "the value is empty";

// CLI11 wants the arguments in reverse, and would read a path such as "[BOJ]" as a list. Appending
// a NUL, which no real argument can hold, prevents that. Unescape removes it.
std::vector<std::string> EscapedInReverse(int argc, char** argv) {
  std::vector<std::string> arguments;
  while (--argc > 0) {
    if (arguments.emplace_back(argv[argc]).ends_with(']')) arguments.back() += '\0';
  }
  return arguments;
}

std::string Unescape(std::string argument) {
  if (argument.ends_with('\0')) argument.pop_back();
  return argument;
}

template <typename T>
CLI::Option* Add(CLI::App& app, const Flags::Help& help, T& value) {
  return app.add_option(help.name, value, help.text)->type_name(help.value)->transform(Unescape);
}

CLI::Validator OneOf(const std::vector<std::string>& choices) {
  return {[choices](const std::string& value) {
            return std::ranges::find(choices, value) != choices.end()
                       ? ""
                       : Quoted(value) + " is not one of " + absl::StrJoin(choices, ", ");
          },
          ""};
}

// Written so that NaN is out of range too.
template <typename T>
CLI::Validator Between(T least, T most, const std::string& what) {
  return {[=](const std::string& text) {
            T value = {};
            const bool valid =
                CLI::detail::lexical_cast(text, value) && value >= least && value <= most;
            return valid ? "" : Quoted(text) + " is not " + what;
          },
          ""};
}

// Abseil's durations stop at hours.
absl::Duration ParseAge(const std::string& flag, std::string text) {
  const bool days = text.ends_with('d');
  if (days) text.back() = 'h';
  absl::Duration age;
  if (!absl::ParseDuration(text, &age) || age < absl::Seconds(1) ||
      (days && text.find_first_not_of("0123456789.") != text.size() - 1)) {
    throw CLI::ValidationError(flag, "write one second or more, as in 30d, 12h or 90m");
  }
  return days ? age * 24 : age;
}

// For a message that may quote an argument: a database's URL is easily put in the wrong place.
std::string WithoutPasswords(const std::string& message) {
  const size_t start = std::min(message.find("://"), message.find("password="));
  if (start == std::string::npos) return message;
  return message.substr(0, start) +
         "... (the rest may hold a password; give the server a database with --db)";
}

// CLI11's own words for a repeated flag are "At Most 1 required but received 2".
std::string Reworded(const std::string& error) {
  const size_t cause = error.find(": At Most 1 required");
  return cause == std::string::npos ? error : error.substr(0, cause) + " may be given only once";
}

}  // namespace

Flags::Flags(const std::string& program, const std::string& introduction, const std::string& footer)
    : app_(std::make_shared<CLI::App>(introduction, program)) {
  app_->set_version_flag("--version", program + " " BLIZZARD_VERSION);
  app_->require_subcommand(0, 1)->footer(footer);
}

Flags Flags::AddCommand(const std::string& group, const std::string& name,
                        const std::string& summary, const std::string& footer) {
  return Flags({app_, app_->add_subcommand(name, summary)->group(group)->footer(footer)});
}

void Flags::Heading(const std::string& title) { app_->option_defaults()->group(title); }

void Flags::ShowDefaults() { app_->option_defaults()->always_capture_default(); }

void Flags::Switch(const std::string& name, const std::string& text, bool& on,
                   const std::string& variable) {
  app_->add_flag(name, on, text)->envname(variable);
}

void Flags::Text(const Help& help, std::string& value) { Add(*app_, help, value); }

void Flags::Text(const Help& help, std::optional<std::string>& value, const std::string& variable) {
  Add(*app_, help, value)->envname(variable);
}

void Flags::NonEmptyText(const Help& help, std::optional<std::string>& value) {
  Add(*app_, help, value)->check([](const std::string& text) {
    return text.empty() ? kEmptyValue : "";
  });
}

void Flags::Texts(const Help& help, std::vector<std::string>& values) {
  Add(*app_, help, values)->allow_extra_args(false);
}

void Flags::List(const Help& help, std::vector<std::string>& values,
                 const std::vector<std::string>& choices) {
  CLI::Option* const option = Add(*app_, help, values)->delimiter(',');
  if (!choices.empty()) option->check(OneOf(choices));
}

void Flags::Required(const Help& help, std::string& value) { Add(*app_, help, value)->required(); }

void Flags::Required(const Help& help, std::vector<std::string>& values) {
  Add(*app_, help, values)->required();
}

void Flags::Choice(const Help& help, const std::vector<std::string>& choices, std::string& value) {
  Add(*app_, {help.name, help.value, help.text + ": " + absl::StrJoin(choices, ", ")}, value)
      ->check(OneOf(choices))
      ->capture_default_str();
}

void Flags::Choices(const Help& help, const std::vector<std::string>& choices,
                    std::vector<std::string>& values) {
  Add(*app_, help, values)->allow_extra_args(false)->delimiter(',')->check(OneOf(choices));
}

template <typename T>
void Flags::Integer(const Help& help, int least, int most, T& value) {
  // CLI11 would read 010 as octal.
  const auto without_padding = [](std::string text) {
    while (text.size() > 1 && text[0] == '0') text.erase(0, 1);
    return text;
  };
  Add(*app_, help, value)
      ->transform(without_padding)
      ->check(Between(least, most, absl::StrCat("an integer from ", least, " to ", most)));
}
template void Flags::Integer(const Help&, int, int, int&);
template void Flags::Integer(const Help&, int, int, int64_t&);
template void Flags::Integer(const Help&, int, int, std::optional<int>&);

void Flags::Number(const Help& help, int most, std::optional<double>& value) {
  Add(*app_, help, value)
      ->check(Between<double>(0, most, "a number from 0 to " + std::to_string(most)));
}

void Flags::Seconds(const Help& help, double& value) {
  Add(*app_, help, value)->check(Between(0.0, 1e9, "a number of seconds"))->capture_default_str();
}

void Flags::Seconds(const Help& help, std::optional<double>& value) {
  Add(*app_, help, value)->check(Between(0.0, 1e9, "a number of seconds"));
}

void Flags::Seconds(const Help& help, int least, int most, double& value) {
  Add(*app_, help, value)
      ->check(Between<double>(least, most, absl::StrCat("from ", least, " to ", most, " seconds")));
}

void Flags::TimeLimit(const Help& help, std::optional<double>& seconds) {
  Add(*app_, help, seconds)->check(Between(0.001, 86400.0, "from 0.001 to 86400 seconds"));
}

void Flags::Age(const Help& help, const std::function<void(absl::Duration)>& set) {
  const auto parse = [name = help.name, set](const std::string& text) {
    set(ParseAge(name, text));
  };
  app_->add_option_function<std::string>(help.name, parse, help.text)->type_name(help.value);
}

void Flags::Size(const Help& help, std::optional<int64_t>& bytes) {
  Add(*app_, help, bytes)
      ->transform(CLI::AsSizeValue(/*kb_is_1000=*/true).description(""))
      ->check([](const std::string& number) {
        int64_t given = 0;
        const bool valid = absl::SimpleAtoi(number, &given) && given >= 1000;
        return valid ? "" : "write a size with its unit, as in 64MiB or 20GiB";
      });
}

void Flags::Check(const std::string& name,
                  const std::function<absl::Status(const std::string&)>& check) {
  app_->get_option(name)->check(
      [check](const std::string& value) { return std::string(check(value).message()); });
}

void Flags::AtMostOne(const std::vector<std::string>& names) {
  for (size_t i = 0; i < names.size(); ++i) {
    for (size_t j = 0; j < i; ++j) app_->get_option(names[i])->excludes(names[j]);
  }
}

void Flags::BothOrNeither(const std::string& first, const std::string& second) {
  app_->get_option(first)->needs(second);
  app_->get_option(second)->needs(first);
}

absl::StatusOr<bool> Flags::Parse(int argc, char** argv) {
  try {
    app_->parse(EscapedInReverse(argc, argv));
    return true;
  } catch (const CLI::Success& help_or_version) {
    app_->exit(help_or_version);
    return false;
  } catch (const CLI::ParseError& error) {
    return absl::InvalidArgumentError(Reworded(error.what()));
  }
}

std::optional<int> Flags::ParseForDaemon(int argc, char** argv,
                                         const std::vector<std::string>& never_empty) {
  for (CLI::Option* const option : app_->get_options()) {
    if (option == app_->get_help_ptr() || option == app_->get_version_ptr()) continue;
    const std::string name = absl::StrReplaceAll(option->get_lnames().front(), {{"-", "_"}});
    option->envname("BLIZZARD_" + absl::AsciiStrToUpper(name));
  }
  const std::string& program = app_->get_name();
  const auto misused = [&program](const std::string& why) {
    std::cerr << program << ": " << WithoutPasswords(why) << "\nSee " << program << " --help.\n";
    return kDaemonMisused;
  };
  const absl::StatusOr<bool> parsed = Parse(argc, argv);
  if (!parsed.ok()) return misused(std::string(parsed.status().message()));
  if (!*parsed) {
    if (std::cout.flush()) return 0;
    std::cerr << program << ": cannot write to standard output\n";
    return kDaemonFailed;
  }
  for (const std::string& name : never_empty) {
    const std::string variable = app_->get_option(name)->get_envname();
    if (!Given(name) && std::getenv(variable.c_str()) != nullptr)
      return misused(variable + ": " + kEmptyValue);
  }
  return std::nullopt;
}

bool Flags::WasChosen() const { return app_->parsed(); }

std::optional<std::string> Flags::Given(const std::string& name) const {
  const CLI::Option* const option = app_->get_option_no_throw(name);
  if (option == nullptr || option->empty()) return std::nullopt;
  return Unescape(option->results().front());
}

std::string Flags::HelpText() const { return app_->help(); }

}  // namespace blizzard
