// Reads JPEG through libjpeg-turbo.

#include "image/codecs.h"
#include "isograd/error.h"

#include <fmt/format.h>
#include <jpeglib.h>
// It needs the one above.
#include <jerror.h>

#include <array>
#include <cstdlib>
#include <memory>

namespace isograd {
namespace {

constexpr int kExifMarker = JPEG_APP0 + 1;
constexpr int kProfileMarker = JPEG_APP0 + 2;

[[noreturn]] void failJpeg(j_common_ptr jpeg) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    jpeg->err->format_message(jpeg, message.data());
    throw InputError(fmt::format("the JPEG file is truncated, damaged or of an unusual kind ({})", message.data()));
}

/// After these warnings the library would make up the pixels that are missing.
void failIfPixelsAreLost(j_common_ptr jpeg, int /*level*/) {
    const int code = jpeg->err->msg_code;
    if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC)
        failJpeg(jpeg);
}

void readMarkers(jpeg_decompress_struct& jpeg, StoredImage& stored) {
    for (jpeg_saved_marker_ptr marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
        const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
        if (marker->marker == kExifMarker && data.starts_with("Exif"))
            stored.orientation = exifOrientation(data);
        if (const std::size_t split = data.find('='); marker->marker == JPEG_COM && split != std::string_view::npos)
            stored.file.metadata.emplace(data.substr(0, split), data.substr(split + 1));
    }
    JOCTET* profile = nullptr;
    if (unsigned size = 0; jpeg_read_icc_profile(&jpeg, &profile, &size) != FALSE) {
        const std::unique_ptr<JOCTET, decltype(&std::free)> owner(profile, std::free);
        stored.space.profile.assign(profile, profile + size);
    }
}

} // namespace

StoredImage decodeJpeg(std::string_view bytes) {
    jpeg_error_mgr errors{};
    jpeg_decompress_struct jpeg{.err = jpeg_std_error(&errors)};
    errors.error_exit = failJpeg;
    errors.emit_message = failIfPixelsAreLost;
    jpeg_create_decompress(&jpeg);
    const std::unique_ptr<jpeg_decompress_struct, decltype(&jpeg_destroy_decompress)> owner(&jpeg,
                                                                                            jpeg_destroy_decompress);
    jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    for (const int marker : {kExifMarker, kProfileMarker, JPEG_COM})
        jpeg_save_markers(&jpeg, marker, 0xFFFF);
    jpeg_read_header(&jpeg, TRUE);

    StoredImage stored{.file = {.image = Image(static_cast<int>(jpeg.image_width), static_cast<int>(jpeg.image_height)),
                                .integerCoded = true}};
    readMarkers(jpeg, stored);
    const bool isCmyk = jpeg.out_color_space == JCS_CMYK;
    if (isCmyk || jpeg.out_color_space == JCS_GRAYSCALE)
        stored.model = isCmyk ? StoredImage::Model::Cmyk : StoredImage::Model::Grey;
    jpeg.out_color_space = isCmyk ? JCS_CMYK : JCS_EXT_RGBA;
    // Adobe's programs store the absence of ink, and others have followed them.
    const bool isInverted = isCmyk && jpeg.saw_Adobe_marker != FALSE;

    jpeg_start_decompress(&jpeg);
    Image& image = stored.file.image;
    std::vector<JSAMPLE> row(std::size_t{4} * jpeg.output_width);
    for (int y = 0; y < image.height(); ++y) {
        JSAMPROW code = row.data();
        jpeg_read_scanlines(&jpeg, &code, 1);
        for (int x = 0; x < image.width(); ++x, code += 4) {
            const glm::vec4 codes(code[0], code[1], code[2], code[3]);
            image.at(x, y) = (isInverted ? 255.0F - codes : codes) / 255.0F;
        }
    }
    jpeg_finish_decompress(&jpeg);
    return stored;
}

} // namespace isograd
