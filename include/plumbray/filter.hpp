// Which instances a query sees.
#ifndef PLUMBRAY_FILTER_HPP
#define PLUMBRAY_FILTER_HPP

#include "error.hpp"
#include "values.hpp"

#include <memory>
#include <vector>

namespace plumbray {

class PreparedFilter;

/// What is listed is left out, unless the matching `only_` field says to keep nothing else.
struct Filter {
    std::vector<int64_t> categories = {};
    std::vector<Element> elements = {};
    bool only_categories = false;
    bool only_elements = false;
    /// An instance must pass this as well as the lists. Borrowed.
    const PreparedFilter *prepared = nullptr;

    plumb_filter to_c() const;
};

/// A filter indexed once, so that long lists cost nothing on each query.
class PreparedFilter {
public:
    explicit PreparedFilter(const Filter &filter) : handle_(nullptr, plumb_filter_destroy) {
        const plumb_filter lists = filter.to_c();
        plumb_prepared_filter *prepared = nullptr;
        detail::throw_if_failed(plumb_filter_prepare(&lists, &prepared));
        handle_.reset(prepared);
    }

    const plumb_prepared_filter *handle() const noexcept { return handle_.get(); }

private:
    std::unique_ptr<plumb_prepared_filter, plumb_status (*)(plumb_prepared_filter *)> handle_;
};

inline plumb_filter Filter::to_c() const {
    auto filter = detail::sized<plumb_filter>();
    if (only_categories) filter.flags |= PLUMB_FILTER_ONLY_CATEGORIES;
    if (only_elements) filter.flags |= PLUMB_FILTER_ONLY_ELEMENTS;
    filter.categories = categories.data();
    filter.category_count = categories.size();
    filter.elements = elements.data();
    filter.element_count = elements.size();
    if (prepared) {
        filter.prepared = prepared->handle();
        // The library would take a null handle for no filter, and show what should be hidden.
        if (!filter.prepared) throw Error(PLUMB_ERROR_INVALID_HANDLE, "the prepared filter was moved from");
    }
    return filter;
}

} // namespace plumbray

#endif
