#include "farm/frames.h"

#include "isograd/error.h"

#include <fmt/format.h>

#include <charconv>

namespace isograd {
namespace {

std::optional<uint32_t> parseFrame(std::string_view text) {
    uint32_t frame = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), frame);
    return error == std::errc() && end == text.end() && frame <= kMaxFrames ? std::optional(frame) : std::nullopt;
}

} // namespace

FrameRange parseFrames(std::string_view text, const Scene& scene) {
    if (!scene.animation)
        throw InputError(fmt::format("{}: --frames needs an [animation] table", scene.file.string()));
    if (text == "all")
        return {0, scene.animation->frameCount()};
    if (const auto count = parseFrame(text); count && *count > 0)
        return {0, *count};
    if (const size_t dash = text.find('-'); dash != std::string_view::npos) {
        const auto first = parseFrame(text.substr(0, dash));
        const auto last = parseFrame(text.substr(dash + 1));
        if (first && last && *first <= *last)
            return {*first, *last + 1};
    }
    throw InputError(fmt::format("--frames takes a count or FIRST-LAST, up to {}, not '{}'", kMaxFrames, text));
}

std::filesystem::path numberedPath(const std::filesystem::path& output, uint32_t frame) {
    std::string stem = output.stem().string();
    if (stem.find('#') == std::string::npos)
        stem += ".####";
    const size_t start = stem.find('#');
    const size_t digits = std::min(stem.find_first_not_of('#', start), stem.size()) - start;
    stem.replace(start, digits, fmt::format("{:0{}}", frame, digits));
    return output.parent_path() / (stem + output.extension().string());
}

} // namespace isograd
