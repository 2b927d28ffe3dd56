#pragma once

#include "io/node.h"
#include "scene/scene.h"

namespace isograd {

/// As a `[Picture]` takes a file.
TensorValues readPictureTensor(const std::filesystem::path& file);

/// Reads a file's name, nested arrays, or a table with a shape and a fill. A null `node` gives the field's start.
/// `field` need only last until `placeTensors`.
TensorUse readTensorField(const Node* node, const Field& field, Scene& scene);

/// Tells the tensors of a value that has just been laid out where they are.
void placeTensors(Scene& scene, const Layout& layout, uint32_t word);

} // namespace isograd
