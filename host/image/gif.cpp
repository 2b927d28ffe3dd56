#include "image/gif.h"

#include "image/palette.h"
#include "isograd/error.h"

#include <gif_lib.h>
#include <glm/common.hpp>

#include <array>
#include <cmath>
#include <memory>
#include <utility>

namespace isograd {
namespace {

constexpr uint8_t kClearIndex = 255;

bool isClear(glm::vec4 pixel) {
    return pixel.a < 0.5F;
}

/// Interleaved gradient noise (Jimenez, "Next Generation Post Processing in Call of Duty", 2014).
float ditherThreshold(int x, int y) {
    return static_cast<float>(glm::fract(52.9829189 * glm::fract(0.06711056 * x + 0.00583715 * y)));
}

class GifWriter {
public:
    GifWriter(int width, int height, const std::vector<glm::vec3>& palette) : width_(width), height_(height) {
        check(file_ ? GIF_OK : GIF_ERROR);
        std::array<GifColorType, 256> colors{};
        std::ranges::transform(palette, colors.begin(), [](glm::vec<3, GifByteType> color) {
            return GifColorType{color.r, color.g, color.b};
        });
        const ColorMapObject map{colors.size(), 8, false, colors.data()};
        EGifSetGifVersion(file_.get(), true);
        check(EGifPutScreenDesc(file_.get(), width, height, 8, kClearIndex, &map));
        constexpr std::array<GifByteType, 3> kLoopForever{1, 0, 0};
        check(EGifPutExtensionLeader(file_.get(), APPLICATION_EXT_FUNC_CODE));
        check(EGifPutExtensionBlock(file_.get(), 11, "NETSCAPE2.0"));
        check(EGifPutExtensionBlock(file_.get(), kLoopForever.size(), kLoopForever.data()));
        check(EGifPutExtensionTrailer(file_.get()));
    }

    void add(std::vector<uint8_t> indices, const GraphicsControlBlock& control) {
        std::array<GifByteType, 4> extension{};
        EGifGCBToExtension(&control, extension.data());
        check(EGifPutExtension(file_.get(), GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));
        check(EGifPutImageDesc(file_.get(), 0, 0, width_, height_, false, nullptr));
        check(EGifPutLine(file_.get(), indices.data(), width_ * height_));
    }

    std::string finish() {
        file_.reset();
        return std::move(bytes_);
    }

private:
    struct Close {
        void operator()(GifFileType* file) const { EGifCloseFile(file, nullptr); }
    };

    static int append(GifFileType* file, const GifByteType* data, int size) {
        static_cast<std::string*>(file->UserData)->append(data, data + size);
        return size;
    }

    static void check(int status) {
        if (status != GIF_OK)
            throw SystemError("cannot encode a GIF");
    }

    int width_;
    int height_;
    std::string bytes_;
    std::unique_ptr<GifFileType, Close> file_{EGifOpen(&bytes_, append, nullptr)};
};

} // namespace

std::string encodeGif(size_t frameCount, float fps, const std::function<Image(size_t)>& frameAt) {
    ColorHistogram histogram;
    bool hasClearPixels = false;
    Image frame;
    for (size_t i = 0; i < frameCount; ++i) {
        frame = frameAt(i);
        for (const glm::vec4& pixel : frame.pixels()) {
            hasClearPixels |= isClear(pixel);
            if (!isClear(pixel))
                histogram.add(255.0F * glm::vec3(pixel));
        }
    }
    Palette palette(histogram.representatives(kClearIndex));

    GifWriter writer(frame.width(), frame.height(), palette.colors());
    std::vector<uint8_t> shown(frame.pixels().size(), kClearIndex);
    // Rounding each frame's end, and not its length, keeps the speed right.
    const auto hundredthsAt = [&](size_t i) { return std::llround(100.0 * static_cast<double>(i) / fps); };
    for (size_t i = 0; i < frameCount; ++i) {
        frame = frameAt(i);
        std::vector<uint8_t> indices;
        for (int y = 0; y < frame.height(); ++y) {
            for (int x = 0; x < frame.width(); ++x) {
                const glm::vec4 pixel = frame.at(x, y);
                const uint8_t index =
                    isClear(pixel) ? kClearIndex : palette.dithered(255.0F * glm::vec3(pixel), ditherThreshold(x, y));
                // In an opaque movie, a pixel that has not changed lets the last frame show, which packs well.
                const bool isKept = std::exchange(shown[indices.size()], index) == index && !hasClearPixels;
                indices.push_back(isKept ? kClearIndex : index);
            }
        }
        writer.add(std::move(indices), {hasClearPixels ? DISPOSE_BACKGROUND : DISPOSE_DO_NOT, false,
                                        static_cast<int>(hundredthsAt(i + 1) - hundredthsAt(i)), kClearIndex});
    }
    return writer.finish();
}

} // namespace isograd
