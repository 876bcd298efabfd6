#include "service/course/people.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "proto/hand_in.h"
#include "service/files/composed_name.h"

namespace blizzard::service {
namespace {

using Places = People::Places;

// A shorter number in a file's name is more likely that of the assignment.
constexpr size_t kShortestLoneId = 4;
constexpr size_t kMostParts = 16;

std::string Folded(const std::string& text) {
  return absl::AsciiStrToLower(
      ComposedName(absl::StrReplaceAll(text, {{"\u00A0", " "}, {"\u3000", " "}})));
}

// "HW2_Kim Su" is "hw", "2" and "kim su". A space alone parts nothing, or Kim would be in Kim Su.
std::vector<std::string> PartsOf(const std::string& text) {
  std::vector<std::string> parts(1);
  for (const char c : Folded(text)) {
    const bool is_other_kind =
        !parts.back().empty() && absl::ascii_isdigit(c) != absl::ascii_isdigit(parts.back().back());
    if (absl::ascii_ispunct(c) || is_other_kind) parts.emplace_back();
    if (!absl::ascii_ispunct(c)) parts.back() += c;
  }
  for (std::string& part : parts) absl::RemoveExtraAsciiWhitespace(&part);
  std::erase(parts, "");
  return parts;
}

// Equal for "Kim, Su", "kim_su" and "Kim Su".
std::string KeyOf(const std::string& text) { return absl::StrJoin(PartsOf(text), " "); }

// A spreadsheet drops a number's leading zeros.
std::string KeyOfId(const std::string& id) {
  const std::string key = KeyOf(id);
  return key.substr(std::min(key.find_first_not_of('0'), key.size()));
}

const Places& In(const std::map<std::string, Places>& index, const std::string& key) {
  static const Places kNobody;
  const auto found = index.find(key);
  return found == index.end() ? kNobody : found->second;
}

void Note(std::map<std::string, Places>& index, const std::string& key, size_t place) {
  if (!key.empty() && std::ranges::count(In(index, key), place) == 0) index[key].push_back(place);
}

Places Either(Places some, const Places& others) {
  for (const size_t place : others) {
    if (std::ranges::count(some, place) == 0) some.push_back(place);
  }
  return some;
}

// These two sites number their users themselves, and end each name in a download with that.
bool HasOwnNumbers(const std::string& site) { return site == "canvas" || site == "moodle"; }

std::string WithoutSitesNumber(const v1::LinkHolder& row) {
  if (!HasOwnNumbers(row.site())) return row.student();
  return std::string(absl::StripSuffix(row.student(), '_' + row.site_id()));
}

// Those that another list could have too.
std::vector<std::string> SharedIds(const v1::RosterEntry& person) {
  std::vector<std::string> ids(person.other_ids().begin(), person.other_ids().end());
  if (person.site().empty() && !person.id().empty()) ids.insert(ids.begin(), person.id());
  return ids;
}

// As two student numbers are, or two addresses at one school.
bool AreOfOneKind(std::string a, std::string b) {
  for (std::string* id : {&a, &b}) {
    id->erase(0, absl::StrContains(*id, '@') ? id->find('@') : 0);
    std::ranges::replace_if(*id, absl::ascii_isdigit, '0');
  }
  return a.size() >= kShortestLoneId && absl::EqualsIgnoreCase(a, b);
}

}  // namespace

bool AreTwo(const v1::RosterEntry& a, const v1::RosterEntry& b) {
  // Moodle's numbers differ in each assignment.
  if (a.site() == b.site() && a.site() != "moodle" && !a.id().empty() && !b.id().empty())
    return KeyOfId(a.id()) != KeyOfId(b.id());
  const std::vector<std::string> ours = SharedIds(a);
  const std::vector<std::string> theirs = SharedIds(b);
  return std::ranges::find_first_of(ours, theirs, {}, KeyOfId, KeyOfId) == ours.end() &&
         std::ranges::find_first_of(ours, theirs, AreOfOneKind) != ours.end();
}

const std::string& NameIn(const v1::RosterEntry& person, const std::string& assignment_id) {
  const auto earlier = person.earlier_names().find(assignment_id);
  return earlier == person.earlier_names().end() ? person.student() : earlier->second;
}

std::string LettersAndDigits(const std::string& text) {
  std::string kept = Folded(text);
  std::erase_if(kept, [](char c) { return absl::ascii_ispunct(c) || absl::ascii_isspace(c); });
  return kept;
}

People People::Stored(google::protobuf::RepeatedPtrField<v1::RosterEntry> entries) {
  People people;
  for (v1::RosterEntry& person : entries) people.Add(std::move(person));
  people.DistrustMoodlesNumbers();
  return people;
}

void People::Add(v1::RosterEntry person) {
  const size_t place = all_.size();
  Note(by_row_, person.student(), place);
  for (const auto& [assignment, name] : person.earlier_names())
    Note(by_row_, absl::StrCat(assignment, "\n", name), place);
  for (const std::string& name :
       {person.name(), person.student(), person.id() + '_' + person.name(),
        person.name() + '_' + person.id()})
    Note(by_name_, KeyOf(name), place);
  // Canvas runs the words of a name together.
  if (std::ranges::none_of(person.name(), absl::ascii_isdigit))
    Note(by_name_, LettersAndDigits(person.name()), place);
  for (const std::string& id : SharedIds(person)) Note(by_id_, KeyOfId(id), place);
  if (!person.site().empty()) Note(by_site_id_, KeyOf(person.id()), place);
  all_.push_back(std::move(person));
}

void People::AddTeamOfLast(const std::string& team) {
  Note(by_team_, LettersAndDigits(team), all_.size() - 1);
}

Places People::AllCalled(const std::string& text) const {
  if (by_row_.contains(text)) return by_row_.at(text);
  const std::string key = KeyOf(text);
  const Places found = Either(In(by_name_, key), In(by_id_, KeyOfId(key)));
  return found.empty() ? In(by_site_id_, key) : found;
}

Places People::Called(const std::string& text) const {
  Places found = AllCalled(text);
  const auto has_left = [this](size_t place) { return all_[place].withdrawn(); };
  if (!std::ranges::all_of(found, has_left)) std::erase_if(found, has_left);
  return found;
}

Places People::TeamOf(const v1::LinkHolder& row) const {
  const std::string name = WithoutSitesNumber(row);
  if (row.site() != "moodle" || by_name_.contains(KeyOf(name))) return {};
  return In(by_team_, LettersAndDigits(name));
}

// Nobody, unless each of the row's ids is one person's.
Places People::BySitesIds(const v1::LinkHolder& row) const {
  Places found;
  if (row.site() == kSiteOfTeams) return found;
  for (const absl::string_view id : absl::StrSplit(row.site_id(), ',', absl::SkipEmpty())) {
    // A list of names may have a site's numbers in place of names.
    const std::string key = KeyOf(std::string(id));
    const Places one =
        Either(In(by_name_, key), HasOwnNumbers(row.site()) ? Places() : In(by_id_, KeyOfId(key)));
    if (one.size() != 1) return {};
    found.push_back(one[0]);
  }
  return found;
}

Places People::ByParts(const std::string& name) const {
  std::vector<std::string> parts = PartsOf(name);
  parts.resize(std::min(parts.size(), kMostParts));
  Places by_id;
  Places by_name;
  for (size_t length = parts.size(); length > 0; --length) {
    const bool has_longer_name = !by_name.empty();
    for (auto start = parts.begin(); start + static_cast<ptrdiff_t>(length) <= parts.end();
         ++start) {
      const std::string key = absl::StrJoin(start, start + static_cast<ptrdiff_t>(length), " ");
      if (!has_longer_name) by_name = Either(by_name, In(by_name_, key));
      if (key.size() >= kShortestLoneId && std::ranges::any_of(key, absl::ascii_isdigit))
        by_id = Either(by_id, Either(In(by_id_, KeyOfId(key)), In(by_site_id_, key)));
    }
  }
  if (!by_id.empty()) {
    const bool agree = by_name.empty() || std::ranges::count(by_name, by_id[0]) > 0;
    return by_id.size() == 1 && agree ? by_id : Places();
  }
  if (by_name.size() != 1) return {};
  // With an id that is not theirs, it may be from a namesake who is not on the list.
  std::vector<std::string> ids = SharedIds(all_[by_name[0]]);
  ids.push_back(all_[by_name[0]].id());
  std::erase_if(parts, [](const std::string& part) { return !absl::ascii_isdigit(part[0]); });
  for (std::string& id : ids) std::erase_if(id, std::not_fn(absl::ascii_isdigit));
  return std::ranges::find_first_of(parts, ids, AreOfOneKind) == parts.end() ? by_name : Places();
}

Places People::Find(const v1::LinkHolder& row, const std::string& assignment_id) const {
  if (const auto earlier = by_row_.find(assignment_id + '\n' + row.student());
      earlier != by_row_.end())
    return earlier->second;
  if (Places team = TeamOf(row); !team.empty()) return team;
  const std::string name = WithoutSitesNumber(row);
  const bool is_same_site = HasOwnNumbers(row.site()) && !all_.empty() &&
                            all_[0].site() == row.site() && !row.site_id().empty();
  if (is_same_site) {
    const bool trusted = row.site() != "moodle" || trusts_moodles_numbers_;
    for (const size_t place : In(by_site_id_, KeyOf(row.site_id()))) {
      const std::string own = LettersAndDigits(all_[place].name());
      if (all_[place].site() == row.site() &&
          (trusted || absl::StrContains(LettersAndDigits(row.student()), own)))
        return {place};
    }
    if (trusted) return {};
  }
  if (Places found = BySitesIds(row); !found.empty()) return found;
  if (Places found = AllCalled(row.student()); found.size() == 1) return found;
  return ByParts(name);
}

std::optional<size_t> People::Same(const v1::RosterEntry& other) const {
  std::vector<Places> clues;
  if (!other.id().empty()) clues.push_back(In(by_row_, other.student()));
  if (!other.site().empty()) {
    std::erase_if(clues.emplace_back(In(by_site_id_, KeyOf(other.id()))),
                  [&](size_t place) { return all_[place].site() != other.site(); });
  }
  // In a list of names, a line may be an id.
  for (const std::string& id : SharedIds(other))
    clues.push_back(Either(In(by_id_, KeyOfId(id)), In(by_name_, KeyOf(id))));
  clues.push_back(Called(other.name()));
  for (Places& clue : clues) {
    std::erase_if(clue, [&](size_t place) { return AreTwo(all_[place], other); });
    if (clue.size() == 1) return clue[0];
  }
  return std::nullopt;
}

}  // namespace blizzard::service
