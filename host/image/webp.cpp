// Reads WebP through libwebp.

#include "image/codecs.h"
#include "isograd/error.h"

#include <webp/decode.h>
#include <webp/demux.h>

#include <memory>

namespace isograd {
namespace {

/// Empty if the file has none of this name.
std::string_view chunkOf(const WebPDemuxer& file, const char* name) {
    WebPChunkIterator found{};
    WebPDemuxGetChunk(&file, name, 1, &found);
    const WebPData chunk = found.chunk;
    WebPDemuxReleaseChunkIterator(&found);
    return {reinterpret_cast<const char*>(chunk.bytes), chunk.size};
}

} // namespace

StoredImage decodeWebp(std::string_view bytes) {
    constexpr const char* kDamaged = "the WebP file is truncated or damaged";
    const WebPData data = {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
    const std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> file(WebPDemux(&data), WebPDemuxDelete);
    WebPBitstreamFeatures features{};
    if (!file || WebPGetFeatures(data.bytes, data.size, &features) != VP8_STATUS_OK)
        throw InputError(kDamaged);
    if (features.has_animation != 0)
        throw InputError("the WebP file is an animation; save one of its frames as a picture");

    StoredImage stored{.file = {Image(features.width, features.height), true, features.has_alpha != 0},
                       .space = {.profile = std::string(chunkOf(*file, "ICCP"))},
                       .orientation = exifOrientation(chunkOf(*file, "EXIF"))};
    std::vector<std::uint8_t> codes(4 * stored.file.image.pixels().size());
    if (WebPDecodeRGBAInto(data.bytes, data.size, codes.data(), codes.size(), 4 * features.width) == nullptr)
        throw InputError(kDamaged);
    for (const std::uint8_t* code = codes.data(); glm::vec4 & pixel : stored.file.image.pixels()) {
        pixel = glm::vec4(code[0], code[1], code[2], code[3]) / 255.0F;
        code += 4;
    }
    return stored;
}

} // namespace isograd
