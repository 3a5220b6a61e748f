// Takes a part out of a document without copying it, for when the rest is of no further use.
#pragma once

#include "document/xml.hpp"

namespace quoin::document {

/// The same as `part.copy()`, for an element of `whole`. All elements outside it are gone.
Xml prune_to(Xml whole, Element part);

}  // namespace quoin::document
