// NumPy's format, as numpy.lib.format specifies it: a magic string, a version, a Python dictionary and the entries.

#include "io/npy.h"

#include "isograd/error.h"
#include "platform/files.h"
#include "scene/tensor_use.h"

#include <fmt/format.h>
#include <glm/gtc/packing.hpp>

#include <bit>
#include <charconv>
#include <regex>

namespace isograd {
namespace {

constexpr std::string_view kNpyMagic = "\x93NUMPY";
/// NumPy's own limit.
constexpr size_t kMaxHeaderBytes = 10'000;

struct NpyHeader {
    /// 'f', 'i', 'u' or 'b'.
    char kind = 'f';
    size_t width = 4;
    bool isBigEndian = false;
    bool isFortranOrder = false;
    std::vector<size_t> shape;
};

uint64_t unsignedFrom(std::string_view bytes, bool isBigEndian) {
    uint64_t bits = 0;
    for (size_t i = 0; i < bytes.size(); ++i)
        bits = bits << 8U | static_cast<uint8_t>(bytes[isBigEndian ? i : bytes.size() - 1 - i]);
    return bits;
}

float entryFrom(std::string_view bytes, const NpyHeader& header) {
    const uint64_t bits = unsignedFrom(bytes, header.isBigEndian);
    const size_t spare = 64 - 8 * header.width;
    if (header.kind == 'i')
        return static_cast<float>(static_cast<int64_t>(bits << spare) >> spare);
    if (header.kind != 'f')
        return static_cast<float>(bits);
    if (header.width == 2)
        return glm::unpackHalf1x16(static_cast<uint16_t>(bits));
    return header.width == 4 ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                             : static_cast<float>(std::bit_cast<double>(bits));
}

NpyHeader parseNpyHeader(const std::string& text) {
    static const std::regex kType(R"(['"]descr['"]\s*:\s*['"]([<>|=])(f[248]|[iu][1248]|b1)['"])");
    static const std::regex kOrder(R"(['"]fortran_order['"]\s*:\s*True)");
    static const std::regex kShape(R"(['"]shape['"]\s*:\s*\(([\d\s,L]{0,200})\))");
    std::smatch type;
    std::smatch shape;
    if (!std::regex_search(text, type, kType))
        throw InputError("it holds something other than floats or integers; save an array of float32");
    if (!std::regex_search(text, shape, kShape))
        throw InputError("its header has no shape");
    NpyHeader header{type.str(2)[0], std::stoul(type.str(2).substr(1)), type[1] == ">",
                     std::regex_search(text, kOrder)};
    const std::string lengths = shape[1];
    for (const char* at = lengths.data(); *at != '\0';) {
        size_t length = SIZE_MAX;
        const char* end = std::from_chars(at, lengths.data() + lengths.size(), length).ptr;
        if (end != at)
            header.shape.push_back(length);
        at = std::max(end, at + 1);
    }
    return header;
}

/// Where the file has an entry, which is counted with the last axis fastest.
size_t fortranPlace(size_t entry, const std::vector<size_t>& shape) {
    size_t place = 0;
    for (size_t axis = shape.size(); axis-- > 0; entry /= shape[axis])
        place = place * shape[axis] + entry % shape[axis];
    return place;
}

TensorValues decodeNpy(std::string_view bytes) {
    if (bytes.starts_with("PK"))
        throw InputError("it is an archive, as numpy.savez and torch.save write; save one array with numpy.save");
    if (!bytes.starts_with(kNpyMagic) || bytes.size() < 12)
        throw InputError("it is no .npy file; save it with numpy.save");
    const size_t start = bytes[6] == 1 ? 10 : 12;
    const size_t length = unsignedFrom(bytes.substr(8, start - 8), false);
    if (length > std::min(kMaxHeaderBytes, bytes.size() - start))
        throw InputError("its header is damaged or cut short");
    const NpyHeader header = parseNpyHeader(std::string(bytes.substr(start, length)));
    bytes.remove_prefix(start + length);

    const size_t count = entryCount(header.shape);
    if (count > kMaxTensorEntries)
        throw InputError(
            fmt::format("its shape {} has more than {} entries", shapeText(header.shape), kMaxTensorEntries));
    if (bytes.size() != count * header.width)
        throw InputError(fmt::format("its shape {} takes {} bytes, and it has {}", shapeText(header.shape),
                                     count * header.width, bytes.size()));
    TensorValues tensor{header.shape, std::vector<float>(count)};
    for (size_t i = 0; i < count; ++i) {
        const size_t place = header.isFortranOrder ? fortranPlace(i, header.shape) : i;
        tensor.values[i] = entryFrom(bytes.substr(place * header.width, header.width), header);
    }
    return tensor;
}

} // namespace

TensorValues readNpy(const std::filesystem::path& file) {
    const std::string bytes = readFile(file);
    try {
        return decodeNpy(bytes);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", file.string(), error.what()));
    }
}

std::string encodeNpy(const TensorValues& tensor) {
    if (tensor.shape.empty() || tensor.shape.size() > kMaxTensorAxes ||
        entryCount(tensor.shape) != tensor.values.size())
        throw InputError(
            fmt::format("{} numbers make no tensor of the shape {}", tensor.values.size(), shapeText(tensor.shape)));
    constexpr size_t kAlignment = 64;
    std::string header =
        fmt::format("{{'descr': '{}f4', 'fortran_order': False, 'shape': ({},), }}",
                    std::endian::native == std::endian::big ? '>' : '<', fmt::join(tensor.shape, ", "));
    header.append(kAlignment - 1 - (10 + header.size()) % kAlignment, ' ') += '\n';
    std::string bytes(kNpyMagic);
    bytes += {1, 0, static_cast<char>(header.size() % 256), static_cast<char>(header.size() / 256)};
    return bytes.append(header).append(reinterpret_cast<const char*>(tensor.values.data()),
                                       tensor.values.size() * sizeof(float));
}

} // namespace isograd
