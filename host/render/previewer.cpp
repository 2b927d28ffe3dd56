#include "program/program.h"
#include "render/integrator.h"

#include <cmath>
#include <map>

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

    void add(SampleRange samples, const Film& film, RenderStatistics& statistics) override {
        for (uint32_t sample = samples.first; sample < samples.end(); ++sample) {
            kernel_.set("sample", sample).set("isFirst", isFirst_);
            isFirst_ = false;
            for (Band band; band.end() < view_.size.y;) {
                band = Band::startingAt(view_, band.end(), kMaxBandPixels);
                film.bind(kernel_.set("band", band), band);
                statistics.deviceSeconds += paces_[band.top].run(
                    device_, {view_.size.x, band.rows, 1}, kernel_.compiled().groupSize,
                    [&](Commands& commands) { kernel_.dispatch(commands, view_.size.x, band.rows); });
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
    /// By each band's top row, since the cost of one says nothing of another's.
    std::map<uint32_t, PacedDispatch> paces_;
};

} // namespace

std::unique_ptr<IIntegrator> makePreviewer(const Program& program) {
    return std::make_unique<Previewer>(program);
}

} // namespace isograd
