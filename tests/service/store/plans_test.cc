#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "proto/times.h"
#include "tests/service/store/class.h"
#include "tests/service/store/fixture.h"

namespace blizzard::store {
namespace {

// PostgreSQL keeps the plan that it made while a table was small. This counts the index entries and
// rows that each query reads, before and after the tables have grown tenfold.
TEST_P(PostgresTest, NoQueryReadsMoreAsTheTablesGrow) {
  Class week(*store_);
  ASSERT_TRUE(week.Put(1).ok());
  int students = 0;
  const auto grow_to = [&](int size) {
    for (; students < size; ++students) {
      ASSERT_TRUE(week.HandIn(absl::StrCat("s", 1000 + students)).ok() && week.JudgeAll().ok());
      v1::UpdateStudentRequest extend;
      extend.set_student(absl::StrCat("s", 1000 + students));
      extend.mutable_decision()->mutable_due()->set_seconds(1);
      ASSERT_TRUE(week.store.UpdateStudent(week.name, extend).ok());
      Advance(absl::Seconds(1));
    }
  };
  const auto list = [this](const std::function<void(v1::ListBatchesRequest&)>& set) {
    return [this, set] {
      v1::ListBatchesRequest filter;
      set(filter);
      return store_->ListBatches("owner", filter, {}, 5).status();
    };
  };
  const absl::Time early = absl::FromUnixMillis(now_) + absl::Seconds(5);
  const std::map<std::string, std::function<absl::Status()>> queries = {
      {"state", list([](auto& filter) { filter.set_state(v1::Batch::STATE_OPEN); })},
      {"prefix", list([](auto& filter) { filter.set_id_prefix("w/s100"); })},
      {"label", list([](auto& filter) { (*filter.mutable_labels())["none"] = "x"; })},
      {"time", list([early](auto& filter) { *filter.mutable_until() = ToTimestamp(early); })},
      {"submission", [&] { return week.store.GetAuthorOf(week.name, 3).status(); }},
      {"history", [&] { return week.store.ListEvents(week.name, 0, 5).status(); }},
      {"submissions",
       [&] { return week.store.ListSubmissions(week.name, "", 1 << 20, 5).status(); }},
      {"one student's",
       [&] { return week.store.ListSubmissions(week.name, "s1003", 1 << 20, 5).status(); }},
      {"watch", [&] { return week.store.ResultsAfter(week.name, (now_ - 3000) * 1000).status(); }},
      {"gradebook",
       [&] { return week.Gradebook().empty() ? absl::UnknownError("") : absl::OkStatus(); }}};

  const auto measure = [&] {
    constexpr const char* kRead =
        "SELECT SUM(pg_stat_get_xact_tuples_returned(oid))::bigint AS n FROM pg_class "
        "WHERE oid >= 16384 AND relnamespace = quote_ident(current_schema())::regnamespace";
    Sql("VACUUM batches, students, jobs, assignments");
    int64_t read = 0;
    interceptor_ = [&](std::string_view sql, const auto& run) {
      if (sql == "COMMIT") read += run(kRead).value()[0].Int64("n");
      absl::StatusOr<Rows> rows = run(sql);
      if (sql.starts_with("BEGIN")) read -= run(kRead).value()[0].Int64("n");
      return rows;
    };
    std::map<std::string, int64_t> reads;
    for (const auto& [name, query] : queries) {
      // The sixth run is the first that may use a kept plan.
      for (int i = 0; i < 7; ++i) {
        read = 0;
        EXPECT_EQ(query(), absl::OkStatus()) << name;
      }
      reads[name] = read;
    }
    interceptor_ = nullptr;
    return reads;
  };
  grow_to(15);
  std::map<std::string, int64_t> allowed = measure();
  ASSERT_GT(allowed["gradebook"], 15);
  allowed["gradebook"] *= 10;
  grow_to(150);
  for (const auto& [name, read] : measure()) EXPECT_LE(read, 2 * allowed[name] + 5) << name;
}

TEST_P(SqliteTest, NoStatementAboutOneStudentWalksTheClass) {
  int checked = 0;
  interceptor_ = [&](std::string_view sql, const auto& run) {
    const std::string text(sql);
    if (absl::StrContains(text, " student = ?") || absl::StrContains(text, " student BETWEEN ?")) {
      std::string plan;
      for (const Rows steps = run("EXPLAIN QUERY PLAN " + text).value(); const Row& step : steps)
        plan += step.String("detail");
      EXPECT_THAT(plan, testing::ContainsRegex("student[=>]")) << text;
      ++checked;
    }
    return run(sql);
  };
  Class week(*store_);
  ASSERT_TRUE(week.Put(1).ok() && week.HandIn("kim").ok() && week.JudgeAll().ok());
  ASSERT_TRUE(week.Put(2).ok() && week.JudgeAll().ok());
  EXPECT_GT(checked, 10);
  interceptor_ = nullptr;
}

}  // namespace
}  // namespace blizzard::store
