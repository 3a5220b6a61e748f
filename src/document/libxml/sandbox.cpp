#include "document/libxml/sandbox.hpp"

#include <cstdlib>
#include <mutex>

#include <libxslt/documents.h>
#include <libxslt/extensions.h>
#include <libxslt/security.h>
#include <libxslt/xslt.h>
#include <libxslt/xsltutils.h>

#include "base/shared_library.hpp"
#include "document/libxml/complaints.hpp"
#include "document/libxml/library.hpp"

namespace quoin::document::libxml {
namespace {

/// Every document that libxslt wants to read comes through here.
xmlDoc* load_only_itself(const xmlChar* address, xmlDict*, int, void* context, xsltLoadType type) {
    if (type != XSLT_LOAD_DOCUMENT) {
        return nullptr;
    }
    auto* const transformation = static_cast<xsltTransformContext*>(context);
    if (view(address) == stylesheet_address) {
        return xmlCopyDoc(static_cast<xmlDoc*>(transformation->style->_private), 1);
    }
    xsltTransformError(transformation, nullptr, nullptr,
                       "a stylesheet cannot read files or reach the network, so not %s\n", address);
    transformation->state = XSLT_STATE_STOPPED;
    return nullptr;
}

void forbid_writing() {
    xsltSecurityPrefs* const rules = allocated(xsltNewSecurityPrefs());
    for (const xsltSecurityOption action :
         {XSLT_SECPREF_WRITE_FILE, XSLT_SECPREF_CREATE_DIRECTORY, XSLT_SECPREF_WRITE_NETWORK}) {
        xsltSetSecurityPrefs(rules, action, xsltSecurityForbid);
    }
    xsltSetDefaultSecurityPrefs(rules);
}

Result<void> register_exslt() try {
    const SharedLibrary<> library{"libexslt.so.0", "the library for EXSLT"};
    // Not the modules that run a text as XPath, nor that of obsolete ciphers.
    for (const char* const name : {"exsltCommonRegister", "exsltDateRegister", "exsltFuncRegister",
                                   "exsltMathRegister", "exsltSetsRegister", "exsltStrRegister"}) {
        library.symbol<void()>(name)();
    }
    return {};
} catch (const std::runtime_error& missing) {
    return fail(missing.what());
}

}  // namespace

void prepare_xslt() {
    static std::once_flag once;
    std::call_once(once, [] {
        prepare();
        // The library looks for a plugin for each namespace that it does not know, and no call of
        // its own turns that off.
        setenv("LIBXSLT_PLUGINS_PATH", "/dev/null", 1);
        xsltInitGlobals();
        xsltInit();
        xsltSetGenericErrorFunc(nullptr, Complaints::hear);
        xsltSetLoaderFunc(load_only_itself);
        forbid_writing();
    });
}

Result<void> load_exslt() {
    static const Result<void> outcome = register_exslt();
    return outcome;
}

}  // namespace quoin::document::libxml
