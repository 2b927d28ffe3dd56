// Reads PNG through libpng.

#include "image/byte_reader.h"
#include "image/codecs.h"
#include "isograd/error.h"

#include <fmt/format.h>
#include <png.h>

#include <cmath>
#include <cstring>

namespace isograd {
namespace {

[[noreturn]] void failPng(png_structp /*png*/, const char* message) {
    throw InputError(fmt::format("the PNG file is truncated or damaged ({})", message));
}

void readBytes(png_structp png, png_bytep destination, std::size_t count) {
    std::memcpy(destination, static_cast<ByteReader*>(png_get_io_ptr(png))->take(count).data(), count);
}

struct Decoder {
    Decoder() = default;
    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;
    ~Decoder() { png_destroy_read_struct(&png, &info, nullptr); }

    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, failPng, [](png_structp, const char*) {});
    png_infop info = png_create_info_struct(png);
};

/// The chunk cICP names a colour space by the numbers of ITU-T H.273.
ColorSpace codedSpace(const png_unknown_chunk& chunk) {
    const std::map<int, Primaries> primaries = {{1, {}},
                                                {9, {{0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}}},
                                                {12, {{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}}};
    const std::map<int, std::optional<double>> gammas = {{4, 2.2}, {8, 1}, {13, std::nullopt}};
    if (chunk.size != 4 || !primaries.contains(chunk.data[0]) || !gammas.contains(chunk.data[1]) || chunk.data[3] != 1)
        throw InputError("the PNG file has a colour space for video, such as PQ or HLG; save it as sRGB, or as an EXR");
    return {.primaries = primaries.at(chunk.data[0]), .gamma = gammas.at(chunk.data[1])};
}

/// The first that the file has of cICP, iCCP, sRGB, and gAMA with cHRM, as the specification ranks them.
ColorSpace colorSpaceOf(png_structp png, png_infop info) {
    if (png_unknown_chunkp chunks = nullptr; png_get_unknown_chunks(png, info, &chunks) > 0)
        return codedSpace(*chunks);
    png_charp name = nullptr;
    int compression = 0;
    png_bytep profile = nullptr;
    if (png_uint_32 size = 0; png_get_iCCP(png, info, &name, &compression, &profile, &size) != 0)
        return {.profile = std::string(profile, profile + size)};
    ColorSpace space;
    if (png_get_valid(png, info, PNG_INFO_sRGB) != 0)
        return space;
    // 1 / 2.2 is how the specification has writers spell sRGB in this chunk.
    if (double gamma = 0; png_get_gAMA(png, info, &gamma) != 0 && std::abs(gamma - 1 / 2.2) > 1e-3)
        space.gamma = 1 / gamma;
    auto& [red, green, blue, white] = space.primaries;
    png_get_cHRM(png, info, &white.x, &white.y, &red.x, &red.y, &green.x, &green.y, &blue.x, &blue.y);
    return space;
}

/// Every kind of PNG is widened to four channels of 16 bits.
Image readPixels(png_structp png, png_infop info) {
    Image image(static_cast<int>(png_get_image_width(png, info)), static_cast<int>(png_get_image_height(png, info)));
    png_set_expand_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xFFFF, PNG_FILLER_AFTER);
    png_set_interlace_handling(png);
    png_read_update_info(png, info);
    const std::size_t rowSize = png_get_rowbytes(png, info);
    std::vector<png_byte> codes(rowSize * static_cast<std::size_t>(image.height()));
    std::vector<png_bytep> rows;
    for (std::size_t start = 0; start < codes.size(); start += rowSize)
        rows.push_back(&codes[start]);
    png_read_image(png, rows.data());

    const png_byte* code = codes.data();
    for (glm::vec4& pixel : image.pixels())
        for (int c = 0; c < 4; ++c, code += 2)
            pixel[c] = static_cast<float>(code[0] << 8 | code[1]) / 65535;
    return image;
}

} // namespace

StoredImage decodePng(std::string_view bytes) {
    ByteReader reader(bytes);
    const Decoder decoder;
    auto* const png = decoder.png;
    auto* const info = decoder.info;
    png_set_read_fn(png, &reader, readBytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); // Ours have a better message.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, reinterpret_cast<png_const_bytep>("cICP"), 1);
    png_read_info(png, info);
    checkImageSize(png_get_image_width(png, info), png_get_image_height(png, info));

    const int type = png_get_color_type(png, info);
    StoredImage stored{.model = (type & PNG_COLOR_MASK_COLOR) != 0 ? StoredImage::Model::Rgb : StoredImage::Model::Grey,
                       .space = colorSpaceOf(png, info)};
    stored.file.integerCoded = true;
    stored.file.hasAlpha = (type & PNG_COLOR_MASK_ALPHA) != 0 || png_get_valid(png, info, PNG_INFO_tRNS) != 0;
    stored.file.image = readPixels(png, info);

    png_read_end(png, info); // These two may follow the pixels.
    png_bytep exif = nullptr;
    if (png_uint_32 size = 0; png_get_eXIf_1(png, info, &size, &exif) != 0)
        stored.orientation = exifOrientation({reinterpret_cast<const char*>(exif), size});
    png_textp texts = nullptr;
    for (int i = png_get_text(png, info, &texts, nullptr) - 1; i >= 0; --i)
        stored.file.metadata[texts[i].key] = texts[i].text;
    return stored;
}

} // namespace isograd
