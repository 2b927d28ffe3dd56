#include "io/ply_body.h"

#include "base/text.h"
#include "geometry/mesh.h"
#include "isograd/error.h"

#include <fmt/core.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <iterator>
#include <map>
#include <sstream>
#include <utility>

namespace isograd {
namespace {

struct PlyProperty {
    std::string name;
    /// In bytes. Only a list has a count.
    int size = 0;
    int countSize = 0;
};

struct PlyElement {
    std::string name;
    std::size_t count = 0;
    std::vector<PlyProperty> properties;

    /// Assimp loses its place in any other.
    bool isKept() const { return name == "vertex" || name == "face" || name == "tristrips"; }
};

int sizeOfPlyType(const std::string& type) {
    static const std::map<std::string, int> kSizes = {{"char", 1},  {"uchar", 1},   {"int8", 1},   {"uint8", 1},
                                                      {"short", 2}, {"ushort", 2},  {"int16", 2},  {"uint16", 2},
                                                      {"int", 4},   {"uint", 4},    {"int32", 4},  {"uint32", 4},
                                                      {"float", 4}, {"float32", 4}, {"double", 8}, {"float64", 8}};
    if (!kSizes.contains(type))
        throw InputError(fmt::format("its header has the unknown type '{}'", type));
    return kSizes.at(type);
}

class PlyWalker {
public:
    explicit PlyWalker(std::string_view bytes) : rest_(bytes) {}

    bool isText() const { return format_ == "ascii"; }

    /// Returns it without comments, and with a byte of padding at the start of each entry: Assimp would skip a binary
    /// body's first byte if that is a line end's.
    std::string readHeader() {
        if (lowercase(takeLine()) != "ply")
            throw InputError("it does not begin with 'ply'");
        std::string header = "ply\n";
        for (std::string line = takeLine(); line != "end_header"; line = takeLine())
            header += declare(line);
        if (!isText() && format_ != "binary_little_endian" && format_ != "binary_big_endian")
            throw InputError(fmt::format("its header has the unknown format '{}'", format_));
        requireWithinLimits(countOf("vertex"), countOf("face"));
        if (countOf("vertex") == 0)
            throw InputError("it has no vertices");
        return header + "end_header\n";
    }

    /// Returns the body that goes with that header. Text has one line for each entry.
    std::string readBody(std::vector<glm::vec2>& cornerCoordinates) {
        std::vector<float> listed;
        for (const PlyElement& element : elements_) {
            const std::size_t before = body_.size();
            for (std::size_t entry = 0; entry < element.count && !element.properties.empty(); ++entry) {
                body_ += isText() ? "0 " : "0";
                try {
                    for (const PlyProperty& property : element.properties)
                        readProperty(property, listed);
                } catch (const InputError& error) {
                    throw InputError(
                        fmt::format("{} {} of {}: {}", element.name, entry + 1, element.count, error.what()));
                }
                body_ += isText() ? "\n" : "";
            }
            body_.resize(element.isKept() ? body_.size() : before);
        }
        if (isText() ? !trim(rest_).empty() : rest_.size() > 2)
            throw InputError("it holds more than its header says");
        for (std::size_t i = 0; i + 1 < listed.size(); i += 2)
            cornerCoordinates.emplace_back(listed[i], listed[i + 1]);
        return std::move(body_);
    }

private:
    std::string takeLine() {
        const std::size_t end = rest_.find('\n');
        if (end == std::string_view::npos)
            throw InputError("it is cut short before 'end_header'");
        return std::string(trim(std::exchange(rest_, rest_.substr(end + 1)).substr(0, end)));
    }

    std::string declare(const std::string& line) {
        std::istringstream stream(line);
        const std::vector<std::string> words{std::istream_iterator<std::string>(stream), {}};
        const bool isProperty = words.size() >= 3 && words[0] == "property" && !elements_.empty();
        if (words.size() == 3 && words[0] == "format")
            format_ = words[1];
        else if (words.size() == 3 && words[0] == "element")
            elements_.push_back({words[1], static_cast<std::size_t>(wholeNumber(parse(words[2])))});
        else if (isProperty && words.size() == 3)
            elements_.back().properties.push_back({words[2], sizeOfPlyType(words[1])});
        else if (isProperty && words.size() == 5 && words[1] == "list")
            elements_.back().properties.push_back({words[4], sizeOfPlyType(words[3]), sizeOfPlyType(words[2])});
        else if (!words.empty() && (words[0] == "property" || words[0] == "element"))
            throw InputError(fmt::format("its header has the broken line '{}'", line));
        else
            return {};
        if (words[0] != "format" && !elements_.back().isKept())
            return {};
        return join(words, " ") + (words.back() == "texcoord" ? "_\n" : "\n") +
               (words[0] == "element" ? "property uchar padding\n" : "");
    }

    std::size_t countOf(const std::string& name) const {
        const auto found = std::ranges::find(elements_, name, &PlyElement::name);
        return found == elements_.end() ? 0 : found->count;
    }

    void readProperty(const PlyProperty& property, std::vector<float>& listed) {
        const double count = property.countSize == 0 ? 1 : wholeNumber(take(property.countSize, false));
        for (std::size_t i = 0; i < static_cast<std::size_t>(count); ++i)
            if (const double value = take(property.size, true); property.name == "texcoord")
                listed.push_back(static_cast<float>(value));
    }

    static double wholeNumber(double number) {
        if (!(number >= 0 && number < 1e15) || number != std::floor(number))
            throw InputError(fmt::format("{} is no count", number));
        return number;
    }

    static double parse(std::string_view word) {
        double number = 0;
        const char* end = word.data() + word.size();
        if (std::from_chars(word.data() + (word.starts_with('+') ? 1 : 0), end, number).ptr != end)
            throw InputError(fmt::format("'{:.20}' is no number", word));
        return number;
    }

    double take(int size, bool isFloat) {
        constexpr std::string_view kSpace = " \t\r\n";
        rest_.remove_prefix(isText() ? std::min(rest_.find_first_not_of(kSpace), rest_.size()) : 0);
        const std::size_t length = isText() ? std::min(rest_.find_first_of(kSpace), rest_.size()) : size;
        if (rest_.empty() || length > rest_.size())
            throw InputError("the file is cut short");
        const std::string_view word = std::exchange(rest_, rest_.substr(length)).substr(0, length);
        body_ += word;
        if (isText()) {
            body_ += ' ';
            return parse(word);
        }
        std::uint64_t bits = 0;
        const bool isBig = format_.size() == std::string_view("binary_big_endian").size();
        for (int i = 0; i < size; ++i)
            bits = bits << 8 | static_cast<std::uint8_t>(word[isBig ? i : size - 1 - i]);
        if (!isFloat)
            return static_cast<double>(bits);
        return size == 8 ? std::bit_cast<double>(bits) : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    }

    std::string_view rest_;
    std::string format_;
    std::vector<PlyElement> elements_;
    std::string body_;
};

} // namespace

std::vector<glm::vec2> vetPly(std::string& bytes) {
    PlyWalker walker(std::string_view(bytes).substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0));
    const std::string header = walker.readHeader();
    std::vector<glm::vec2> cornerCoordinates;
    bytes = walker.readBody(cornerCoordinates).insert(0, header);
    return cornerCoordinates;
}

} // namespace isograd
