#include "tls/certificates.hpp"

#include <array>
#include <utility>

#include "base/bytes.hpp"
#include "trust/peer_name.hpp"

namespace quoin::tls {
namespace {

constexpr auto types = std::to_array<std::pair<int, std::string_view>>({
    {NID_commonName, "CN"},
    {NID_countryName, "C"},
    {NID_dnQualifier, "DNQ"},
    {NID_domainComponent, "DC"},
    {NID_localityName, "L"},
    {NID_organizationName, "O"},
    {NID_organizationalUnitName, "OU"},
    {NID_pkcs9_emailAddress, "MAIL"},
    {NID_pkcs9_unstructuredAddress, "UNSTRUCTUREDADDRESS"},
    {NID_pkcs9_unstructuredName, "UNSTRUCTUREDNAME"},
    {NID_postalCode, "PC"},
    {NID_rfc822Mailbox, "MAIL"},
    {NID_stateOrProvinceName, "ST"},
    {NID_streetAddress, "STREET"},
    {NID_title, "T"},
    {NID_userId, "UID"},
});

/// One that SSLPEER has no word for goes by its number, so that it can pass for no other.
std::string type_of(const ASN1_OBJECT* object) {
    for (const auto& [identifier, type] : types) {
        if (identifier == OBJ_obj2nid(object)) {
            return std::string{type};
        }
    }
    std::array<char, 80> number{};
    OBJ_obj2txt(number.data(), number.size(), object, 1);
    return number.data();
}

std::string utf8_of(const ASN1_STRING* string) {
    unsigned char* bytes = nullptr;
    const int size = ASN1_STRING_to_UTF8(&bytes, string);
    std::string text(bytes, bytes + std::max(size, 0));
    OPENSSL_free(bytes);
    return text;
}

trust::DistinguishedName parts_of(const X509_NAME* name) {
    trust::DistinguishedName parts;
    for (int index = X509_NAME_entry_count(name) - 1; index >= 0; --index) {
        const X509_NAME_ENTRY* const entry = X509_NAME_get_entry(name, index);
        parts.push_back(
            {type_of(X509_NAME_ENTRY_get_object(entry)), utf8_of(X509_NAME_ENTRY_get_data(entry))});
    }
    return parts;
}

std::string serial_number_of(const X509* certificate) {
    const ASN1_INTEGER* const number = X509_get0_serialNumber(certificate);
    const std::span bytes{ASN1_STRING_get0_data(number),
                          static_cast<std::size_t>(ASN1_STRING_length(number))};
    std::string text;
    for (const std::byte& byte : std::as_bytes(bytes)) {
        text += (text.empty() ? "" : ":") + to_hex({&byte, 1});
    }
    return text;
}

}  // namespace

trust::Certificate describe(const X509* certificate) {
    return {.subject = parts_of(X509_get_subject_name(certificate)),
            .issuer = parts_of(X509_get_issuer_name(certificate)),
            .serial_number = serial_number_of(certificate)};
}

std::string subject_of(const X509* certificate) {
    return trust::to_text(parts_of(X509_get_subject_name(certificate)));
}

}  // namespace quoin::tls
