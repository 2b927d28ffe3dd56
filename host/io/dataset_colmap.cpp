// COLMAP's text model: https://colmap.github.io/format.html

#include "base/text.h"
#include "io/dataset.h"
#include "isograd/error.h"
#include "platform/files.h"

#include <fmt/core.h>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <map>
#include <sstream>
#include <utility>

namespace isograd {
namespace {

namespace fs = std::filesystem;

/// Calls `read` with each line that is no comment, and adds the file and the line to its errors.
void forEachLine(const fs::path& file, const std::function<void(std::istringstream&)>& read) {
    std::istringstream text(readTextFile(file));
    int number = 0;
    for (std::string line; std::getline(text, line);) {
        ++number;
        try {
            if (std::istringstream words{std::string(trim(line))}; !line.starts_with('#'))
                read(words);
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}:{}: {}", file.string(), number, error.what()));
        }
    }
}

Lens colmapLens(std::istringstream& words) {
    Lens lens;
    double focal = 0;
    auto& [k1, k2, k3, k4, k5, k6] = lens.radial;
    double* fx = &lens.focalLength.x;
    double* fy = &lens.focalLength.y;
    double* cx = &lens.principalPoint.x;
    double* cy = &lens.principalPoint.y;
    double* p1 = &lens.tangential.x;
    double* p2 = &lens.tangential.y;
    const std::map<std::string, std::vector<double*>> models = {
        {"SIMPLE_PINHOLE", {&focal, cx, cy}},
        {"PINHOLE", {fx, fy, cx, cy}},
        {"SIMPLE_RADIAL", {&focal, cx, cy, &k1}},
        {"RADIAL", {&focal, cx, cy, &k1, &k2}},
        {"OPENCV", {fx, fy, cx, cy, &k1, &k2, p1, p2}},
        {"FULL_OPENCV", {fx, fy, cx, cy, &k1, &k2, p1, p2, &k3, &k4, &k5, &k6}},
        {"SIMPLE_RADIAL_FISHEYE", {&focal, cx, cy, &k1}},
        {"RADIAL_FISHEYE", {&focal, cx, cy, &k1, &k2}},
        {"OPENCV_FISHEYE", {fx, fy, cx, cy, &k1, &k2, &k3, &k4}}};
    std::string model;
    words >> model >> lens.size.x >> lens.size.y;
    if (!models.contains(model))
        throw InputError(
            fmt::format("the camera model '{}' is not known; run `colmap image_undistorter` first", model));
    for (double* parameter : models.at(model))
        if (!(words >> *parameter))
            throw InputError(fmt::format("{} takes a size and {} numbers", model, models.at(model).size()));
    if (focal != 0)
        lens.focalLength = glm::dvec2(focal);
    lens.isFisheye = model.ends_with("FISHEYE");
    return lens;
}

/// COLMAP keeps `images` and `masks` beside the model's folder, or beside the one above.
std::optional<fs::path> findBeside(const fs::path& model, const char* folder, const std::string& name) {
    for (const char* above : {".", "..", "../.."})
        if (fs::path file = (model / above / folder / name).lexically_normal(); fs::is_regular_file(file))
            return file;
    return std::nullopt;
}

Photograph colmapImage(std::istringstream& words, const std::map<int64_t, Lens>& lenses, const fs::path& folder) {
    int64_t id = 0;
    int64_t camera = 0;
    glm::dquat turn;
    glm::dvec3 shift;
    std::string name;
    words >> id >> turn.w >> turn.x >> turn.y >> turn.z >> shift.x >> shift.y >> shift.z >> camera >> std::ws;
    if (!std::getline(words, name))
        throw InputError("expected IMAGE_ID QW QX QY QZ TX TY TZ CAMERA_ID NAME");
    if (!lenses.contains(camera))
        throw InputError(fmt::format("cameras.txt has no camera {}", camera));
    std::optional<fs::path> image = findBeside(folder, "images", name);
    image = image ? image : findBeside(folder, ".", name);
    if (!image)
        throw InputError(fmt::format("cannot find the picture '{}' in a folder 'images' beside the model", name));
    // It takes the world to a camera that looks along +z, with y down.
    const glm::dmat3 toWorld = glm::transpose(glm::mat3_cast(glm::normalize(turn)));
    return {*image,
            findBeside(folder, "masks", name + ".png"),
            -(toWorld * shift),
            {toWorld[0], -toWorld[1], -toWorld[2]},
            lenses.at(camera)};
}

} // namespace

std::vector<Photograph> readColmapDataset(const fs::path& folder) {
    std::map<int64_t, Lens> lenses;
    forEachLine(folder / "cameras.txt", [&](std::istringstream& words) {
        if (int64_t id = 0; words >> id)
            lenses[id] = colmapLens(words);
    });
    std::vector<Photograph> photographs;
    // A line of points, which may be empty, follows each picture's.
    bool isOfPoints = false;
    forEachLine(folder / "images.txt", [&](std::istringstream& words) {
        if (std::exchange(isOfPoints, false) || words.view().empty())
            return;
        photographs.push_back(colmapImage(words, lenses, folder));
        isOfPoints = true;
    });
    std::ranges::sort(photographs, {}, &Photograph::image);
    return photographs;
}

} // namespace isograd
