#include "io/gltf_accessors.h"

#include "geometry/mesh.h"

#include <cstring>
#include <limits>

namespace isograd {
namespace {

template <typename Component>
double componentAt(const char* bytes, bool isNormalized) {
    Component component;
    std::memcpy(&component, bytes, sizeof(component));
    if (!isNormalized || std::is_floating_point_v<Component>)
        return component;
    return std::max(static_cast<double>(component) / std::numeric_limits<Component>::max(), -1.0);
}

/// Elements of one type in a buffer view.
class Elements {
public:
    Elements(const tinygltf::Model& model, int view, size_t offset, size_t count, int componentType, size_t width)
        : bytes_(bytesOfView(model, view)), type_(componentType),
          size_(std::max(tinygltf::GetComponentSizeInBytes(componentType), 0)),
          stride_(std::max(model.bufferViews[view].byteStride, size_ * width)) {
        if (offset > bytes_.size() || (count > 0 && (count - 1) * stride_ + size_ * width > bytes_.size() - offset))
            throw InputError(fmt::format("an accessor reaches past the end of buffer view {}", view));
        bytes_.remove_prefix(offset);
    }

    double at(size_t element, size_t component, bool isNormalized) const {
        const char* bytes = bytes_.data() + element * stride_ + component * size_;
        switch (type_) {
        case TINYGLTF_COMPONENT_TYPE_BYTE:
            return componentAt<std::int8_t>(bytes, isNormalized);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
            return componentAt<std::uint8_t>(bytes, isNormalized);
        case TINYGLTF_COMPONENT_TYPE_SHORT:
            return componentAt<std::int16_t>(bytes, isNormalized);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
            return componentAt<std::uint16_t>(bytes, isNormalized);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
            return componentAt<std::uint32_t>(bytes, isNormalized);
        case TINYGLTF_COMPONENT_TYPE_FLOAT:
            return componentAt<float>(bytes, isNormalized);
        default:
            throw InputError(fmt::format("an accessor has the unknown component type {}", type_));
        }
    }

private:
    std::string_view bytes_;
    int type_;
    size_t size_;
    size_t stride_;
};

} // namespace

std::string_view bytesOfView(const tinygltf::Model& model, int view) {
    const tinygltf::BufferView& range = gltfItem(model.bufferViews, view, "buffer view");
    const std::vector<unsigned char>& data = gltfItem(model.buffers, range.buffer, "buffer").data;
    if (range.byteOffset > data.size() || range.byteLength > data.size() - range.byteOffset)
        throw InputError(fmt::format("buffer view {} reaches past the end of its buffer", view));
    return {reinterpret_cast<const char*>(data.data()) + range.byteOffset, range.byteLength};
}

std::vector<double> readAccessor(const tinygltf::Model& model, int index, size_t components) {
    const tinygltf::Accessor& accessor = gltfItem(model.accessors, index, "accessor");
    const auto width = static_cast<size_t>(std::max(tinygltf::GetNumComponentsInType(accessor.type), 0));
    if (width < components)
        throw InputError(fmt::format("accessor {} has {} components, and needs {}", index, width, components));
    requireWithinLimits(accessor.count, 0);
    std::vector<double> numbers;
    const auto copy = [&](const Elements& from, size_t element, size_t to) {
        for (size_t k = 0; k < components; ++k)
            numbers[to * components + k] = from.at(element, k, accessor.normalized);
    };
    if (accessor.bufferView >= 0) {
        const Elements dense(model, accessor.bufferView, accessor.byteOffset, accessor.count, accessor.componentType,
                             width);
        numbers.resize(accessor.count * components);
        for (size_t i = 0; i < accessor.count; ++i)
            copy(dense, i, i);
    }
    numbers.resize(accessor.count * components);
    if (const auto& sparse = accessor.sparse; sparse.isSparse) {
        const auto count = static_cast<size_t>(std::max(sparse.count, 0));
        const Elements places(model, sparse.indices.bufferView, sparse.indices.byteOffset, count,
                              sparse.indices.componentType, 1);
        const Elements values(model, sparse.values.bufferView, sparse.values.byteOffset, count, accessor.componentType,
                              width);
        for (size_t i = 0; i < count; ++i) {
            const double place = places.at(i, 0, false);
            if (!(place >= 0 && place < static_cast<double>(accessor.count)))
                throw InputError(fmt::format("accessor {} has no element {}", index, place));
            copy(values, i, static_cast<size_t>(place));
        }
    }
    return numbers;
}

std::vector<double> extensionNumbers(const tinygltf::ExtensionMap& extensions, const std::string& extension,
                                     const std::string& key, std::vector<double> otherwise) {
    if (!extensions.contains(extension) || !extensions.at(extension).Has(key))
        return otherwise;
    const tinygltf::Value& value = extensions.at(extension).Get(key);
    if (value.IsNumber())
        otherwise.front() = value.GetNumberAsDouble();
    for (size_t i = 0; i < std::min(value.ArrayLen(), otherwise.size()); ++i)
        otherwise[i] = value.Get(static_cast<int>(i)).GetNumberAsDouble();
    return otherwise;
}

} // namespace isograd
