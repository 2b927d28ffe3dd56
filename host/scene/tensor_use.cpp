#include "scene/tensor_use.h"

#include "base/aabb.h"
#include "base/hash.h"
#include "base/text.h"
#include "isograd/error.h"
#include "scene/scene.h"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace isograd {
namespace {

std::string placeOfEntry(const std::vector<size_t>& shape, size_t entry) {
    std::vector<size_t> indices(shape.size());
    for (size_t axis = shape.size(); axis-- > 0; entry /= shape[axis])
        indices[axis] = entry % shape[axis];
    return shapeText(indices);
}

} // namespace

const Field& texelsField() {
    static const Field field{.name = "texels",
                             .kind = FieldKind::Tensor,
                             .limits = Interval{0, FLT_MAX},
                             .isColor = true,
                             .tensor = {.shape = {0, 0, 3}, .fill = 0.5F}};
    return field;
}

size_t entryCount(const std::vector<size_t>& shape) {
    // Past the limit, the product only has to stay past it.
    size_t count = 1;
    for (const size_t length : shape)
        count = std::min(count * std::min(length, kMaxTensorEntries + 1), kMaxTensorEntries + 1);
    return count;
}

std::string shapeText(const std::vector<size_t>& shape) {
    return fmt::format("[{}]", fmt::join(shape, ", "));
}

std::string whyUnfit(const std::vector<size_t>& shape, const Field& field) {
    const auto suits = [](size_t length, size_t wanted) { return wanted == 0 || length == wanted; };
    if (!field.tensor.shape.empty() && !std::ranges::equal(shape, field.tensor.shape, suits)) {
        std::vector<std::string> wanted;
        for (const size_t length : field.tensor.shape)
            wanted.push_back(length == 0 ? "any" : std::to_string(length));
        return fmt::format("must have the shape [{}], not {}", join(wanted, ", "), shapeText(shape));
    }
    if (shape.empty() || shape.size() > kMaxTensorAxes)
        return fmt::format("must have 1 to {} axes, not the shape {}", kMaxTensorAxes, shapeText(shape));
    if (entryCount(shape) == 0 || entryCount(shape) > kMaxTensorEntries)
        return fmt::format("must have 1 to {} entries, not the shape {}", kMaxTensorEntries, shapeText(shape));
    if (&field == &texelsField() && std::max(shape[0], shape[1]) > kMaxImageSide)
        return fmt::format("must have at most {} texels along a side, not the shape {}", kMaxImageSide,
                           shapeText(shape));
    return {};
}

void TensorUse::give(TensorValues values, const std::string& where) {
    if (const std::string reason = whyUnfit(values.shape, *field); !reason.empty())
        throw InputError(fmt::format("{}: {}", where, reason));
    if (isTexels() && entryCount(shape) > 0 && values.shape != shape)
        throw InputError(fmt::format("{}: must keep the image's shape {}, not {}; for another size, replace the image "
                                     "with a table such as {{ shape = {} }}",
                                     where, shapeText(shape), shapeText(values.shape), shapeText(values.shape)));
    if (values.values.size() != entryCount(values.shape))
        throw InputError(fmt::format("{}: the shape {} takes {} numbers, not {}", where, shapeText(values.shape),
                                     entryCount(values.shape), values.values.size()));
    const Interval limits = field->limits.value_or(Interval{-FLT_MAX, FLT_MAX});
    const auto bad =
        std::ranges::find_if_not(values.values, [&](float x) { return x >= limits.low && x <= limits.high; });
    if (bad != values.values.end())
        throw InputError(fmt::format("{}: the entry at {} {}", where,
                                     placeOfEntry(values.shape, static_cast<size_t>(bad - values.values.begin())),
                                     whyInvalid(*bad, FieldKind::Float, field->limits)));
    hashOfGiven = hash64({reinterpret_cast<const char*>(values.values.data()), std::span(values.values).size_bytes()});
    given = std::make_shared<const TensorValues>(std::move(values));
    file.clear();
}

Image imageOf(const TensorValues& texels) {
    Image image(static_cast<int>(texels.shape[1]), static_cast<int>(texels.shape[0]));
    for (size_t i = 0; i < image.pixels().size(); ++i)
        image.pixels()[i] = {texels.values[3 * i], texels.values[3 * i + 1], texels.values[3 * i + 2], 1};
    return image;
}

TensorValues tensorOf(const Image& image) {
    TensorValues texels{{static_cast<size_t>(image.height()), static_cast<size_t>(image.width()), 3}};
    texels.values.reserve(3 * image.pixels().size());
    for (const glm::vec4& color : image.pixels())
        texels.values.insert(texels.values.end(), {color.r, color.g, color.b});
    return texels;
}

glm::vec3 gridSize(const Scene& scene, const TensorUse& tensor) {
    const float* size = &scene.parameters[tensor.ownerWord + tensor.owner->field(tensor.field->tensor.sizeIn)->offset];
    return glm::abs(glm::vec3(size[0], size[1], size[2]));
}

size_t gridResolution(const Scene& scene, const TensorUse& tensor) {
    const Field& resolution = *tensor.owner->field(tensor.field->tensor.resolutionIn);
    return static_cast<size_t>(std::max(scene.parameters[tensor.ownerWord + resolution.offset], 1.0F));
}

std::vector<size_t> gridShape(const Scene& scene, const TensorUse& tensor, size_t resolution) {
    const glm::vec3 size = gridSize(scene, tensor);
    std::vector<size_t> shape = tensor.field->tensor.shape;
    for (int axis = 0; axis < 3; ++axis) {
        const float share = size[axis] / std::max(largest(size), FLT_MIN);
        shape[axis] =
            std::max<size_t>(std::lround(static_cast<float>(resolution) * share), std::min<size_t>(resolution, 2));
    }
    return shape;
}

std::vector<size_t> shapeOf(const Scene& scene, const TensorUse& tensor) {
    if (tensor.given)
        return tensor.given->shape;
    return tensor.shape.empty() ? gridShape(scene, tensor, gridResolution(scene, tensor)) : tensor.shape;
}

uint64_t hashOf(const Scene& scene, const TensorUse& tensor) {
    if (tensor.isImageFile())
        return 0;
    std::string text = shapeText(shapeOf(scene, tensor));
    if (tensor.given) {
        text += fmt::format("given {}", tensor.hashOfGiven);
    } else if (!tensor.fill) {
        const glm::vec3 size = gridSize(scene, tensor);
        text += fmt::format("from {} {} {} {}", tensor.from ? scene.hash(*tensor.from) : 0, size.x, size.y, size.z);
    } else {
        text += fmt::format("fill {}", *tensor.fill);
    }
    return hash64(text);
}

} // namespace isograd
