// The release of the library that is loaded.
#ifndef PLUMBRAY_VERSION_HPP
#define PLUMBRAY_VERSION_HPP

#include "../plumbray.h"

namespace plumbray {

struct Version {
    uint32_t major, minor, patch;
};

/// It can differ from the headers' when another plugin has loaded the library first.
inline Version library_version() noexcept {
    const uint32_t packed = plumb_version();
    return {packed >> 16, (packed >> 8) & 0xFF, packed & 0xFF};
}

} // namespace plumbray

#endif
