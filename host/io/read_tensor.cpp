#include "io/read_tensor.h"

#include "image/image_file.h"
#include "io/npy.h"
#include "io/record_reader.h"
#include "isograd/error.h"
#include "platform/files.h"

#include <fmt/core.h>

#include <algorithm>

namespace isograd {
namespace {

void appendEntries(const Node& node, std::span<const size_t> shape, std::vector<float>& entries) {
    if (shape.empty()) {
        entries.push_back(node.asNumber());
        return;
    }
    if (node.asArray().size() != shape.front())
        node.fail(fmt::format("has {} elements, and the first of its kind {}", node.children.size(), shape.front()));
    for (const Node& child : node.children)
        appendEntries(child, shape.subspan(1), entries);
}

TensorValues nestedEntries(const Node& node) {
    TensorValues tensor;
    for (const Node* first = &node; first != nullptr && first->isArray(); first = first->children.data())
        tensor.shape.push_back(first->children.size());
    appendEntries(node, tensor.shape, tensor.values);
    return tensor;
}

void readStart(const Node& table, const Field& field, TensorUse& tensor) {
    table.asTable({"shape", "fill"});
    if (const Node* fill = table.find("fill"))
        tensor.fill = fill->asNumber(FieldKind::Float, field.limits);
    if (table.find("shape") == nullptr && (field.tensor.isGrid() || entryCount(tensor.shape) > 0) &&
        !field.tensor.shape.empty())
        return;
    const Node& shape = table.require("shape", tensor.isTexels() ? "[256, 256, 3]" : "[16, 3]");
    tensor.shape.clear();
    for (const Node& length : shape.isArray() ? std::span(shape.children) : std::span(&shape, 1))
        tensor.shape.push_back(length.asCount(1, 1U << 24));
    if (const std::string reason = whyUnfit(tensor.shape, field); !reason.empty())
        table.fail(reason);
}

} // namespace

TensorValues readPictureTensor(const std::filesystem::path& file) {
    if (lowercaseExtension(file) == ".npy")
        return readNpy(file);
    const Image image = readImage(file, Transfer::Linear).image;
    TensorValues tensor{.shape = {static_cast<size_t>(image.height()), static_cast<size_t>(image.width()), 4}};
    tensor.values.reserve(4 * image.pixels().size());
    for (const glm::vec4 pixel : image.pixels())
        tensor.values.insert(tensor.values.end(), {pixel.r, pixel.g, pixel.b, pixel.a});
    return tensor;
}

TensorUse readTensorField(const Node* node, const Field& field, Scene& scene) {
    TensorUse tensor{.shape = field.tensor.isGrid() ? std::vector<size_t>() : field.tensor.shape,
                     .fill = field.tensor.holdsDistances ? std::nullopt : std::optional(field.tensor.fill),
                     .field = &field};
    if (node == nullptr && field.tensor.isPicture)
        tensor.shape = {1};
    if (node == nullptr)
        return tensor;
    if (node->isTable()) {
        readStart(*node, field, tensor);
    } else if (node->isArray()) {
        tensor.give(nestedEntries(*node), node->location());
    } else if (node->isString()) {
        const std::filesystem::path file = readExistingFile(*node, scene);
        try {
            tensor.give(field.tensor.isPicture ? readPictureTensor(file) : readNpy(file), file.string());
        } catch (const InputError& error) {
            node->fail(error.what());
        }
        tensor.file = file;
    } else {
        node->failKind(R"(a file such as "values.npy", an array, or a table such as { shape = [16, 3], fill = 0 })");
    }
    return tensor;
}

void placeTensors(Scene& scene, const Layout& layout, uint32_t word) {
    for (const Field& field : layout.fields) {
        if (field.kind != FieldKind::Struct && field.kind != FieldKind::Tensor)
            continue;
        for (uint32_t i = 0; i < std::max(field.length, 1U); ++i) {
            const uint32_t at = word + field.offset + i * field.stride();
            if (field.kind == FieldKind::Struct) {
                placeTensors(scene, *field.layout, at);
                continue;
            }
            // The unused end of an array holds zeros, and so names a tensor that is another's.
            if (TensorUse& tensor = scene.tensors[static_cast<size_t>(scene.parameters[at])];
                tensor.owner == nullptr && !tensor.isTexels() && tensor.field->name == field.name) {
                tensor.owner = &layout;
                tensor.field = &field;
                tensor.ownerWord = word;
            }
        }
    }
}

} // namespace isograd
