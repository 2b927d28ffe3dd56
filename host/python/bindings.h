#pragma once

// isograd._core: the public headers as they are. The package's Python files give them their Python manners.

#include "isograd/isograd.h"

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace isograd::python {

namespace nb = nanobind;

template <typename T, ssize_t... Sizes>
using InputArray = nb::ndarray<const T, nb::shape<Sizes...>, nb::c_contig, nb::device::cpu>;
template <typename T>
using OutputArray = nb::ndarray<nb::numpy, T>;

/// An array of numbers of type T that takes the vector over.
template <typename T, typename Element>
OutputArray<T> toArray(std::vector<Element> elements, const std::vector<size_t>& shape) {
    auto* owned = new std::vector<Element>(std::move(elements));
    const nb::capsule owner(owned, [](void* data) noexcept { delete static_cast<std::vector<Element>*>(data); });
    return {owned->data(), shape.size(), shape.data(), owner};
}

template <typename T, size_t N>
OutputArray<T> rowsToArray(std::vector<std::array<T, N>> rows) {
    const size_t count = rows.size();
    return toArray<T>(std::move(rows), {count, N});
}

template <typename T, ssize_t N>
std::vector<std::array<T, N>> copyOfRows(const InputArray<T, -1, N>& array) {
    const auto* rows = reinterpret_cast<const std::array<T, N>*>(array.data());
    return {rows, rows + array.shape(0)};
}

/// With three channels, or four for an alpha.
using PictureArray = InputArray<float, -1, -1, -1>;

OutputArray<float> toArray(Pixels pixels);
Pixels toPixels(const PictureArray& picture);

/// For text that holds a file's name, which need not be UTF-8.
nb::str decoded(const std::string& text);

/// Runs `work` on a thread of its own. Meanwhile this one, without the GIL, looks out for Ctrl-C, and calls the
/// observer's `progress(task, fraction, detail)` and `message(level, text)`. If either raises, or Ctrl-C comes, the
/// work is stopped and waited for, and then the exception goes on.
void runObserved(nb::handle observer, const std::function<void(const Monitor&)>& work);

template <typename Work>
auto observed(nb::handle observer, Work work) {
    std::optional<std::invoke_result_t<Work, const Monitor&>> result;
    runObserved(observer, [&](const Monitor& monitor) { result.emplace(work(monitor)); });
    return std::move(*result);
}

void bindMeshes(nb::module_& module);
void bindOptions(nb::module_& module);
void bindResults(nb::module_& module);
void bindScene(nb::module_& module);

} // namespace isograd::python
