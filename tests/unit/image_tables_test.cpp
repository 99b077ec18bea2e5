#include <ctime>

#include "cli/zjava/builder.h"
#include "cli/zjava/usage.h"
#include "protocol/image/address_plan.h"
#include "tests/support/test.h"

namespace zygote::testing {
namespace {

constexpr uint64_t kMebibyte = uint64_t{1} << 20U;

MemoryRegion region_at(uint64_t first_mebibyte, uint64_t last_mebibyte, std::string name = "") {
  return {.start = first_mebibyte * kMebibyte, .end = last_mebibyte * kMebibyte, .name = std::move(name)};
}

AddressRange range_at(uint64_t first_mebibyte, uint64_t last_mebibyte) {
  return {first_mebibyte * kMebibyte, last_mebibyte * kMebibyte};
}

ImageTables sample_tables() {
  return {
      .mappings = {{.start = 100 * kMebibyte, .size = 400 * kMebibyte}, {.start = 900 * kMebibyte, .size = kMebibyte}},
      .kernel_mappings = {{"[vdso]", 880 * kMebibyte, kMebibyte}}};
}

TEST_CASE("the loader finds addresses that neither it nor the image uses") {
  const std::vector present{region_at(4, 6), region_at(600, 870), region_at(910, 911, "[stack]")};
  CHECK(find_free_addresses(sample_tables(), present, kMebibyte) == 583 * kMebibyte);
  CHECK_THROWS_WITH(find_free_addresses(sample_tables(), present, 90 * kMebibyte), contains("no free addresses"));
}

TEST_CASE("the loader unmaps all of itself, and its stack too if that is in the image's way") {
  const auto unmapped = [](const MemoryRegion& stack) {
    return ranges_to_unmap(sample_tables(), std::vector{region_at(4, 6), region_at(200, 201, "[vdso]"), stack},
                           range_at(600, 601));
  };
  CHECK(unmapped(region_at(910, 911, "[stack]")) ==
        std::vector{range_at(0, 200), range_at(201, 600), range_at(601, 910)});
  CHECK(unmapped(region_at(900, 911, "[stack]")) ==
        std::vector{range_at(0, 200), range_at(201, 600), range_at(601, 911)});
}

TEST_CASE("a vDSO of another shape does not fit") {
  CHECK(matching_kernel_mappings(sample_tables(), std::vector{region_at(7, 8, "[vdso]")}) ==
        std::vector{range_at(7, 8)});
  CHECK_THROWS(matching_kernel_mappings(sample_tables(), std::vector{region_at(7, 9, "[vdso]")}));
  CHECK_THROWS(
      matching_kernel_mappings(sample_tables(), std::vector{region_at(6, 7, "[vvar]"), region_at(7, 8, "[vdso]")}));
}

TEST_CASE("tables that are cut short or contradict themselves are refused") {
  const std::string whole = encode(sample_tables());
  CHECK(decode_image_tables(whole, 0).mappings.size() == 2);
  for (size_t size = 0; size < whole.size(); ++size) CHECK_THROWS(decode_image_tables(whole.substr(0, size), 0));

  const auto error_with = [](ImageMapping last) {
    ImageTables tables = sample_tables();
    tables.mappings.back() = last;
    return decode_image_tables(encode(tables), kMebibyte);
  };
  using enum ImageMapping::Source;
  CHECK_THROWS_WITH(error_with({.start = 499 * kMebibyte, .size = kMebibyte}), contains("overlap"));
  CHECK_THROWS_WITH(error_with({.start = 900 * kMebibyte, .size = 1}), contains("whole pages"));
  CHECK_THROWS_WITH(error_with({.start = 900 * kMebibyte, .size = 2 * kMebibyte, .source = kImage}),
                    contains("cut short"));
  CHECK_THROWS_WITH(error_with({.start = 900 * kMebibyte, .size = kMebibyte, .source = kInput}),
                    contains("unknown file"));
}

TEST_CASE("an image is due to be replaced after a week") {
  constexpr int64_t kDay = int64_t{24} * 60 * 60;
  CHECK_FALSE(is_due_for_rebuild({.built_at = std::time(nullptr) - 6 * kDay}, "/nowhere"));
  CHECK(is_due_for_rebuild({.built_at = std::time(nullptr) - 8 * kDay}, "/nowhere"));
}

TEST_CASE("a tool in daily use outranks one that is new today, and that outranks a one-off command") {
  constexpr int64_t kDay = int64_t{24} * 60 * 60 * 1'000'000'000;
  Usage usage;
  usage.count_call();
  CHECK(usage.rank() == 0);
  CHECK(Usage{.calls = 50, .days = 1, .last_call = usage.last_call}.rank() == 1);
  usage.last_call -= kDay;
  usage.count_call();
  CHECK(usage.rank() == 2);
  usage.last_call -= 8 * kDay;
  CHECK(usage.rank() == 0);
}

}  // namespace
}  // namespace zygote::testing
