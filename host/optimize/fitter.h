#pragma once

#include "diff/differentiator.h"
#include "isograd/fit.h"
#include "optimize/target.h"

#include <memory>
#include <string>
#include <vector>

namespace isograd {

class FitMethod;

/// One of the numbers that a fit moves.
struct FitNumber {
    /// Such as `objects.ball.position.x`.
    Value value;
    /// A locked number stays as it is.
    bool isLocked = false;
};

/// The state after a step.
struct FitStep {
    /// The mean relative error, or for Levenberg-Marquardt its square, averaged over several sizes of blur.
    double loss = 0;
    std::vector<float> numbers;
};

/// Moves the parameters of a scene's `[fit]` table until its views look like their targets, or its shapes match
/// its mesh. It writes them into the
/// program as it goes. It takes Levenberg-Marquardt's steps for plain numbers, and Adam's if there are tensors.
///
///     Fitter fitter(program);
///     while (fitter.step()) {}
///     Scene fitted = program.scene();
class Fitter {
public:
    /// Reads the targets, and takes the program over: it becomes path traced. Throws InputError if the scene has no
    /// `[fit]` table, or for a parameter without a derivative or an image that cannot be used.
    explicit Fitter(Program& program);
    ~Fitter();

    /// Takes one step. Returns false when there is nothing more to do.
    bool step();
    /// From 0 to 1, roughly.
    double progress() const;

    /// Tensors are not among them.
    const std::vector<FitNumber>& numbers() const;
    void setLocked(size_t index, bool isLocked);
    /// Goes on from the program's numbers, after they have been changed from outside.
    void resume();

    /// For checkpoints. `skipTo` goes on from the program's values as if so many steps had led to them.
    uint32_t stepsTaken() const;
    void skipTo(uint32_t steps);

    /// Its first entry is the start. It is empty before the first step.
    const std::vector<FitStep>& history() const;
    /// Puts the numbers with the lowest loss so far back into the program, for a fit that is cut short.
    void keepBest();

    /// Fitted tensors change on the device alone, until this writes them into the program's scene.
    void storeTensors();

    /// The pictures to match, at the size at which they are compared.
    std::span<const FitTarget> targets() const;
    /// What a target is compared with, at the program's numbers.
    Image render(const FitTarget& target, uint32_t samples = 32);

    FitVerdict judge();

private:
    std::unique_ptr<FitMethod> method_;
};

} // namespace isograd
