// Reads a stylesheet before libxslt does, to refuse at once what would be refused when it ran.
#pragma once

#include "base/result.hpp"
#include "document/xml.hpp"

namespace quoin::document::libxml {

struct Needs {
    bool exslt = false;
};

/// An error gives the line.
Result<Needs> inspect_stylesheet(Element root);

}  // namespace quoin::document::libxml
