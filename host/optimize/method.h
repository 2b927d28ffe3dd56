#pragma once

#include "optimize/fitter.h"
#include "optimize/objective.h"

namespace isograd {

/// One way to take a fit's steps. `Fitter` describes the functions.
class FitMethod {
public:
    explicit FitMethod(Program& fitted);
    FitMethod(const FitMethod&) = delete;
    FitMethod& operator=(const FitMethod&) = delete;
    virtual ~FitMethod() = default;

    virtual bool step() = 0;
    virtual double progress() const = 0;
    virtual void resume() = 0;
    virtual void keepBest() = 0;
    virtual FitVerdict judge() = 0;
    virtual uint32_t stepsTaken() const = 0;
    virtual void skipTo(uint32_t steps) = 0;
    /// Null unless it compares pictures.
    virtual Objective* pictures() { return nullptr; }

    Program& program;
    std::vector<FitNumber> numbers;
    std::vector<FitStep> history;

protected:
    /// The program's values of `numbers`.
    std::vector<float> read() const;
    void write(const std::vector<float>& values);
};

class PictureFit : public FitMethod {
public:
    /// The objective differentiates by `parameters`, and has targets of at most so many pixels.
    PictureFit(Program& fitted, const std::vector<Parameter>& parameters, size_t targetPixels);

    Objective* pictures() override { return &objective; }

    Objective objective;
};

/// For `fit.target`.
std::unique_ptr<FitMethod> makeSurfaceFit(Program& program, const std::vector<Parameter>& parameters);
/// For a few numbers.
std::unique_ptr<FitMethod> makeLevenbergMarquardt(Program& program, const std::vector<Parameter>& parameters);
/// For tensors, with any numbers beside them.
std::unique_ptr<FitMethod> makeAdam(Program& program, const std::vector<Parameter>& parameters,
                                    const std::vector<TrackedTensor>& tensors);

} // namespace isograd
