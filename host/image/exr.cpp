#include "base/text.h"
#include "image/byte_reader.h"
#include "image/codecs.h"
#include "isograd/error.h"

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfOutputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <ImfStringAttribute.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace isograd {
namespace {

/// Lets OpenEXR read bytes that are in memory, without a copy of them.
class MemoryStream : public Imf::IStream {
public:
    explicit MemoryStream(std::string_view bytes) : Imf::IStream("EXR"), bytes_(bytes) {}

    bool read(char* destination, int count) override {
        const auto size = static_cast<std::size_t>(count);
        if (position_ > bytes_.size() || bytes_.copy(destination, size, position_) < size)
            throw Iex::InputExc("Early end of file.");
        position_ += size;
        return position_ < bytes_.size();
    }
    std::uint64_t tellg() override { return position_; }
    void seekg(std::uint64_t position) override { position_ = position; }

private:
    std::string_view bytes_;
    std::uint64_t position_ = 0;
};

/// The channels that supply a picture.
struct Layer {
    int part = 0;
    std::string name;                    ///< Empty for the plain channels of a file with one part.
    std::array<std::string, 4> channels; ///< Red, green, blue and alpha; empty where there is none.
    std::string grey;                    ///< Stands for all three colours if there are none.

    bool hasColor() const { return !channels[0].empty() && !channels[1].empty(); }

    /// Colour comes before grey, and then what is named as a finished picture is before its passes.
    int rank() const {
        const std::string last = lowercase(name.substr(name.rfind('.') + 1));
        const bool isMain = last == "combined" || last == "beauty" || last == "rgba" || last == "rgb" ||
                            last == "image" || lowercase(name) == "color";
        return (hasColor() ? 3 : 0) + (name.empty() ? 2 : isMain ? 1 : 0);
    }
};

/// One layer of a group of channels, or else one for each channel that could be the grey.
std::vector<Layer> layersOfGroup(Layer layer, const std::map<std::string, std::string>& channelsBySuffix) {
    static const std::map<std::string, std::size_t> kSlots = {{"r", 0}, {"red", 0},  {"g", 1}, {"green", 1},
                                                              {"b", 2}, {"blue", 2}, {"a", 3}, {"alpha", 3}};
    std::vector<std::string> greys;
    for (const auto& [suffix, channel] : channelsBySuffix) {
        if (const auto slot = kSlots.find(suffix); slot != kSlots.end())
            layer.channels.at(slot->second) = channel;
        if (channel != layer.channels[3])
            greys.push_back(channel);
    }
    if (layer.hasColor())
        return {layer};
    // Y is luminance unless it is a vector's, and alpha is the last resort.
    if (channelsBySuffix.contains("y") && !channelsBySuffix.contains("x"))
        greys = {channelsBySuffix.at("y")};
    if (greys.empty())
        greys = {layer.channels[3]};
    std::vector<Layer> layers(greys.size(), layer);
    for (std::size_t i = 0; i < greys.size(); ++i)
        layers[i].grey = greys[i];
    return layers;
}

/// Groups the channels of each part by the name before their last dot, or else by the part's name.
std::vector<Layer> layersOf(const Imf::MultiPartInputFile& file) {
    std::vector<Layer> layers;
    for (int part = 0; part < file.parts(); ++part) {
        const Imf::Header& header = file.header(part);
        if (header.hasType() && Imf::isDeepData(header.type()))
            continue;
        std::map<std::string, std::map<std::string, std::string>> groups;
        for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
            const std::string name = channel.name();
            const std::size_t dot = name.rfind('.');
            const std::string unnamed = file.parts() > 1 ? header.name() : "";
            groups[dot == std::string::npos ? unnamed : name.substr(0, dot)][lowercase(name.substr(dot + 1))] = name;
        }
        for (const auto& [name, channels] : groups)
            std::ranges::move(layersOfGroup({part, name}, channels), std::back_inserter(layers));
    }
    return layers;
}

Layer mainLayer(const Imf::MultiPartInputFile& file) {
    const std::vector<Layer> layers = layersOf(file);
    if (layers.empty())
        throw InputError("the EXR file holds no flat image; flatten its deep data first");
    const Layer& best = *std::ranges::max_element(layers, {}, &Layer::rank);
    std::vector<std::string> rivals;
    for (const Layer& layer : layers)
        if (layer.rank() == best.rank())
            rivals.push_back(layer.hasColor() ? layer.name : layer.grey);
    if (rivals.size() > 1)
        throw InputError(fmt::format("the EXR file has several layers that could be the picture: {}. Save the one that "
                                     "you want as a file of its own, or as the plain channels R, G and B",
                                     join(rivals, ", ")));
    return best;
}

void checkWindowSize(const Imath::Box2i& window) {
    checkImageSize(std::int64_t{window.max.x} - window.min.x + 1, std::int64_t{window.max.y} - window.min.y + 1);
}

Image blankImageFor(const Imath::Box2i& window, float alpha = 1) {
    checkWindowSize(window);
    return {window.max.x - window.min.x + 1, window.max.y - window.min.y + 1, {0, 0, 0, alpha}};
}

/// The picture is the display window. Data beyond it is overscan, and where there is none, every channel is 0.
Image framed(Image data, const Imf::Header& header, bool hasAlpha) {
    const Imath::Box2i& from = header.dataWindow();
    const Imath::Box2i& to = header.displayWindow();
    if (from == to)
        return data;
    if (!from.intersects(to))
        throw InputError("the EXR file's pixels all lie outside its display window; set that to the data window");
    Image image = blankImageFor(to, hasAlpha ? 0 : 1);
    for (int y = std::max(from.min.y, to.min.y); y <= std::min(from.max.y, to.max.y); ++y)
        for (int x = std::max(from.min.x, to.min.x); x <= std::min(from.max.x, to.max.x); ++x)
            image.at(x - to.min.x, y - to.min.y) = data.at(x - from.min.x, y - from.min.y);
    return image;
}

Primaries primariesOf(const Imf::Header& header) {
    const Imf::Chromaticities given =
        Imf::hasChromaticities(header) ? Imf::chromaticities(header) : Imf::Chromaticities();
    const auto point = [](const Imath::V2f& xy) { return glm::dvec2(xy.x, xy.y); };
    return {point(given.red), point(given.green), point(given.blue), point(given.white)};
}

Imf::Slice sliceOf(const Image& image, int channel, const Imath::Box2i& window) {
    return Imf::Slice::Make(Imf::FLOAT, &image.at(0, 0)[channel], window, sizeof(glm::vec4),
                            sizeof(glm::vec4) * static_cast<std::size_t>(image.width()));
}

Image readLayer(Imf::MultiPartInputFile& file, const Layer& layer) {
    const Imath::Box2i window = file.header(layer.part).dataWindow();
    Image image = blankImageFor(window);
    const std::array<std::string, 4> channels =
        layer.hasColor()
            ? layer.channels
            : std::array<std::string, 4>{layer.grey, "", "", layer.grey == layer.channels[3] ? "" : layer.channels[3]};
    Imf::FrameBuffer frame;
    for (std::size_t c = 0; c < channels.size(); ++c)
        if (!channels.at(c).empty())
            frame.insert(channels.at(c), sliceOf(image, static_cast<int>(c), window));
    Imf::InputPart part(file, layer.part);
    part.setFrameBuffer(frame);
    part.readPixels(window.min.y, window.max.y);
    if (!layer.hasColor())
        for (glm::vec4& pixel : image.pixels())
            pixel.g = pixel.b = pixel.r;
    return image;
}

/// Luminance with chroma at half the resolution, which only OpenEXR's RGBA interface turns into colours.
Image readLuminanceChroma(std::string_view bytes) {
    MemoryStream stream(bytes);
    Imf::RgbaInputFile file(stream);
    const Imath::Box2i window = file.dataWindow();
    Image image = blankImageFor(window);
    std::vector<Imf::Rgba> row(static_cast<std::size_t>(image.width()));
    file.setFrameBuffer(row.data() - window.min.x, 1, 0);
    for (int y = 0; y < image.height(); ++y) {
        file.readPixels(window.min.y + y);
        for (int x = 0; const Imf::Rgba& pixel : row)
            image.at(x++, y) = {float{pixel.r}, float{pixel.g}, float{pixel.b}, float{pixel.a}};
    }
    return image;
}

/// Opening a file allocates tables as long as the header claims, so the header is first read alone.
void checkClaimedSize(std::string_view bytes) {
    ByteReader reader(bytes);
    reader.take(4);
    auto version = static_cast<int>(reader.integer(4, std::endian::little));
    MemoryStream stream(reader.rest());
    Imf::Header header;
    header.readFrom(stream, version);
    checkWindowSize(header.dataWindow());
}

ImageMetadata metadataOf(const Imf::Header& header) {
    ImageMetadata metadata;
    for (auto attribute = header.begin(); attribute != header.end(); ++attribute)
        if (const auto* text = dynamic_cast<const Imf::StringAttribute*>(&attribute.attribute()))
            metadata[attribute.name()] = text->value();
    metadata.erase("type"); // How the pixels are laid out, which the library adds.
    return metadata;
}

} // namespace

StoredImage decodeExr(std::string_view bytes) {
    try {
        checkClaimedSize(bytes);
        MemoryStream stream(bytes);
        Imf::MultiPartInputFile file(stream);
        const Layer layer = mainLayer(file);
        const Imf::Header& header = file.header(layer.part);
        const bool hasChroma = layer.part == 0 && layer.grey == "Y" && header.channels().findChannel("RY") != nullptr;
        const bool hasAlpha = !layer.channels[3].empty() && layer.channels[3] != layer.grey;
        return {
            .file = {.image = framed(hasChroma ? readLuminanceChroma(bytes) : readLayer(file, layer), header, hasAlpha),
                     .hasAlpha = hasAlpha,
                     .metadata = metadataOf(header)},
            .space = {.primaries = primariesOf(header)}};
    } catch (const Iex::BaseExc& error) {
        throw InputError(fmt::format("the EXR file is truncated or damaged ({})", error.what()));
    }
}

std::string encodeExr(const Image& image, const ImageWriteOptions& options) {
    Imf::Header header(image.width(), image.height());
    for (const auto& [name, value] : options.metadata)
        header.insert(name, Imf::StringAttribute(value));
    Imf::FrameBuffer frame;
    for (int c = 0; c < (options.alpha ? 4 : 3); ++c) {
        const std::string name(1, "RGBA"[c]);
        header.channels().insert(name, Imf::Channel(Imf::FLOAT));
        frame.insert(name, sliceOf(image, c, header.dataWindow()));
    }
    Imf::StdOSStream stream;
    {
        Imf::OutputFile file(stream, header); // Its destructor completes the table of rows.
        file.setFrameBuffer(frame);
        file.writePixels(image.height());
    }
    return stream.str();
}

} // namespace isograd
