#include "farm/movie.h"

#include "image/gif.h"
#include "image/image_file.h"
#include "isograd/error.h"
#include "platform/files.h"
#include "platform/process.h"

#include <fmt/format.h>

#include <set>

namespace isograd {
namespace {

constexpr const char* kLog = "ffmpeg.log";

/// What most players and editors take in each container.
std::vector<std::string> codecFor(const std::string& extension, bool hasAlpha) {
    if (extension == ".mov")
        return {"-c:v", "prores_ks", "-profile:v", "4444", "-pix_fmt", hasAlpha ? "yuva444p10le" : "yuv444p10le"};
    if (extension == ".webm")
        return {"-c:v", "libvpx-vp9", "-crf", "20", "-b:v", "0", "-pix_fmt", hasAlpha ? "yuva420p" : "yuv420p"};
    return {"-c:v", "libx264", "-crf", "17", "-pix_fmt", "yuv420p", "-movflags", "+faststart"};
}

} // namespace

bool Movie::isNamedBy(const std::filesystem::path& file) {
    return std::set<std::string>{".gif", ".mp4", ".mov", ".webm"}.contains(lowercaseExtension(file));
}

Movie::Movie(std::filesystem::path file, FrameRange frames, const Scene& scene, bool hasAlpha)
    : file_(std::move(file)), folder_(file_.string() + ".frames"), frames_(frames), fps_(scene.animation.value().fps),
      size_(scene.render.width, scene.render.height), hasAlpha_(hasAlpha) {
    const std::string extension = lowercaseExtension(file_);
    if (extension == ".gif") {
        if (fps_ > kMostGifFps || fps_ < kLeastGifFps)
            throw InputError(fmt::format("{}: a GIF shows from {} to {} frames a second, and animation.fps is {}",
                                         file_.string(), kLeastGifFps, kMostGifFps, fps_));
        return;
    }
    if (extension == ".mp4" && hasAlpha)
        throw InputError(file_.string() + ": an MP4 has no alpha; use .mov, .webm or .gif for a transparent movie");
    try {
        runProgram({"ffmpeg", "-version"}, ".", "/dev/null");
    } catch (const std::system_error& error) {
        throw InputError(fmt::format("{}: a video needs the program ffmpeg ({}); install it, or write a .gif",
                                     file_.string(), error.code().message()));
    }
}

std::filesystem::path Movie::framePattern() const {
    return folder_ / "####.png";
}

void Movie::makeFolder() const {
    if (std::error_code error; !std::filesystem::create_directory(folder_, error) && error)
        throw InputError(
            fmt::format("{}: cannot make this folder for the frames: {}", folder_.string(), error.message()));
}

void Movie::encodeVideo(const std::filesystem::path& target) const {
    const std::string extension = lowercaseExtension(file_);
    std::string filters = "scale=out_color_matrix=bt709";
    // H.264 keeps one colour for two by two pixels, so an odd size repeats its last row or column.
    if (const glm::uvec2 odd = size_ % 2U; extension == ".mp4" && odd != glm::uvec2(0))
        filters =
            fmt::format("format=gbrp,pad=iw+{0}:ih+{1},fillborders=right={0}:bottom={1},{2}", odd.x, odd.y, filters);
    // It runs in the folder, so that it takes no part of the user's names for a pattern or a protocol.
    std::vector<std::string> command{"ffmpeg", "-y", "-loglevel", "error", "-framerate", fmt::format("{}", fps_)};
    command.insert(command.end(), {"-start_number", std::to_string(frames_.first), "-i", "%04d.png"});
    command.insert(command.end(), {"-frames:v", std::to_string(frames_.end - frames_.first), "-vf", filters});
    command.insert(command.end(), {"-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1"});
    std::ranges::copy(codecFor(extension, hasAlpha_), std::back_inserter(command));
    command.push_back("movie" + extension);
    if (!runProgram(command, folder_, kLog))
        throw SystemError(fmt::format("{}: ffmpeg failed, and the frames are kept in {}. It said:\n{}", file_.string(),
                                      folder_.string(), readFile(folder_ / kLog)));
    std::filesystem::copy_file(folder_ / command.back(), target, std::filesystem::copy_options::overwrite_existing);
    std::filesystem::remove(folder_ / command.back());
    std::filesystem::remove(folder_ / kLog);
}

void Movie::assemble() const {
    const auto frameFile = [&](size_t index) {
        return numberedPath(framePattern(), frames_.first + static_cast<uint32_t>(index));
    };
    const size_t count = frames_.end - frames_.first;
    if (lowercaseExtension(file_) == ".gif")
        writeFile(file_,
                  encodeGif(count, fps_, [&](size_t i) { return readImage(frameFile(i), Transfer::Linear).image; }));
    else
        writeFileWith(file_, [&](const std::filesystem::path& target) { encodeVideo(target); });
    for (size_t i = 0; i < count; ++i)
        std::filesystem::remove(frameFile(i));
    std::error_code holdsOtherFiles;
    std::filesystem::remove(folder_, holdsOtherFiles);
}

} // namespace isograd
