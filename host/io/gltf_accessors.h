#pragma once

// TinyGLTF checks neither indices nor ranges, so all goes through these. They throw InputError.

#include "isograd/error.h"

#include <fmt/core.h>
#include <tiny_gltf.h>

#include <string_view>

namespace isograd {

template <typename Item>
const Item& gltfItem(const std::vector<Item>& items, int index, std::string_view what) {
    if (index < 0 || static_cast<size_t>(index) >= items.size())
        throw InputError(fmt::format("there is no {} {}; the file has {}", what, index, items.size()));
    return items[static_cast<size_t>(index)];
}

std::string_view bytesOfView(const tinygltf::Model& model, int view);

/// The first `components` numbers of each of an accessor's elements.
std::vector<double> readAccessor(const tinygltf::Model& model, int index, size_t components);

/// A number or a list of them in an extension, or else the default.
std::vector<double> extensionNumbers(const tinygltf::ExtensionMap& extensions, const std::string& extension,
                                     const std::string& key, std::vector<double> otherwise);

} // namespace isograd
