#include "optimize/fitter.h"

#include "isograd/error.h"
#include "optimize/method.h"
#include "optimize/numbers.h"

#include <fmt/format.h>

namespace isograd {
namespace {

constexpr size_t kMaxNumbers = 1024;

/// Throws unless the scene can be fitted.
std::unique_ptr<FitMethod> chooseMethod(Program& program) {
    const Scene& scene = program.scene();
    if (!scene.fit || scene.fit->parameters.empty() || (scene.fit->views.empty() && !scene.fit->surface))
        throw InputError(fmt::format(
            "{}: a fit needs a [fit] table with parameters, and one [[fit.views]] or more, a dataset or a target",
            scene.file.string()));
    std::vector<Parameter> parameters;
    try {
        parameters = parametersOf(scene, scene.fit->parameters);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", scene.fit->location, error.what()));
    }
    if (parameters.size() > kMaxNumbers)
        throw InputError(fmt::format("{}: {} numbers are too many; a fit takes up to {}, and any number in a Tensor",
                                     scene.fit->location, parameters.size(), kMaxNumbers));
    const std::vector<TrackedTensor> tensors = tensorsOf(scene, scene.fit->parameters);
    if (scene.fit->surface && !tensors.empty())
        throw InputError(scene.fit->location +
                         ": a fit to a target moves plain numbers, and no tensor; a Grid can start `from` the mesh");
    if (scene.fit->surface)
        return makeSurfaceFit(program, parameters);
    program.edit().render.integrator = Integrator::Path;
    return tensors.empty() ? makeLevenbergMarquardt(program, parameters) : makeAdam(program, parameters, tensors);
}

} // namespace

FitMethod::FitMethod(Program& fitted) : program(fitted), numbers(fitNumbersOf(fitted.scene())) {}

PictureFit::PictureFit(Program& fitted, const std::vector<Parameter>& parameters, size_t targetPixels)
    : FitMethod(fitted), objective(fitted, parameters, readTargets(fitted.scene(), targetPixels)) {}

std::vector<float> FitMethod::read() const {
    std::vector<float> values;
    values.reserve(numbers.size());
    for (const FitNumber& number : numbers)
        values.push_back(program.scene().get(number.value).front());
    return values;
}

void FitMethod::write(const std::vector<float>& values) {
    for (size_t i = 0; i < numbers.size(); ++i)
        program.edit().set(numbers[i].value, {values[i]});
    program.refresh();
}

Fitter::Fitter(Program& program) : method_(chooseMethod(program)) {}

Fitter::~Fitter() = default;

bool Fitter::step() {
    return method_->step();
}

double Fitter::progress() const {
    return method_->progress();
}

const std::vector<FitNumber>& Fitter::numbers() const {
    return method_->numbers;
}

void Fitter::setLocked(size_t index, bool isLocked) {
    method_->numbers.at(index).isLocked = isLocked;
}

void Fitter::resume() {
    method_->resume();
}

const std::vector<FitStep>& Fitter::history() const {
    return method_->history;
}

uint32_t Fitter::stepsTaken() const {
    return method_->stepsTaken();
}

void Fitter::skipTo(uint32_t steps) {
    method_->skipTo(steps);
}

void Fitter::keepBest() {
    if (!history().empty())
        method_->keepBest();
}

void Fitter::storeTensors() {
    Program& program = method_->program;
    for (const TrackedTensor& tensor : tensorsOf(program.scene(), program.scene().fit->parameters))
        program.edit().tensors[tensor.index].give(program.tensors().download(tensor.index), "a fitted tensor");
    program.refresh();
}

std::span<const FitTarget> Fitter::targets() const {
    return method_->pictures() != nullptr ? method_->pictures()->targets() : std::span<const FitTarget>();
}

Image Fitter::render(const FitTarget& target, uint32_t samples) {
    return method_->pictures()->render(target, 0, samples);
}

FitVerdict Fitter::judge() {
    return method_->judge();
}

} // namespace isograd
