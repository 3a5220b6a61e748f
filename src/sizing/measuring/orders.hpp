// The messages with which the patterns are measured. The same arguments always give the same bytes.
#pragma once

#include <cstddef>
#include <string>

#include "sizing/report.hpp"

namespace quoin::sizing {

inline constexpr std::size_t smallest_order = 256;
inline constexpr std::size_t largest_order = 10 * 1024 * 1024;

/// An order in XML or JSON of exactly this size, with as many items as fit.
std::string make_order(Content content, std::size_t size);

/// What one of four back ends says about such an order. It has a quarter of the size, so that the
/// message is about as large after an aggregation as before it.
std::string make_stock_list(Content content, std::size_t order_size);

}  // namespace quoin::sizing
