#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

#include <fmt/core.h>

#include <cmath>

namespace isograd {
namespace {

void drawViews(Application& app, const std::vector<std::filesystem::path>& targets) {
    app.shownView = std::min(app.shownView, targets.size() - 1);
    labelRow("view");
    if (!ImGui::BeginCombo("##view", targets[app.shownView].filename().c_str()))
        return;
    for (size_t i = 0; i < targets.size(); ++i) {
        ImGui::PushID(static_cast<int>(i));
        if (ImGui::Selectable(targets[i].filename().c_str(), i == app.shownView))
            app.shownView = i;
        ImGui::PopID();
    }
    ImGui::EndCombo();
}

void drawButtons(Application& app, FitRun& run, const FitRunStatus& status) {
    ImGui::BeginDisabled(status.verdict || !status.error.empty());
    if (ImGui::Button(status.isPaused ? "Go on###pause" : "Pause###pause", {em(5), 0}))
        run.setPaused(!status.isPaused);
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (toggleButton("Keep the result", status.verdict.has_value(), "Writes these numbers into the scene"))
        app.later([&app] {
            app.fitting.keep(*app.editor());
            app.tell("kept the fit's numbers");
        });
    ImGui::SameLine();
    if (ImGui::Button("Undo the fit"))
        app.later([&app] { app.fitting.discard(); });
}

void drawProgress(const FitRunStatus& status) {
    const std::string step = status.losses.empty() ? "preparing..." : fmt::format("step {}", status.losses.size() - 1);
    ImGui::ProgressBar(status.progress, {-FLT_MIN, 0}, step.c_str());
    std::vector<float> logarithms;
    logarithms.reserve(status.losses.size());
    for (const float loss : status.losses)
        logarithms.push_back(std::log10(std::max(loss, 1e-12F)));
    const std::string last = status.losses.empty() ? "" : fmt::format("loss {:.3g} (log scale)", status.losses.back());
    ImGui::PlotLines("##loss", logarithms.data(), static_cast<int>(logarithms.size()), 0, last.c_str(), FLT_MAX,
                     FLT_MAX, {ImGui::GetContentRegionAvail().x, em(7)});
    if (!status.error.empty())
        paragraph(status.error, kErrorColor);
    if (!status.verdict)
        return;
    paragraph(fmt::format("The scene and its targets {}: they differ by {:.1f}% on average.",
                          status.verdict->matches ? "match" : "do not match", 100 * status.verdict->typicalError),
              status.verdict->matches ? kGoodColor : kErrorColor);
    for (const std::string& warning : status.verdict->warnings)
        paragraph(warning, kSelectionColor);
}

void drawNumbers(FitRun& run, const FitRunStatus& status) {
    for (size_t i = 0; i < status.numbers.size(); ++i) {
        FitRunStatus::Number number = status.numbers[i];
        const std::string& path = number.property.path;
        ImGui::PushID(static_cast<int>(i));
        if (ImGui::Checkbox("##locked", &number.isLocked))
            run.setLocked(i, number.isLocked);
        tooltip("Lock this number");
        ImGui::SameLine();
        ImGui::SetNextItemWidth(em(6.5F));
        if (editNumbers(number.property) && std::isfinite(number.property.numbers[0]))
            run.setValue(i, number.property.numbers[0]);
        ImGui::SameLine();
        ImGui::TextUnformatted(path.c_str() + (path.starts_with("objects.") ? path.find('.') + 1 : 0));
        tooltip(path);
        ImGui::PopID();
    }
}

} // namespace

void drawFitPanel(Application& app) {
    const SceneOutline& scene = app.editor()->outline();
    if (!scene.fitTargets.empty())
        drawViews(app, scene.fitTargets);
    FitRun* run = app.fitting.run();
    if (run == nullptr) {
        if (toggleButton("Start fitting", true, "Ctrl+F"))
            app.later([&app] { app.startOrPauseFit(); });
        paragraph("These move until the scene looks like the targets:");
        for (const std::string& path : scene.fitParameters)
            ImGui::BulletText("%s", path.c_str());
        return;
    }
    const FitRunStatus& status = app.fitting.status();
    drawButtons(app, *run, status);
    drawProgress(status);
    ImGui::Separator();
    paragraph("Tick a number to lock it, or drag it.");
    ImGui::BeginChild("numbers");
    drawNumbers(*run, status);
    ImGui::EndChild();
}

} // namespace isograd
