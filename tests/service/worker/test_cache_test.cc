#include "service/worker/test_cache.h"

#include <gtest/gtest.h>

#include <atomic>
#include <filesystem>
#include <string>
#include <thread>
#include <vector>

#include "service/problem/answer_files.h"

namespace blizzard::service {
namespace {

// It has room for two files, each of which is one letter many times over.
class TestCacheTest : public testing::Test {
 protected:
  static constexpr int kFileBytes = 10'000;

  absl::StatusOr<Bytes> Open(char letter, char sent = 0) {
    const std::string served(kFileBytes, sent == 0 ? letter : sent);
    return cache_.Open(ContentFrom(std::string(kFileBytes, letter)).value(), [&](int64_t offset) {
      fetches_ += offset == 0 ? 1 : 0;
      return served.substr(offset, 3000);
    });
  }

  TestCache cache_{int64_t{2} * kFileBytes};
  std::atomic<int> fetches_ = 0;
};

TEST_F(TestCacheTest, FetchesAFileOnceForAllThreads) {
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads)
    thread = std::jthread([this] { EXPECT_EQ(*Open('a')->Start(), std::string(kFileBytes, 'a')); });
  threads.clear();
  EXPECT_EQ(fetches_, 1);
}

TEST_F(TestCacheTest, DropsTheFileThatWasUsedLongestAgoThoughItStaysReadable) {
  ASSERT_TRUE(Open('a').ok());
  const Bytes dropped = Open('b').value();
  for (const char letter : {'a', 'c', 'a'}) ASSERT_TRUE(Open(letter).ok());
  EXPECT_EQ(fetches_, 3);
  EXPECT_FALSE(std::filesystem::exists(dropped.path()));
  EXPECT_EQ(dropped.Start().value(), std::string(kFileBytes, 'b'));
}

TEST_F(TestCacheTest, FetchesAgainWhatCameDamagedOrHasGone) {
  EXPECT_EQ(Open('a', /*sent=*/'b').status().code(), absl::StatusCode::kDataLoss);
  std::filesystem::remove(Open('a').value().path());
  EXPECT_EQ(Open('a').value().Start(1).value(), "a");
  EXPECT_EQ(fetches_, 3);
}

}  // namespace
}  // namespace blizzard::service
