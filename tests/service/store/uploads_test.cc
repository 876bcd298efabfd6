#include "service/store/uploads.h"

#include <gmock/gmock.h>

#include <random>
#include <string>
#include <string_view>

#include "proto/hand_in.h"
#include "proto/sha256.h"
#include "tests/service/store/class.h"
#include "tests/service/store/fixture.h"
#include "tests/service/store/uploading.h"

namespace blizzard::store {
namespace {

class UploadsTest : public StoreTest {
 protected:
  // The stored size, or else the error's code.
  std::string Send(const v1::UploadFileRequest& request, const std::string& owner = "owner") {
    const absl::StatusOr<int64_t> stored = Uploads(*store_).Write(owner, request);
    return stored.ok() ? std::to_string(*stored) : absl::StatusCodeToString(stored.status().code());
  }

  std::string Fetch(const std::string& content, const std::string& batch = "",
                    const std::string& assignment = "", const std::string& owner = "owner") {
    std::string read;
    const absl::Status status = Uploads(*store_).Read(owner, Piece(content).digest(), batch,
                                                      assignment, [&](std::string_view piece) {
                                                        read += piece;
                                                        return store_->Purge().status();
                                                      });
    return status.ok() ? read : absl::StatusCodeToString(status.code());
  }

  int64_t Charged() { return Class(*store_).store.DiskUseOf("owner").value().bytes(); }

  size_t PurgeAndCountRows() {
    while (store_->Purge().value()) continue;
    return Sql("SELECT key FROM uploads UNION ALL SELECT upload FROM upload_pieces").size();
  }
};

INSTANTIATE_TEST_SUITE_P(On, UploadsTest, testing::ValuesIn(AllBackends()),
                         testing::PrintToStringParamName());

TEST(Sha256, IsThePlainHashOfAllThatWasAdded) {
  Sha256 hash;
  hash.Add("a");
  hash.Add("bc");
  EXPECT_EQ(hash.Hex(), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST_P(UploadsTest, OneThatWasMeantForABatchGoesWithItEvenIfItWasNeverMade) {
  v1::UploadFileRequest half = Piece("0123456789", 0, 5);
  half.set_batch_id("b");
  EXPECT_EQ(Send(half), "5");
  EXPECT_FALSE(store_->Delete({"owner", "other"}).value());
  EXPECT_GT(Charged(), 0);
  EXPECT_TRUE(store_->Delete({"owner", "b"}).value());
  EXPECT_EQ(Charged(), 0);
  EXPECT_EQ(PurgeAndCountRows(), 0);
}

TEST_P(UploadsTest, ATestsFileStaysUntilTheLastAssignmentThatHasItIsDeleted) {
  const std::string content = "a large input";
  v1::PutAssignmentRequest revision;
  v1::Content& input = *revision.add_tests()->mutable_input_content();
  input.set_digest(Piece(content).digest());
  input.set_size(std::ssize(content));
  Class course(*store_);
  EXPECT_EQ(course.store.Put({"owner", "a"}, revision, 0).status().code(),
            absl::StatusCode::kFailedPrecondition);
  ASSERT_EQ(Send(Piece(content)), "13");
  for (const char* id : {"a", "b"}) ASSERT_TRUE(course.store.Put({"owner", id}, revision, 0).ok());
  ASSERT_EQ(Fetch(content, "batch"), content);

  ASSERT_TRUE(store_->Delete({"owner", "batch"}).ok());
  ASSERT_TRUE(course.store.Delete({"owner", "b"}, /*only_if_empty=*/false).ok());
  Advance(2 * Uploads::kLifetime);
  EXPECT_EQ(PurgeAndCountRows(), 2);
  const int64_t key = course.store.FindGradebook({"owner", "a"}, std::nullopt).value().key;
  EXPECT_EQ(Uploads(*store_).ReadKept(key, input.digest(), 0).value().data(), content);
  EXPECT_FALSE(Uploads(*store_).ReadKept(key + 9, input.digest(), 0).ok());

  ASSERT_TRUE(course.store.Delete({"owner", "a"}, /*only_if_empty=*/false).ok());
  EXPECT_EQ(Charged(), 0);
  EXPECT_EQ(PurgeAndCountRows(), 0);
}

TEST_P(UploadsTest, ResumesAndIgnoresPiecesThatAreRepeatedOrOutOfPlace) {
  const std::string text = "0123456789";
  EXPECT_EQ(Send(Piece(text, 0, 0)), "0");
  EXPECT_EQ(Send(Piece(text, 4, 3)), "0");
  EXPECT_EQ(PurgeAndCountRows(), 0);
  EXPECT_EQ(Send(Piece(text, 0, 4)), "4");
  EXPECT_EQ(Fetch(text), "FAILED_PRECONDITION");
  ASSERT_TRUE(Reopen().ok());
  for (const auto& piece : {Piece(text, 0, 0), Piece(text, 0, 4), Piece(text), Piece(text, 7)})
    EXPECT_EQ(Send(piece), "4");
  EXPECT_EQ(Send(Piece(text, 4, 3)), "7");
  EXPECT_EQ(Send(Piece(text, 7)), "10");
  const int64_t charged = Charged();
  for (const auto& piece : {Piece(text, 7), Piece(text)}) EXPECT_EQ(Send(piece), "10");
  EXPECT_EQ(Charged(), charged);
  EXPECT_EQ(Fetch(text), text);
  EXPECT_EQ(Send(Piece("")), "0");
  EXPECT_EQ(Fetch(""), "");
}

TEST_P(UploadsTest, DropsContentThatLacksItsDigest) {
  v1::UploadFileRequest whole = Piece("right");
  whole.set_data("wrong");
  EXPECT_EQ(Send(whole), "INVALID_ARGUMENT");
  v1::UploadFileRequest start = Piece("right", 0, 2);
  start.set_data("ni");
  EXPECT_EQ(Send(start), "2");
  EXPECT_EQ(Send(Piece("right", 2)), "INVALID_ARGUMENT");
  EXPECT_EQ(Charged(), 0);
  EXPECT_EQ(PurgeAndCountRows(), 0);

  start.set_size(100);  // A wrong size does not stand in the way of the right one.
  EXPECT_EQ(Send(start), "2");
  EXPECT_EQ(Send(Piece("right")), "5");
  EXPECT_EQ(Send(whole), "5");
  EXPECT_EQ(Fetch("right"), "right");
}

TEST_P(UploadsTest, KeepsOwnersApart) {
  EXPECT_EQ(Send(Piece("text")), "4");
  EXPECT_EQ(Send(Piece("text", 0, 0), "other"), "0");
  EXPECT_EQ(Fetch("text", "", "", "other"), "FAILED_PRECONDITION");
  EXPECT_EQ(Send(Piece("text"), "other"), "4");
  EXPECT_EQ(Fetch("text", "b", "", "other"), "text");
  Submit(test::Chunk(0, 1, test::kClose));
  EXPECT_TRUE(store_->Delete(kBatch).value());
  EXPECT_EQ(Fetch("text", "", "", "other"), "text");
}

TEST_P(UploadsTest, ChargesWhatIsStoredAndRefundsItAnHourAfterTheLastUse) {
  options_.quotas.owner_bytes = 150'000;
  ASSERT_TRUE(Reopen().ok());
  std::string rows;
  while (rows.size() < 80'000) rows += "1 0 3 2 ";
  std::string noise(100'000, ' ');
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same in every run.
  for (char& byte : noise) byte = static_cast<char>(random());
  EXPECT_EQ(Send(Piece(rows)), "80000");
  EXPECT_LT(Charged(), 11'000);
  EXPECT_EQ(Send(Piece(noise)), "100000");
  EXPECT_THAT(Charged(), testing::AllOf(testing::Gt(110'000), testing::Lt(112'000)));
  EXPECT_EQ(Send(Piece(noise + '!', 0, 0)), "FAILED_PRECONDITION");
  EXPECT_EQ(Send(Piece(noise + '!', 0, 1)), "FAILED_PRECONDITION");

  Advance(absl::Minutes(59));
  EXPECT_EQ(Send(Piece(noise, 0, 0)), "100000");
  Advance(absl::Minutes(59));
  EXPECT_EQ(PurgeAndCountRows(), 2);
  EXPECT_EQ(Fetch(rows), "FAILED_PRECONDITION");
  EXPECT_EQ(Fetch(noise), noise);
  Advance(absl::Minutes(59));
  EXPECT_EQ(PurgeAndCountRows(), 2);
  Advance(absl::Minutes(1));
  EXPECT_EQ(PurgeAndCountRows(), 0);
  EXPECT_EQ(Charged(), 0);
}

TEST_P(UploadsTest, GoesWithTheBatchThatLastReadIt) {
  const std::string text(20, 'x');
  for (size_t i = 0; i < text.size(); ++i) Send(Piece(text, i, 1));
  for (const char* batch : {"a", "b"}) {
    Submit(test::Chunk(0, 1, test::kClose, batch));
    EXPECT_EQ(Fetch(text, batch), text);
  }
  EXPECT_TRUE(store_->Delete({"owner", "a"}).value());
  EXPECT_EQ(Fetch(text), text);
  JudgeAll();
  Advance(absl::Seconds(2));
  EXPECT_TRUE(store_->Expire(absl::Seconds(1)).value());
  EXPECT_EQ(Charged(), 0);
  EXPECT_EQ(Fetch(text), "FAILED_PRECONDITION");
  EXPECT_EQ(PurgeAndCountRows(), 0);
}

TEST_P(UploadsTest, GoesWithItsAssignmentAndWhenSpaceIsFreedThere) {
  Class week(*store_);
  ASSERT_TRUE(week.Put(1).ok() && week.HandIn("kim", "0").ok() && week.HandIn("kim").ok());
  ASSERT_TRUE(week.JudgeAll().ok());
  Send(Piece("class"));
  EXPECT_EQ(Fetch("class", "", "w"), "class");
  v1::FreeSpaceRequest request;
  request.set_student("kim");
  EXPECT_EQ(week.store.FreeSpace(week.name, request).value().deleted_ids_size(), 1);
  EXPECT_EQ(Fetch("class"), "FAILED_PRECONDITION");

  Send(Piece("class"));
  EXPECT_EQ(Fetch("class", "", "w"), "class");
  EXPECT_TRUE(week.store.Delete(week.name, false).ok());
  EXPECT_EQ(Charged(), 0);
  EXPECT_EQ(PurgeAndCountRows(), 0);
}

TEST_P(UploadsTest, NoticesDamage) {
  Send(Piece("text"));
  Sql("UPDATE upload_pieces SET packed = substr(packed, 2)");
  EXPECT_EQ(Fetch("text"), "DATA_LOSS");
}

}  // namespace
}  // namespace blizzard::store
