#include "isograd/error.h"
#include "support/support.h"

#include <catch2/catch.hpp>

namespace isograd::test {

TEST_CASE("jobs share one scratch, which keeps its buffers until they are too small or nobody wants them") {
    Device& device = context().device();
    std::shared_ptr<Scratch> scratch = context().scratch("a test");
    CHECK(context().scratch("a test") == scratch);
    CHECK(context().scratch("another") != scratch);
    const auto firstOf = [&](std::vector<size_t> sizes) {
        const std::vector<BufferRange> ranges = scratch->provide(device, sizes);
        CHECK(ranges.back().size == sizes.back());
        return std::weak_ptr(ranges.front().buffer);
    };
    const auto small = firstOf({64, 64});
    CHECK(firstOf({32, 128}).lock() == small.lock());
    const auto large = firstOf({256, 16});
    CHECK(small.expired());

    CHECK_THROWS_AS(firstOf({256, size_t{1} << 50}), SystemError);
    CHECK(large.expired());
    const auto last = firstOf({8});
    CHECK(!last.expired());
    scratch.reset();
    CHECK(last.expired());
}

} // namespace isograd::test
