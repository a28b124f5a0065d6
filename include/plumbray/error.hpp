// Status codes as exceptions.
#ifndef PLUMBRAY_ERROR_HPP
#define PLUMBRAY_ERROR_HPP

#include "../plumbray.h"

#include <stdexcept>
#include <string>

namespace plumbray {

/// A failed call. what() names the cause.
class Error : public std::runtime_error {
public:
    Error(plumb_status code, const std::string &message) : std::runtime_error(message), status_(code) {}

    /// One of the PLUMB_ERROR_* codes.
    plumb_status status() const noexcept { return status_; }
    const char *status_name() const noexcept { return plumb_status_name(status_); }

private:
    plumb_status status_;
};

namespace detail {
inline void throw_if_failed(plumb_status status) {
    if (status != PLUMB_OK) throw Error(status, plumb_last_error());
}

/// The library takes one count for parallel arrays, so only the wrapper can see that they differ.
inline void require_length(const char *name, size_t length, size_t expected) {
    if (length != expected)
        throw Error(PLUMB_ERROR_INVALID_ARGUMENT, std::string(name) + " has " + std::to_string(length) +
                                                      " entries, but needs " + std::to_string(expected));
}

/// How many whole groups a flat array holds.
inline size_t groups_in(const char *name, size_t length, size_t group) {
    if (group == 0 || length % group != 0)
        throw Error(PLUMB_ERROR_INVALID_ARGUMENT, std::string(name) + " has " + std::to_string(length) +
                                                      " numbers, which is not a multiple of " +
                                                      std::to_string(group));
    return length / group;
}
} // namespace detail

} // namespace plumbray

#endif
