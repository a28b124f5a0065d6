// A view of an array, for C++17.
#ifndef PLUMBRAY_SPAN_HPP
#define PLUMBRAY_SPAN_HPP

#include <cstddef>
#include <iterator>
#include <type_traits>
#include <utility>

namespace plumbray {

namespace detail {
/// What a contiguous container holds, const or not.
template <class Range> using ItemOf = std::remove_pointer_t<decltype(std::data(std::declval<Range &>()))>;

/// Compares pointers to arrays, so that derived items, whose size may differ, do not pass.
template <class Range, class T>
using IfRangeOf = std::enable_if_t<std::is_convertible_v<ItemOf<Range> (*)[], T (*)[]>, int>;
} // namespace detail

/// Made from a vector, an array, a std::span or a pointer and a count. It owns nothing.
template <class T> class Span {
public:
    constexpr Span() noexcept = default;
    constexpr Span(T *items, std::size_t count) noexcept : data_(items), size_(count) {}
    template <class Range, detail::IfRangeOf<Range, T> = 0>
    constexpr Span(Range &&range) : data_(std::data(range)), size_(std::size(range)) {}

    constexpr T *data() const noexcept { return data_; }
    constexpr std::size_t size() const noexcept { return size_; }
    constexpr bool empty() const noexcept { return size_ == 0; }
    constexpr T *begin() const noexcept { return data_; }
    constexpr T *end() const noexcept { return data_ + size_; }
    constexpr T &operator[](std::size_t index) const noexcept { return data_[index]; }

private:
    T *data_ = nullptr;
    std::size_t size_ = 0;
};

} // namespace plumbray

#endif
