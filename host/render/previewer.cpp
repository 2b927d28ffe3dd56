#include "program/program.h"
#include "render/integrator.h"
#include "render/pacer.h"

#include <cmath>

namespace isograd {
namespace {

class Previewer final : public IIntegrator {
public:
    explicit Previewer(const Program& program)
        : device_(program.context().device()), kernel_(program.kernel("kernels.preview")),
          status_(device_, sizeof(Status)) {
        kernel_.bind("status", status_);
    }

    void restart(const View& view, uint32_t totalSamples) override {
        view_ = view;
        isFirst_ = true;
        // Samples do part of the filtering, so each covers less of the pixel.
        kernel_.set("footprint", std::max(1 / std::sqrt(static_cast<float>(totalSamples)), 0.125F));
    }

    void add(SampleRange samples, const Buffer& picture, RenderStatistics& statistics) override {
        for (uint32_t sample = samples.first; sample < samples.end(); ++sample) {
            kernel_.set("sample", sample).set("isFirst", isFirst_);
            isFirst_ = false;
            for (Band band; band.end() < view_.size.y;) {
                band = Band::startingAt(view_, band.end(), static_cast<size_t>(pixelsPerSubmit_.amount()));
                kernel_.set("band", band).bind("picture", band.of(picture, sizeof(glm::vec4)));
                const double seconds = kernel_.run(view_.size.x, band.rows);
                pixelsPerSubmit_.record(static_cast<double>(band.pixels()), seconds);
                statistics.deviceSeconds += seconds;
            }
        }
        const Status status = status_.download<Status>().front();
        statistics.badSamples += status.badSamples;
        if (status.badSamples > 0)
            status_.fill();
    }

private:
    Device& device_;
    Kernel kernel_;
    Buffer status_;
    View view_;
    bool isFirst_ = true;
    Pacer pixelsPerSubmit_{1 << 18, kSubmitSeconds};
};

} // namespace

std::unique_ptr<IIntegrator> makePreviewer(const Program& program) {
    return std::make_unique<Previewer>(program);
}

} // namespace isograd
