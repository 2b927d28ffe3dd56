#include "gpu/paced_dispatch.h"
#include "isograd/error.h"
#include "support/support.h"

#include <catch2/catch.hpp>

#include <numeric>

using namespace isograd;
using Catch::Contains;
using Words = std::vector<uint32_t>;

TEST_CASE("the default device is the best GPU, and any can be named") {
    const std::vector<DeviceInfo> devices = {
        {.index = 0, .name = "llvmpipe", .kind = "software", .isSoftware = true, .memoryBytes = 64},
        {.index = 1, .name = "Small Graphics 620", .kind = "integrated GPU", .memoryBytes = 32},
        {.index = 2, .name = "Big Card", .kind = "discrete GPU", .memoryBytes = 8},
        {.index = 3, .name = "Old Card", .kind = "discrete GPU", .whyUnusable = "too old", .memoryBytes = 16}};
    CHECK(chooseDevice(devices, "").index == 2);
    CHECK(chooseDevice(devices, "1").index == 1);
    CHECK(chooseDevice(devices, "620").index == 1);
    CHECK(chooseDevice(devices, "CARD").index == 2);
    CHECK(chooseDevice(devices, "lavapipe").index == 0);
    CHECK_THROWS_AS(chooseDevice(devices, "4"), InputError);
    CHECK_THROWS_AS(chooseDevice(devices, "old"), SystemError);
}

TEST_CASE("a paced dispatch runs each group once, and keeps every submit short from the first") {
    // A made-up device, on which the whole takes 3 s and a thin horizon is a hundred times as dear as the rest.
    constexpr uint32_t kColumns = 160;
    constexpr uint32_t kRows = 90;
    const auto cost = [](uint32_t row) { return (row >= 44 && row < 50 ? 100 : 1) * 3.0 / (kColumns * 684); };
    PacedDispatch dispatch;
    for (int frame = 0; frame < 2; ++frame) {
        std::vector<int> visits(size_t{kColumns} * kRows);
        int submits = 0;
        dispatch.cover({kColumns, kRows, 1}, 16, [&](std::span<const GroupBlock> blocks) {
            double seconds = 0;
            for (const auto& [first, count] : blocks)
                for (uint32_t y = first[1]; y < first[1] + count[1]; ++y)
                    for (uint32_t x = first[0]; x < first[0] + count[0]; ++x) {
                        ++visits.at(y * kColumns + x);
                        seconds += cost(y);
                    }
            CHECK(seconds < 1.25 * kSubmitSeconds);
            ++submits;
            return seconds;
        });
        CHECK(std::ranges::count(visits, 1) == kColumns * kRows);
        CHECK(submits < 60);
    }
}

TEST_CASE("buffers start as zeros, and are written, filled and copied in parts") {
    Device& device = test::context().device();
    Buffer buffer(device, 24);
    buffer.upload(Words{1, 2}, 4);
    device.submit([&](Commands& commands) {
        commands.fill(buffer.range(12, 4), 9);
        commands.copy(buffer.range(8, 8), buffer.range(16, 8));
    });
    CHECK(buffer.download<uint32_t>() == Words{0, 1, 2, 9, 2, 9});
    CHECK(buffer.download<uint32_t>(1, 12) == Words{9});
    CHECK_THROWS_AS(buffer.upload(Words{1, 2}, 20), std::out_of_range);
    CHECK(Buffer::from(device, Words{}).download<uint32_t>().empty());
}

TEST_CASE("writes that wait for the next submit keep their order, whatever happens before it") {
    Device& device = test::context().device();
    Buffer buffer(device, 4 * sizeof(uint32_t));
    Words words{1, 2};
    buffer.fill(7);
    buffer.upload(words);
    words = {8, 9};
    Buffer(device, 4).fill(3);
    CHECK_THROWS_AS(device.submit([](Commands&) { throw InputError("refused"); }), InputError);
    // This one is no whole word, and so cannot wait.
    buffer.upload(std::array<uint8_t, 1>{5});
    CHECK(buffer.download<uint32_t>() == Words{5, 2, 7, 7});

    for (uint32_t i = 0; i < 200; ++i)
        buffer.upload(Words{i}, i % 4 * sizeof(uint32_t));
    CHECK(buffer.download<uint32_t>() == Words{196, 197, 198, 199});
}

TEST_CASE("a transfer larger than the staging buffer arrives whole") {
    Words words(5'000'001);
    std::iota(words.begin(), words.end(), 0);
    CHECK((Buffer::from(test::context().device(), words).download<uint32_t>() == words));
}

TEST_CASE("the device works on after a refusal") {
    Device& device = test::context().device();
    CHECK_THROWS_WITH(Buffer(device, size_t{1} << 50, "the atlas"), Contains("out of memory") && Contains("the atlas"));
    CHECK_THROWS_AS(StorageImage(device, 1 << 20, 1), InputError);

    Buffer buffer(device, 4);
    const auto transferWhileRecording = [&](Commands& commands) {
        commands.fill(buffer, 1);
        buffer.upload(Words{2});
    };
    CHECK_THROWS_AS(device.submit(transferWhileRecording), std::logic_error);
    CHECK(buffer.download<uint32_t>() == Words{0});
    CHECK(StorageImage(device, 3, 2).download() == std::vector<float>(24, 0));
}

TEST_CASE("the validation layers are listening") {
    Device& device = test::context().device();
    const Buffer buffer(device, 16);
    const auto overlappingCopy = [&](Commands& commands) {
        commands.copy(buffer.range(0, 8), buffer.range(4, 8));
        throw InputError("never submitted");
    };
    CHECK_THROWS_AS(device.submit(overlappingCopy), InputError);
    CHECK_FALSE(takeValidationMessages().empty());
}
