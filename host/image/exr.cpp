#include "base/error.h"
#include "base/text.h"
#include "image/byte_reader.h"
#include "image/codecs.h"

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfOutputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>
#include <ImfStringAttribute.h>
#include <fmt/format.h>

#include <array>
#include <optional>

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
    std::array<std::string, 4> channels; ///< Red, green, blue and alpha; empty where there is none.
    std::string grey;                    ///< Stands for all three colours if there are none.
    bool isMain = false;                 ///< Named as the finished picture is, rather than as one of its passes.

    bool hasColor() const { return !channels[0].empty() && !channels[1].empty(); }
    int rank() const { return (hasColor() ? 2 : 0) + (isMain ? 1 : 0); }
};

/// Groups the channels of a part by the name before their last dot.
std::map<std::string, Layer> layersOf(const Imf::Header& header, int part) {
    static const std::map<std::string, std::size_t> kSlots = {{"r", 0}, {"red", 0},  {"g", 1}, {"green", 1},
                                                              {"b", 2}, {"blue", 2}, {"a", 3}, {"alpha", 3}};
    std::map<std::string, Layer> layers;
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
        const std::string name = lowercase(channel.name());
        const std::size_t split = name.rfind('.') + 1; // 0 if there is no dot.
        const std::string prefix = name.substr(0, split);
        const std::string suffix = name.substr(split);
        Layer& layer = layers[prefix];
        layer.part = part;
        layer.isMain = prefix.empty() || prefix.ends_with("combined.") || prefix.ends_with("beauty.") ||
                       prefix.ends_with("rgba.") || prefix == "color.";
        if (const auto slot = kSlots.find(suffix); slot != kSlots.end())
            layer.channels.at(slot->second) = channel.name();
        // Luminance is the best grey, and alpha the last resort.
        if (layer.grey.empty() || suffix == "y" || layer.grey == layer.channels[3])
            layer.grey = channel.name();
    }
    return layers;
}

Layer mainLayer(const Imf::MultiPartInputFile& file) {
    std::optional<Layer> best;
    for (int part = 0; part < file.parts(); ++part) {
        const Imf::Header& header = file.header(part);
        if (header.hasType() && Imf::isDeepData(header.type()))
            continue;
        for (const auto& [prefix, layer] : layersOf(header, part))
            if (!best || layer.rank() > best->rank())
                best = layer;
    }
    if (!best)
        throw InputError("the EXR file holds no flat image; flatten its deep data first");
    return *best;
}

Image blankImageFor(const Imath::Box2i& window) {
    return {window.max.x - window.min.x + 1, window.max.y - window.min.y + 1};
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
    const Imath::Box2i window = header.dataWindow();
    checkImageSize(std::int64_t{window.max.x} - window.min.x + 1, std::int64_t{window.max.y} - window.min.y + 1);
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

ImageFile decodeExr(std::string_view bytes) {
    try {
        checkClaimedSize(bytes);
        MemoryStream stream(bytes);
        Imf::MultiPartInputFile file(stream);
        const Layer layer = mainLayer(file);
        const Imf::Header& header = file.header(layer.part);
        const bool hasChroma = layer.part == 0 && layer.grey == "Y" && header.channels().findChannel("RY") != nullptr;
        return {.image = hasChroma ? readLuminanceChroma(bytes) : readLayer(file, layer),
                .integerCoded = false,
                .hasAlpha = !layer.channels[3].empty() && layer.channels[3] != layer.grey,
                .metadata = metadataOf(header)};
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
