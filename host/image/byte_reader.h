#pragma once

#include "isograd/error.h"

#include <bit>
#include <cstdint>
#include <string_view>

namespace isograd {

/// Walks through the bytes of a file. Asking for more than is left throws InputError.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

    std::string_view rest() const { return rest_; }

    void require(std::size_t count) const {
        if (count > rest_.size())
            throw InputError("the file is truncated: it ends before the image does");
    }

    std::string_view take(std::size_t count) {
        require(count);
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(count);
        return taken;
    }

    std::uint8_t byte() { return static_cast<std::uint8_t>(take(1).front()); }

    /// An unsigned integer of up to four bytes.
    std::uint32_t integer(int size, std::endian order) {
        std::uint32_t value = 0;
        for (int i = 0; i < size; ++i)
            value |= std::uint32_t{byte()} << 8 * (order == std::endian::little ? i : size - 1 - i);
        return value;
    }

    /// The text before the next line break, LF or CRLF, which is passed.
    std::string_view line() {
        std::string_view text = take(rest_.find('\n'));
        take(1);
        if (text.ends_with('\r'))
            text.remove_suffix(1);
        return text;
    }

private:
    std::string_view rest_;
};

} // namespace isograd
