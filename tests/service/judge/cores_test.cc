#include "service/judge/cores.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <string>

#include "tests/support/temp_folder.h"

namespace blizzard::service {
namespace {

TEST(CoresTest, TakesTheLeastQuotaOnTheWayUp) {
  const test::TempFolder folder;
  const std::string top = folder / "top";
  std::filesystem::create_directories(top + "/a/b/c");
  EXPECT_EQ(CpuQuota(top, "/a/b/c"), std::nullopt);
  std::ofstream(top + "/a/b/c/cpu.max") << "max 100000\n";
  EXPECT_EQ(CpuQuota(top, "/a/b/c"), std::nullopt);
  std::ofstream(top + "/a/b/cpu.max") << "800000 100000\n";
  std::ofstream(top + "/a/cpu.max") << "250000 100000\n";
  EXPECT_EQ(CpuQuota(top, "/a/b/c"), 3);
  EXPECT_EQ(CpuQuota(top, "/"), std::nullopt);
}

TEST(CoresTest, ReadsAContainersQuotaInTheFirstVersion) {
  const test::TempFolder folder;
  const std::string top = folder / "top";
  std::filesystem::create_directories(top + "/cpu");
  std::ofstream(top + "/cpu/cpu.cfs_period_us") << "100000\n";
  std::ofstream(top + "/cpu/cpu.cfs_quota_us") << "-1\n";
  EXPECT_EQ(CpuQuota(top, ""), std::nullopt);
  std::ofstream(top + "/cpu/cpu.cfs_quota_us") << "50000\n";
  EXPECT_EQ(CpuQuota(top, ""), 1);
}

}  // namespace
}  // namespace blizzard::service
