#include "io/dataset.h"

#include "isograd/error.h"
#include "platform/files.h"

#include <fmt/core.h>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>

namespace isograd {
namespace {

namespace fs = std::filesystem;

std::vector<Photograph> readEitherFormat(const fs::path& path) {
    if (lowercaseExtension(path) == ".json")
        return readNerfDataset(path);
    const fs::path folder = fs::is_directory(path) ? path : path.parent_path();
    for (const char* name : {"transforms.json", "transforms_train.json"})
        if (folder == path && fs::exists(folder / name))
            return readNerfDataset(folder / name);
    for (const char* model : {".", "sparse/0", "sparse"}) {
        if (fs::exists(folder / model / "cameras.txt"))
            return readColmapDataset((folder / model).lexically_normal());
        if (fs::exists(folder / model / "cameras.bin"))
            throw InputError(fmt::format("{}: COLMAP's model is binary; write its text with `colmap model_converter "
                                         "--output_type TXT`",
                                         (folder / model).lexically_normal().string()));
    }
    throw InputError(path.string() + ": there is no transforms.json here, and no cameras.txt of COLMAP's");
}

/// Also takes a uniform scale out of its axes.
void requireSound(Photograph& photograph) {
    const auto fail = [&](std::string_view why) {
        throw InputError(fmt::format("the camera of {} {}", photograph.image.string(), why));
    };
    const double volume = glm::determinant(photograph.axes);
    if (volume < 0)
        fail("is mirrored: its matrix has a negative determinant. One axis has the wrong sign");
    photograph.axes /= std::cbrt(volume);
    const glm::dmat3 error = glm::transpose(photograph.axes) * photograph.axes - glm::dmat3(1);
    if (!(glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) < 0.01) ||
        !std::isfinite(glm::length(photograph.position)))
        fail("has a matrix that is no rotation with a translation");
    const Lens& lens = photograph.lens;
    if (!(lens.size.x >= 1 && lens.size.y >= 1 && lens.focalLength.x > 0 && lens.focalLength.y > 0))
        fail("needs a positive size and focal length");
    if (lens.principalPoint != glm::clamp(lens.principalPoint, glm::dvec2(0), lens.size))
        fail("has its principal point outside the picture");
}

} // namespace

std::vector<Photograph> readDataset(const fs::path& path) {
    std::vector<Photograph> photographs = readEitherFormat(path);
    if (photographs.empty())
        throw InputError(path.string() + ": it has no pictures");
    for (Photograph& photograph : photographs)
        requireSound(photograph);
    const glm::dvec3 focus = focusOf(photographs);
    const auto facesAway = [&](const Photograph& each) { return glm::dot(each.position - focus, each.axes[2]) < 0; };
    if (photographs.size() > 2 && std::ranges::all_of(photographs, facesAway))
        throw InputError(path.string() +
                         ": every camera looks away from where their axes meet. A camera looks along its -z with +y "
                         "up; for OpenCV's matrices, negate the second and third columns");
    return photographs;
}

glm::dvec3 focusOf(const std::vector<Photograph>& photographs) {
    // A faint pull towards the origin settles it where the axes are parallel.
    glm::dmat3 normal(1e-6);
    glm::dvec3 sum(0);
    for (const Photograph& photograph : photographs) {
        const glm::dmat3 across = glm::dmat3(1) - glm::outerProduct(photograph.axes[2], photograph.axes[2]);
        normal += across;
        sum += across * photograph.position;
    }
    return glm::inverse(normal) * sum;
}

} // namespace isograd
