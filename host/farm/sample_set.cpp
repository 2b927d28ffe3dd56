#include "farm/sample_set.h"

#include "scene/settings.h"

#include <algorithm>
#include <sstream>

namespace isograd {

SampleSet::SampleSet(SampleRange range) {
    append(range.first, range.end());
}

void SampleSet::append(uint32_t first, uint32_t end) {
    if (first >= end)
        return;
    if (ranges_.empty() || first > ranges_.back().end())
        ranges_.push_back({first, end - first});
    else
        ranges_.back().count = std::max(ranges_.back().count, end - ranges_.back().first);
}

std::string SampleSet::text() const {
    std::string text;
    for (const SampleRange& range : ranges_)
        text += (text.empty() ? "" : ",") + std::to_string(range.first) + '-' + std::to_string(range.end() - 1);
    return text;
}

std::optional<SampleSet> SampleSet::parse(const std::string& text) {
    SampleSet set;
    std::istringstream stream(text);
    stream.imbue(std::locale::classic());
    char mark = 0;
    for (uint32_t first = 0, last = 0; stream >> first >> mark >> last; stream >> mark) {
        if (last >= kMaxSamples || first < set.span().end())
            return std::nullopt;
        set.append(first, last + 1);
    }
    return set.text() == text ? std::optional(set) : std::nullopt;
}

uint32_t SampleSet::count() const {
    uint32_t sum = 0;
    for (const SampleRange& range : ranges_)
        sum += range.count;
    return sum;
}

SampleRange SampleSet::span() const {
    return empty() ? SampleRange{} : SampleRange{ranges_.front().first, ranges_.back().end() - ranges_.front().first};
}

SampleSet SampleSet::with(const SampleSet& other) const {
    std::vector<SampleRange> all;
    std::ranges::merge(ranges_, other.ranges_, std::back_inserter(all), {}, &SampleRange::first, &SampleRange::first);
    SampleSet result;
    for (const SampleRange& range : all)
        result.append(range.first, range.end());
    return result;
}

SampleSet SampleSet::without(const SampleSet& other) const {
    SampleSet result;
    for (const SampleRange& range : ranges_) {
        uint32_t next = range.first;
        for (const SampleRange& hole : other.ranges_) {
            result.append(next, std::min(hole.first, range.end()));
            next = std::max(next, hole.end());
        }
        result.append(next, range.end());
    }
    return result;
}

SampleSet SampleSet::piece(uint32_t index, uint32_t pieces) const {
    const auto startOf = [&](uint64_t piece) { return static_cast<uint32_t>((count() * piece + pieces - 1) / pieces); };
    uint32_t toSkip = startOf(index);
    uint32_t toTake = startOf(index + 1) - toSkip;
    SampleSet result;
    for (const SampleRange& range : ranges_) {
        const uint32_t skipped = std::min(toSkip, range.count);
        const uint32_t taken = std::min(toTake, range.count - skipped);
        result.append(range.first + skipped, range.first + skipped + taken);
        toSkip -= skipped;
        toTake -= taken;
    }
    return result;
}

} // namespace isograd
