#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

#include <fmt/core.h>

#include <cmath>

namespace isograd {
namespace {

void drawViews(Application& app, const FitSettings& fit) {
    app.shownView = std::min(app.shownView, fit.views.size() - 1);
    labelRow("view");
    if (!ImGui::BeginCombo("##view", fit.views[app.shownView].image.filename().c_str()))
        return;
    for (size_t i = 0; i < fit.views.size(); ++i) {
        ImGui::PushID(static_cast<int>(i));
        if (ImGui::Selectable(fit.views[i].image.filename().c_str(), i == app.shownView))
            app.shownView = i;
        ImGui::PopID();
    }
    ImGui::EndCombo();
}

void drawButtons(Application& app, FitRun& run, const FitRun::State& state) {
    ImGui::BeginDisabled(state.verdict || !state.error.empty());
    if (ImGui::Button(state.isPaused ? "Go on###pause" : "Pause###pause", {em(5), 0}))
        run.setPaused(!state.isPaused);
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (toggleButton("Keep the result", state.verdict.has_value(), "Writes these numbers into the scene"))
        app.later([&app] {
            app.fitting.keep(*app.editor());
            app.tell("kept the fit's numbers");
        });
    ImGui::SameLine();
    if (ImGui::Button("Undo the fit"))
        app.later([&app] { app.fitting.discard(); });
}

void drawProgress(const FitRun::State& state) {
    const std::string step = state.losses.empty() ? "preparing..." : fmt::format("step {}", state.losses.size() - 1);
    ImGui::ProgressBar(state.progress, {-FLT_MIN, 0}, step.c_str());
    std::vector<float> logarithms;
    logarithms.reserve(state.losses.size());
    for (const float loss : state.losses)
        logarithms.push_back(std::log10(std::max(loss, 1e-12F)));
    const std::string last = state.losses.empty() ? "" : fmt::format("loss {:.3g} (log scale)", state.losses.back());
    ImGui::PlotLines("##loss", logarithms.data(), static_cast<int>(logarithms.size()), 0, last.c_str(), FLT_MAX,
                     FLT_MAX, {ImGui::GetContentRegionAvail().x, em(7)});
    if (!state.error.empty())
        paragraph(state.error, kErrorColor);
    if (!state.verdict)
        return;
    paragraph(fmt::format("The pictures {}: they differ by {:.1f}% on average.",
                          state.verdict->matches ? "match" : "do not match", 100 * state.verdict->typicalError),
              state.verdict->matches ? kGoodColor : kErrorColor);
    for (const std::string& warning : state.verdict->warnings)
        paragraph(warning, kSelectionColor);
}

void drawNumbers(FitRun& run, const FitRun::State& state) {
    for (size_t i = 0; i < state.numbers.size(); ++i) {
        FitNumber number = state.numbers[i];
        const std::string& path = number.value.path;
        ImGui::PushID(static_cast<int>(i));
        if (ImGui::Checkbox("##locked", &number.isLocked))
            run.setLocked(i, number.isLocked);
        tooltip("Lock this number");
        ImGui::SameLine();
        ImGui::SetNextItemWidth(em(6.5F));
        if (float value = state.values[i]; editNumbers(number.value, {&value, 1}) && std::isfinite(value))
            run.setValue(i, value);
        ImGui::SameLine();
        ImGui::TextUnformatted(path.c_str() + (path.starts_with("objects.") ? path.find('.') + 1 : 0));
        tooltip(path);
        ImGui::PopID();
    }
}

} // namespace

void drawFitPanel(Application& app) {
    const Scene& scene = app.editor()->scene();
    if (!scene.fit->views.empty())
        drawViews(app, *scene.fit);
    FitRun* run = app.fitting.run();
    if (run == nullptr) {
        if (toggleButton("Start fitting", true, "Ctrl+F"))
            app.later([&app] { app.startOrPauseFit(); });
        paragraph("These move until the scene looks like the targets:");
        for (const Value& value : scene.fit->parameters)
            ImGui::BulletText("%s", value.path.c_str());
        return;
    }
    const FitRun::State& state = app.fitting.state();
    drawButtons(app, *run, state);
    drawProgress(state);
    ImGui::Separator();
    paragraph("Tick a number to lock it, or drag it.");
    ImGui::BeginChild("numbers");
    drawNumbers(*run, state);
    ImGui::EndChild();
}

} // namespace isograd
