#include "base/files.h"
#include "cli/common.h"
#include "image/image_file.h"
#include "render/shader_runner.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace isograd {
namespace {

bool isBad(const glm::vec4& pixel) {
    return !std::isfinite(pixel.r) || !std::isfinite(pixel.g) || !std::isfinite(pixel.b);
}

class ShaderCommand : public Command {
public:
    void declare(Options& options) override {
        options.positional("FILE", &file_, "A Slang compute shader that writes RWTexture2D<float4> result").required();
        options.add("-o,--output", "FILE", &output_, "A .png, .exr or .pfm (default: the shader's name, as a PNG)");
        options.add("--size", "WxH", &size_, "The picture's size (default: 1280x720)");
        options.add("--time", "SECONDS", &time_, "The value of _Time (default: 0)");
        options.add("--entry", "NAME", &entryPoint_, "The entry point, if there are several");
        options.flag("--encoded", &isEncoded_, "The shader's values are already sRGB: write them to PNG as they are");
        options.add("--repeat", "N", &repeat_, "Run N times and report the median time").range(1, 100000);
        device_.declare(options);
        declareJson(options, &json_);
    }

    int run() override {
        const glm::ivec2 size = parseSize(size_);
        checkImageSize(size.x, size.y);
        readTextFile(file_);
        if (output_.empty())
            output_ = file_.filename().replace_extension(".png");
        imageFormatFor(output_);
        requireWritable(output_);

        const std::unique_ptr<Context> context = device_.open();
        ShaderRunner shader(*context, file_, entryPoint_);
        requireNotAnInput(output_, shader.files());
        std::vector<double> seconds(repeat_);
        for (double& frame : seconds)
            frame = shader.run(size, static_cast<float>(time_));
        const Image image = shader.download();
        writeImage(output_, image, {.transfer = isEncoded_ ? Transfer::Linear : Transfer::Srgb});

        const auto badSamples = std::count_if(image.pixels().begin(), image.pixels().end(), isBad);
        if (badSamples > 0)
            printMessage(fmt::format("warning: {} pixels are not finite", badSamples));
        if (json_)
            printJson({{"output", output_.string()},
                       {"size", {size.x, size.y}},
                       {"device", context->device().info().name},
                       {"compile_seconds", context->compileSeconds()},
                       {"compilations", context->compiler().compilations()},
                       {"gpu_seconds", median(seconds)},
                       {"bad_samples", badSamples}});
        else
            printMessage(fmt::format("wrote {} ({}x{}, {:.2f} ms on the device)", output_.string(), size.x, size.y,
                                     1000 * median(seconds)));
        return 0;
    }

private:
    std::filesystem::path file_;
    std::filesystem::path output_;
    std::string size_ = "1280x720";
    double time_ = 0;
    std::string entryPoint_;
    bool isEncoded_ = false;
    int repeat_ = 1;
    DeviceArgument device_;
    bool json_ = false;
};

const Registration<ShaderCommand> kRegistration("shader", "Run a compute shader that paints a picture");

} // namespace
} // namespace isograd
