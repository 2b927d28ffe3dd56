#include "program/field_probe.h"

namespace isograd {

// These are as in kernels/bounds.slang.
struct FieldProbe::Job {
    glm::vec3 low;
    uint32_t type;
    glm::vec3 high;
    uint32_t quad;
};

enum class FieldProbe::Task : uint32_t { Introduce, Evaluate, Clear, ClearWarily, Look };

namespace {

constexpr uint32_t kHasClosedForm = 1;
constexpr uint32_t kIsExact = 2;

/// One thread for each job.
constexpr FaceGrid kNoGrid{.cells = 0};

void reserve(Device& device, Buffer& buffer, size_t bytes) {
    if (!buffer || buffer.size() < bytes)
        buffer = Buffer(device, bytes);
}

} // namespace

void FieldProbe::run(Task task, std::span<const Job> jobs, const FaceGrid& grid) {
    const bool hasFaces = grid.cells > 0;
    reserve(device_, jobs_, jobs.size_bytes());
    reserve(device_, clearances_, jobs.size() * (hasFaces ? sizeof(Clearances) : sizeof(float)));
    reserve(device_, slopes_, sizeof(float));
    jobs_.upload(jobs);
    if (hasFaces)
        clearances_.fill(~0U);
    kernel_.bind("jobs", jobs_).bind("clearances", clearances_).bind("leastSlopes", slopes_);
    kernel_.set("jobCount", static_cast<uint32_t>(jobs.size())).set("taskNumber", task);
    kernel_.set("cells", grid.cells).set("standoff", grid.standoff);
    kernel_.run(static_cast<uint32_t>(jobs.size() * (hasFaces ? grid.probes() : 1)));
}

std::vector<Introduction> FieldProbe::introduce(std::span<const Record> shapes) {
    if (shapes.empty())
        return {};
    std::vector<Job> jobs;
    for (const Record& shape : shapes)
        jobs.push_back({{}, shape.type, {}, shape.quad});
    run(Task::Introduce, jobs, kNoGrid);

    std::vector<Introduction> introductions;
    for (const Job& answer : jobs_.download<Job>(jobs.size())) {
        const Aabb own{glm::max(answer.low, -kInfinity), glm::min(answer.high, kInfinity)};
        introductions.push_back({answer.type != 0 ? std::optional(own) : std::nullopt,
                                 (answer.quad & kHasClosedForm) != 0, (answer.quad & kIsExact) != 0});
    }
    return introductions;
}

std::vector<Sightline> FieldProbe::look(const Record& shape, std::span<const glm::vec2> screenPoints) {
    std::vector<Job> jobs;
    for (const glm::vec2 screen : screenPoints)
        jobs.push_back({{screen, 0}, shape.type, {}, shape.quad});
    run(Task::Look, jobs, kNoGrid);
    std::vector<Sightline> lines;
    for (const Job& answer : jobs_.download<Job>(jobs.size()))
        if (answer.type != 0)
            lines.push_back({answer.low, answer.high});
    return lines;
}

std::vector<float> FieldProbe::evaluate(std::span<const ShapePoint> points) {
    std::vector<float> values(points.size());
    for (size_t first = 0; first < points.size(); first += kMaxProbes) {
        std::vector<Job> jobs;
        for (const ShapePoint& point : points.subspan(first, std::min(kMaxProbes, points.size() - first)))
            jobs.push_back({point.p, point.shape.type, {}, point.shape.quad});
        run(Task::Evaluate, jobs, kNoGrid);
        clearances_.downloadBytes(std::as_writable_bytes(std::span(values).subspan(first, jobs.size())));
    }
    return values;
}

std::vector<Clearances> FieldProbe::clear(std::span<const ShapeBox> boxes, const FaceGrid& grid) {
    std::vector<Clearances> clearances(boxes.size());
    const size_t batch = kMaxProbes / grid.probes();
    for (size_t first = 0; first < boxes.size(); first += batch) {
        std::vector<Job> jobs;
        std::vector<float> slopes;
        for (const ShapeBox& asked : boxes.subspan(first, std::min(batch, boxes.size() - first))) {
            jobs.push_back({asked.box.low, asked.shape.type, asked.box.high, asked.shape.quad});
            slopes.push_back(asked.slope);
        }
        reserve(device_, slopes_, slopes.size() * sizeof(float));
        slopes_.upload(slopes);
        run(grid.isWary ? Task::ClearWarily : Task::Clear, jobs, grid);
        clearances_.downloadBytes(std::as_writable_bytes(std::span(clearances).subspan(first, jobs.size())));
    }
    return clearances;
}

} // namespace isograd
