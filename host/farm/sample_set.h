#pragma once

#include "render/integrator.h"

#include <optional>
#include <string>
#include <vector>

namespace isograd {

/// Some sample numbers, as runs in rising order that do not touch.
class SampleSet {
public:
    SampleSet() = default;
    explicit SampleSet(SampleRange range);

    /// "0-63,128-191", in which both ends count.
    std::string text() const;
    /// Reads what `text` writes.
    static std::optional<SampleSet> parse(const std::string& text);

    const std::vector<SampleRange>& ranges() const { return ranges_; }
    uint32_t count() const;
    bool empty() const { return ranges_.empty(); }
    /// From its first sample to its last, gaps included.
    SampleRange span() const;

    SampleSet with(const SampleSet& other) const;
    SampleSet without(const SampleSet& other) const;
    SampleSet sharedWith(const SampleSet& other) const { return without(without(other)); }

    /// One of so many pieces, which differ by at most a sample.
    SampleSet piece(uint32_t index, uint32_t pieces) const;

private:
    /// The samples from `first` up to `end`, none of which come before the last run's start.
    void append(uint32_t first, uint32_t end);

    std::vector<SampleRange> ranges_;
};

} // namespace isograd
