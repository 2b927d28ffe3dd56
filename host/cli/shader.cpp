#include "isograd/shader.h"
#include "cli/common.h"
#include "cli/console.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace isograd {
namespace {

size_t countBadPixels(const Pixels& picture) {
    size_t count = 0;
    for (auto pixel = picture.values.begin(); pixel != picture.values.end(); pixel += 3)
        count += std::all_of(pixel, pixel + 3, [](float value) { return std::isfinite(value); }) ? 0 : 1;
    return count;
}

class ShaderCommand : public Command {
public:
    void declare(Options& options) override {
        options
            .positional("FILE", &file_,
                        "A Slang compute shader that writes RWTexture2D<float4> result, or GLSL with a mainImage")
            .required();
        options.add("-o,--output", "FILE", &output_, "A .png, .exr or .pfm (default: the shader's name, as a PNG)");
        options.add("--size", "WxH", &size_, "The picture's size (default: 1280x720)");
        options.add("--time", "SECONDS", &time_, "The value of _Time or iTime (default: 0)");
        options.add("--set", "NAME=VALUE", &inputs_, "An input of a GLSL shader: numbers, or a channel's picture");
        options.add("--entry", "NAME", &entryPoint_, "The entry point, if there are several");
        options.flag("--encoded", &isEncoded_, "The shader's values are already sRGB: write them to PNG as they are");
        options.add("--repeat", "N", &repeat_, "Run N times and report the median time").range(1, 100000);
        device_.declare(options);
        declareJson(options, &json_);
    }

    int run() override {
        const auto [width, height] = parseSize(size_);
        if (output_.empty())
            output_ = file_.filename().replace_extension(".png");
        requirePictureFile(output_, width, height);

        const Engine engine = device_.open();
        ImageShader shader(engine, file_, entryPoint_);
        for (const std::string& input : inputs_)
            shader.set(Override::parse(input));
        std::vector<double> frames(repeat_);
        for (double& frame : frames)
            frame = shader.run(width, height, time_, Console().monitor());
        std::ranges::sort(frames);
        const double seconds = (frames[(frames.size() - 1) / 2] + frames[frames.size() / 2]) / 2;
        shader.write(output_, isEncoded_);

        const size_t badSamples = countBadPixels(shader.picture());
        if (badSamples > 0)
            printMessage(fmt::format("warning: {} pixels are not finite", badSamples));
        if (json_)
            printJson({{"output", output_.string()},
                       {"size", {width, height}},
                       {"device", engine.deviceName()},
                       {"compile_seconds", engine.compileSeconds()},
                       {"compilations", engine.compilations()},
                       {"gpu_seconds", seconds},
                       {"bad_samples", badSamples}});
        else
            printMessage(fmt::format("wrote {} ({}x{}, {:.2f} ms on the device)", output_.string(), width, height,
                                     1000 * seconds));
        return 0;
    }

private:
    std::filesystem::path file_;
    std::filesystem::path output_;
    std::string size_ = "1280x720";
    double time_ = 0;
    std::vector<std::string> inputs_;
    std::string entryPoint_;
    bool isEncoded_ = false;
    int repeat_ = 1;
    DeviceArgument device_;
    bool json_ = false;
};

const Registration<ShaderCommand> kShader("shader",
                                          "Run a compute shader, or a Shadertoy shader, that paints a picture");

} // namespace
} // namespace isograd
