#include "image/color.h"
#include "image/image_file.h"
#include "isograd/error.h"
#include "platform/files.h"
#include "support/support.h"

#include <catch2/catch.hpp>

#include <random>

using namespace isograd;
using namespace std::string_literals;
using Catch::Contains;

namespace {

/// The picture in every sample file; see make_files.py.
Image samplePicture(bool grey = false) {
    Image image(16, 8);
    for (int y = 0; y < 8; ++y)
        for (int x = 0; x < 16; ++x) {
            const float level = x < 8 ? 0.2F : 0.8F;
            image.at(x, y) = {x < 8 && y < 4 && !grey ? 0.6F : level, level, level, 1};
        }
    return image;
}

ImageFile readSample(const std::string& name, Transfer transfer = Transfer::Linear) {
    return readImage(test::sourcePath("tests/image/files") / name, transfer);
}

ImageFile readBytes(std::string_view bytes, Transfer transfer = Transfer::Srgb) {
    const test::TempFolder folder;
    return readImage(folder.write("picture", bytes), transfer);
}

/// 8x2: a run-length encoded row that ramps in green, and a flat row.
std::string hdrFile() {
    std::string bytes = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 8\n\x02\x02\x00\x08"s;
    bytes += "\x88\x80"s + "\x08\x00\x10\x20\x30\x40\x50\x60\x70"s + "\x84\x00\x84\x40"s + "\x88\x81"s;
    for (int x = 0; x < 8; ++x)
        bytes += "\x80\x40\x20\x8B";
    return bytes;
}

std::string fileOfKind(const std::string& kind) {
    return kind == "hdr" ? hdrFile() : encodeImage(samplePicture(), imageFormatFor("picture." + kind));
}

} // namespace

TEST_CASE("Float files keep every bit, at any size") {
    const auto [width, height] = GENERATE(std::pair(1, 1), std::pair(7, 5), std::pair(65, 33));
    const std::string name = GENERATE("a b.EXR", "bild-\xC3\xBC.Pfm");
    std::mt19937 random(1);
    std::normal_distribution<float> value(0, 1e6F);
    Image image(width, height);
    for (glm::vec4& pixel : image.pixels())
        pixel = {value(random), value(random) * 1e-20F, value(random), 1};
    const test::TempFolder folder;
    writeImage(folder / name, image);
    const ImageFile file = readImage(folder / name);
    CHECK(file.image == image);
    CHECK_FALSE(file.integerCoded);
    CHECK_FALSE(file.hasAlpha);
}

TEST_CASE("An EXR keeps metadata, and alpha if asked") {
    const Image image(3, 2, {1, 2, 3, 0.25F});
    const ImageMetadata metadata = {{"isograd.samples", "0..15"}, {"note", "two\nlines"}};
    const ImageFile file = readBytes(encodeImage(image, ImageFormat::Exr, {.alpha = true, .metadata = metadata}));
    CHECK(file.image == image);
    CHECK(file.hasAlpha);
    CHECK(file.metadata == metadata);
}

TEST_CASE("A PNG is sRGB unless told otherwise, and clips") {
    Image image(2, 1, {0.5F, 7, -1, 0.2F});
    image.at(1, 0) = {NAN, INFINITY, 0, 1};
    const std::string encoded = encodeImage(image, ImageFormat::Png, {.alpha = true});
    const ImageFile codes = readBytes(encoded, Transfer::Linear);
    CHECK(codes.image.at(0, 0) == glm::vec4(188 / 255.0F, 1, 0, 0.2F));
    CHECK(codes.image.at(1, 0) == glm::vec4(0, 1, 0, 1));
    CHECK(codes.integerCoded);
    CHECK(codes.hasAlpha);
    CHECK(readBytes(encoded).image.at(0, 0) == glm::vec4(srgbToLinear(188 / 255.0F), 1, 0, 0.2F));

    const std::string unchanged = encodeImage(image, ImageFormat::Png, {.transfer = Transfer::Linear});
    CHECK(readBytes(unchanged, Transfer::Linear).image.at(0, 0) == glm::vec4(128 / 255.0F, 1, 0, 1));
}

TEST_CASE("A JPEG comes back close") {
    CHECK(rmse(readBytes(fileOfKind("JPEG")).image, samplePicture()) < 0.01);
}

TEST_CASE("Files from other programs give the picture") {
    for (const char* name : {"palette.png", "progressive.jpg", "cmyk.jpg", "half.exr", "tiled.exr", "offset.exr",
                             "layers.exr", "parts.exr"}) {
        INFO(name);
        const ImageFile file = readSample(name);
        CHECK(rmse(file.image, samplePicture()) < 0.004);
        CHECK_FALSE(file.hasAlpha);
        CHECK(file.image.at(0, 0).a == 1);
    }
    for (const std::string name : {"grey.png", "grey16.png", "grey_alpha.png", "luminance.exr"}) {
        INFO(name);
        const ImageFile file = readSample(name);
        CHECK(rmse(file.image, samplePicture(true)) < 1e-4);
        CHECK(file.hasAlpha == (name == "grey_alpha.png" || name == "luminance.exr"));
        CHECK(file.image.at(0, 0).a == (file.hasAlpha ? 0.2F : 1));
    }
    CHECK(readSample("grey16.png").image.at(0, 0).r == 13108 / 65535.0F);
}

TEST_CASE("A JPEG is turned upright") {
    const int orientation = GENERATE(range(2, 9));
    CHECK(rmse(readSample("orientation" + std::to_string(orientation) + ".jpg").image, samplePicture()) < 0.004);
}

TEST_CASE("One picture gives one result, however it was saved") {
    const auto [kind, count] = GENERATE(std::pair("colour", 22), std::pair("grey", 2));
    Image expected = samplePicture(kind == "grey"s);
    for (glm::vec4& pixel : expected.pixels())
        pixel = {srgbToLinear(pixel.r), srgbToLinear(pixel.g), srgbToLinear(pixel.b), 1};
    int files = 0;
    for (const auto& entry : std::filesystem::directory_iterator(test::sourcePath("tests/image/files") / kind)) {
        INFO(entry.path());
        // Half a code at the lighter level is 0.003.
        CHECK(rmse(readImage(entry.path()).image, expected) < 0.003);
        ++files;
    }
    CHECK(files == count);
}

TEST_CASE("Data is turned upright, and has no colour space") {
    CHECK(rmse(readSample("colour/turned.png").image, samplePicture()) < 1e-6);
    CHECK(readSample("colour/gamma.png").image.at(15, 0).r == 154 / 255.0F);
}

TEST_CASE("A cropped EXR is black around its data") {
    Image expected = samplePicture();
    for (int y = 0; y < 8; ++y)
        for (int x = 0; x < 16; ++x)
            expected.at(x, y) = x >= 5 && x <= 10 && y >= 2 && y <= 5 ? expected.at(x, y) : glm::vec4(0, 0, 0, 1);
    CHECK(readSample("cropped.exr").image == expected);
}

TEST_CASE("An ambiguous file is refused with the cause and the way out") {
    CHECK_THROWS_WITH(readSample("rivals.exr"), Contains("diffuse, glossy") && Contains("a file of its own"));
    CHECK_THROWS_WITH(readSample("pages.tiff"), Contains("several pages") && Contains("a file of its own"));
}

TEST_CASE("An HDR's exposures are undone") {
    std::string bytes = hdrFile();
    bytes.insert(bytes.find("FORMAT"), "EXPOSURE=4\nEXPOSURE= 5e-1\nCOLORCORR=1 2 4\nPRIMARIES=0 0 0 0 0 0 0 0\n");
    CHECK(readBytes(bytes).image.at(3, 1) == glm::vec4(512, 128, 32, 1));
}

TEST_CASE("Every format keeps metadata, which goes when the picture is replaced") {
    const std::string name = GENERATE("a.png", "a.jpg", "a.pfm");
    const ImageMetadata metadata = {{"isograd.look", "tone=none"}, {"isograd.samples", "0-15"}};
    const test::TempFolder folder;
    writeImage(folder / name, samplePicture(), {.metadata = metadata});
    CHECK(readImage(folder / name).metadata == metadata);
    writeImage(folder / name, samplePicture(true));
    CHECK(readImage(folder / name).metadata.empty());
}

TEST_CASE("A TIFF or WebP that is cut short is refused") {
    const std::string name = GENERATE("colour/strips.tiff", "colour/tiles.tiff", "colour/turned.webp");
    const std::string bytes = readFile(test::sourcePath("tests/image/files") / name);
    for (std::size_t length = 0; length < bytes.size(); ++length) {
        CAPTURE(name, length);
        REQUIRE_THROWS_AS(readBytes(bytes.substr(0, length)), InputError);
    }
}

TEST_CASE("HDR rows may be encoded or flat") {
    const Image image = readBytes(hdrFile()).image;
    CHECK(image.at(1, 0) == glm::vec4(1, 0.125F, 0, 1));
    CHECK(image.at(7, 0) == glm::vec4(1, 0.875F, 0.5F, 1));
    CHECK(image.at(3, 1) == glm::vec4(1024, 512, 256, 1));
}

TEST_CASE("A PFM runs from the bottom up, and may be grey, big-endian or have CRLF") {
    const Image image = readBytes("Pf\r\n1 2\r\n1.0\r\n\x3F\x80\0\0\x40\0\0\0"s).image;
    CHECK(image.at(0, 0) == glm::vec4(2, 2, 2, 1));
    CHECK(image.at(0, 1) == glm::vec4(1));
}

TEST_CASE("A file that is cut short anywhere is refused") {
    const std::string kind = GENERATE("png", "jpg", "exr", "pfm", "hdr");
    const std::string bytes = fileOfKind(kind);
    const std::size_t lastNeeded = bytes.size() - (kind == "png" ? 8 : 0); // A PNG ends with a constant.
    const test::TempFolder folder;
    for (std::size_t length = 0; length < lastNeeded; ++length) {
        CAPTURE(kind, length);
        REQUIRE_THROWS_AS(readImage(folder.write("cut", bytes.substr(0, length))), InputError);
    }
    CHECK_THROWS_WITH(readImage(folder.write("cut", bytes.substr(0, bytes.size() - 20))),
                      Contains("cut: ") && Contains("truncated"));
}

TEST_CASE("An absurd size is refused before any memory is taken") {
    const auto patched = [](std::string bytes, std::string_view anchor, std::size_t offset, std::string_view patch) {
        return bytes.replace(bytes.find(anchor) + offset, patch.size(), patch);
    };
    for (const std::string& bytes :
         {patched(fileOfKind("png"), "IHDR", 4, "\0\0\x30\0\0\0\x30\0\x08\x02\0\0\0\x34\xE0\x05\x0B"s),
          patched(fileOfKind("jpg"), "\xFF\xC0", 5, "\xF0\xF0\xF0\xF0"),
          patched(fileOfKind("exr"), "dataWindow", 33, "\xFF\xFF\xFF\x1F"), "PF\n99999999999 2\n-1\n"s,
          "#?RGBE\n\n-Y 16000 +X 16000\n"s})
        CHECK_THROWS_WITH(readBytes(bytes), Contains("too large"));

    const test::TempFolder folder;
    std::filesystem::resize_file(folder.write("huge.png", fileOfKind("png")), std::uintmax_t{1} << 31);
    CHECK_THROWS_WITH(readImage(folder / "huge.png"), Contains("too large"));
    CHECK_THROWS_AS(Image(0, 4), InputError);
    CHECK_THROWS_AS(Image(kMaxImageSide + 1, 1), InputError);
}

TEST_CASE("What is not an image is named as such") {
    const test::TempFolder folder;
    CHECK_THROWS_WITH(readBytes(""), Contains("empty"));
    CHECK_THROWS_WITH(readBytes("GIF89a"), Contains("not a PNG"));
    CHECK_THROWS_WITH(readImage(folder / "missing.png"), Contains("missing.png"));
    CHECK_THROWS_AS(readImage(folder.path()), InputError);
}

TEST_CASE("An unknown extension is refused, and the file is left alone") {
    const test::TempFolder folder;
    const auto path = folder.write("picture.tiff", "precious");
    CHECK_THROWS_WITH(writeImage(path, samplePicture()), Contains(".exr"));
    CHECK(readFile(path) == "precious");
}
