// transforms.json, as NeRF, Instant NGP and Nerfstudio write it. A frame's own keys replace the file's.

#include "image/image_file.h"
#include "io/dataset.h"
#include "isograd/error.h"
#include "platform/files.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace isograd {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

/// Without the library's own code for it.
std::string reasonOf(const json::exception& error) {
    const std::string message = error.what();
    return message.substr(message.find(' ') + 1);
}

template <typename T>
T valueOf(const json& keys, const char* key) {
    const json& value = keys.at(key);
    try {
        return value.get<T>();
    } catch (const json::exception& error) {
        throw InputError(fmt::format("'{}': {}", key, reasonOf(error)));
    }
}

template <typename T>
T valueOr(const json& keys, const char* key, T fallback) {
    return keys.contains(key) ? valueOf<T>(keys, key) : fallback;
}

/// NeRF's own files leave the extension out, and those made on Windows have backslashes.
fs::path findPicture(const fs::path& folder, std::string name) {
    std::ranges::replace(name, '\\', '/');
    for (const char* extension : {"", ".png", ".jpg", ".jpeg", ".exr", ".JPG"})
        if (fs::path file = (folder / (name + extension)).lexically_normal(); fs::is_regular_file(file))
            return file;
    throw InputError(fmt::format("cannot find the picture '{}'", (folder / name).lexically_normal().string()));
}

/// `keys` has the picture's "w" and "h".
Lens nerfLens(const json& keys) {
    Lens lens{.size = {valueOf<double>(keys, "w"), valueOf<double>(keys, "h")}};
    const auto focalLength = [&](const char* pixels, const char* angle, double side) {
        return keys.contains(angle) && !keys.contains(pixels) ? side / 2 / std::tan(valueOf<double>(keys, angle) / 2)
                                                              : valueOr(keys, pixels, 0.0);
    };
    const glm::dvec2 given(focalLength("fl_x", "camera_angle_x", lens.size.x),
                           focalLength("fl_y", "camera_angle_y", lens.size.y));
    if (given == glm::dvec2(0))
        throw InputError("there is no 'camera_angle_x' or 'fl_x'");
    if (const double angle = valueOr(keys, "camera_angle_x", 1.0); angle > 3.14)
        throw InputError(fmt::format("'camera_angle_x' is in radians, so {} is too wide", angle));
    lens.focalLength = {given.x != 0 ? given.x : given.y, given.y != 0 ? given.y : given.x};
    lens.principalPoint = {valueOr(keys, "cx", lens.size.x / 2), valueOr(keys, "cy", lens.size.y / 2)};
    lens.radial = {valueOr(keys, "k1", 0.0), valueOr(keys, "k2", 0.0), valueOr(keys, "k3", 0.0),
                   valueOr(keys, "k4", 0.0)};
    lens.tangential = {valueOr(keys, "p1", 0.0), valueOr(keys, "p2", 0.0)};
    const auto model = valueOr<std::string>(keys, "camera_model", "OPENCV");
    lens.isFisheye = model.ends_with("FISHEYE") || valueOr(keys, "is_fisheye", false);
    if (!lens.isFisheye && model != "OPENCV" && !model.ends_with("PINHOLE") && !model.ends_with("RADIAL"))
        throw InputError(fmt::format("the camera model {} is no pinhole or fisheye", model));
    return lens;
}

Photograph nerfFrame(json keys, const fs::path& folder, std::optional<glm::ivec2>& usualSize) {
    Photograph photograph{.image = findPicture(folder, valueOf<std::string>(keys, "file_path"))};
    if (keys.contains("mask_path"))
        photograph.mask = findPicture(folder, valueOf<std::string>(keys, "mask_path"));
    const auto rows = valueOf<std::array<std::array<double, 4>, 3>>(keys, "transform_matrix");
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 3; ++column)
            photograph.axes[column][row] = rows[row][column];
        photograph.position[row] = rows[row][3];
    }
    if (!keys.contains("w") || !keys.contains("h")) {
        if (!usualSize) {
            const Image first = readImage(photograph.image).image;
            usualSize = {first.width(), first.height()};
        }
        keys.update({{"w", usualSize->x}, {"h", usualSize->y}});
    }
    photograph.lens = nerfLens(keys);
    return photograph;
}

} // namespace

std::vector<Photograph> readNerfDataset(const fs::path& file) {
    const std::string text = readTextFile(file);
    std::vector<Photograph> photographs;
    std::string place = file.string();
    try {
        json shared = json::parse(text);
        const json frames = std::move(shared.at("frames"));
        std::optional<glm::ivec2> usualSize;
        for (const json& frame : frames) {
            place = fmt::format("{}: frame {}", file.string(), photographs.size());
            json keys = shared;
            keys.update(frame);
            photographs.push_back(nerfFrame(std::move(keys), file.parent_path(), usualSize));
        }
    } catch (const json::exception& error) {
        throw InputError(fmt::format("{}: {}", place, reasonOf(error)));
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", place, error.what()));
    }
    return photographs;
}

} // namespace isograd
