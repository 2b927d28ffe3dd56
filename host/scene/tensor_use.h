#pragma once

#include "image/image.h"
#include "isograd/tensor.h"
#include "scene/layout.h"

#include <glm/vec3.hpp>

#include <memory>

namespace isograd {

struct Scene;

constexpr size_t kMaxTensorAxes = 4;
constexpr size_t kMaxTensorEntries = size_t{1} << 30;

/// Stands as the field of an image's texels: rows from the top, columns, and linear red, green and blue.
const Field& texelsField();

/// What one field of the type `Tensor` holds, or one image: its entries, or else how they start.
struct TensorUse {
    /// Null while it is as it starts. Copies of a scene share them, so they never change.
    std::shared_ptr<const TensorValues> given;
    uint64_t hashOfGiven = 0;
    /// The file that they were read from, unless they have been replaced since.
    std::filesystem::path file;

    /// Of the start. A grid with none takes it from the fields beside it. An image file's has zeros until a Program has
    /// read it.
    std::vector<size_t> shape;
    /// The start is this number everywhere. With none it is an image's file, or the distances of that shape or else of
    /// a ball.
    std::optional<float> fill;
    std::optional<Record> from;

    const Layout* owner = nullptr;
    const Field* field = nullptr;
    /// Of the owner, in the parameter buffer.
    uint32_t ownerWord = 0;

    bool isTexels() const { return field == &texelsField(); }
    bool isImageFile() const { return isTexels() && !given && !fill; }

    /// Throws an InputError that starts with `where`, and changes nothing, unless they suit the field.
    void give(TensorValues values, const std::string& where);
};

size_t entryCount(const std::vector<size_t>& shape);
/// "[32, 3]".
std::string shapeText(const std::vector<size_t>& shape);
/// Why a field cannot hold a tensor of this shape; empty if it can.
std::string whyUnfit(const std::vector<size_t>& shape, const Field& field);

std::vector<size_t> shapeOf(const Scene& scene, const TensorUse& tensor);
/// Equal for equal entries, and else almost never.
uint64_t hashOf(const Scene& scene, const TensorUse& tensor);

// For texels.
Image imageOf(const TensorValues& texels);
TensorValues tensorOf(const Image& image);

// For a grid.
glm::vec3 gridSize(const Scene& scene, const TensorUse& tensor);
size_t gridResolution(const Scene& scene, const TensorUse& tensor);
/// With about cubic cells, so many along the longest side.
std::vector<size_t> gridShape(const Scene& scene, const TensorUse& tensor, size_t resolution);

} // namespace isograd
