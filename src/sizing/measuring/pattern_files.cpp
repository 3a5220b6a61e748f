#include "sizing/measuring/pattern_files.hpp"

#include <fmt/core.h>

#include "base/invariant.hpp"

namespace quoin::sizing {
namespace {

constexpr const char* invoice_stylesheet =
    R"xsl(<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:template match="/order">
    <invoice order="{@id}">
      <billTo region="{@region}"><xsl:value-of select="customer"/></billTo>
      <lines><xsl:apply-templates select="items/item"/></lines>
      <due><xsl:value-of select="total"/></due>
      <memo><xsl:value-of select="note"/></memo>
    </invoice>
  </xsl:template>
  <xsl:template match="item">
    <line n="{position()}">
      <part code="{@sku}"><xsl:value-of select="name"/></part>
      <units><xsl:value-of select="quantity"/></units>
      <net><xsl:value-of select="round(quantity * price * 100)"/></net>
    </line>
  </xsl:template>
</xsl:stylesheet>
)xsl";

constexpr const char* invoice_mapping = R"(
  - map:
      order: "${json:/id}"
      billTo: {customer: "${json:/customer}", region: "${json:/region}"}
      lines:
        $each: {json: /items}
        $map:
          part: "${json:/sku} ${json:/name}"
          net: {units: "${json:/quantity}", each: "${json:/price}"}
      due: "${json:/total}"
      memo: "${json:/note}")";

// The order meets the third condition.

constexpr const char* routing_by_xpath = R"(
  - route:
      - {when: {xpath: "/order/total > 10000"}, put: REVIEW}
      - {when: {xpath: /order/@region, equals: US}, put: ABROAD}
      - {when: {xpath: /order/@region, equals: EU}, put: OUT}
      - put: ABROAD)";

constexpr const char* routing_by_pointer = R"(
  - route:
      - {when: {json: /total, above: 10000}, put: REVIEW}
      - {when: {json: /region, equals: US}, put: ABROAD}
      - {when: {json: /region, equals: EU}, put: OUT}
      - put: ABROAD)";

std::string yaml_step(std::string_view text) {
    return fmt::format("\n  - {}", text);
}

std::string aggregation_step() {
    std::string requests;
    for (const char* const queue : warehouse_queues) {
        requests += fmt::format("{{name: {0}, queue: {0}}}, ", queue);
    }
    return yaml_step(fmt::format(
        "aggregate: {{replies: BACK, state: STATE, timeout: 60s, requests: [{}]}}", requests));
}

std::string steps_of_pattern(const Point& point, std::uint16_t port) {
    const bool is_xml = point.content == Content::xml;
    const std::string put = yaml_step("put: OUT");
    const std::string reply = yaml_step("reply");
    const std::map<std::string, std::string> steps{
        {"queue", put},
        {"parse", yaml_step(is_xml ? "parse: xml" : "parse: json") + put},
        {"routing", is_xml ? routing_by_xpath : routing_by_pointer},
        {"transformation", (is_xml ? yaml_step("xslt: invoice.xsl") : invoice_mapping) + put},
        {"jms", yaml_step("put: {queue: OUT, jms: true}")},
        {"topic", yaml_step("publish: orders/accepted")},
        {"aggregation", aggregation_step() + reply},
        {"request-reply",
         yaml_step(fmt::format("request: {{queue: {}, replies: BACK, state: STATE, timeout: 60s}}",
                               ledger_queue)) +
             reply},
        {"http", put + reply},
        {"soap", put + reply},
        {"http-call", yaml_step("call: " + called_url(port)) + put},
        {"log-file", yaml_step(fmt::format("log: {{file: {}.log}}", pattern_log_stem)) + put},
        {"log-queue", yaml_step("log: {queue: AUDIT}") + put},
        {"log-database", yaml_step(fmt::format("log: {{sqlite: {}.db}}", pattern_log_stem)) + put},
    };
    invariant(steps.contains(point.pattern), "each pattern has a flow");
    return steps.at(point.pattern);
}

std::string source_of_pattern(const Point& point, std::uint16_t port) {
    if (point.pattern == "http" || point.pattern == "soap") {
        return fmt::format("{}: {{port: {}, path: /orders, persistent: {}}}", point.pattern, port,
                           point.is_persistent);
    }
    return point.pattern == "topic" ? "topic: orders/placed, queue: SUBSCRIBED" : "queue: IN";
}

}  // namespace

std::string called_url(std::uint16_t port) {
    return fmt::format("http://127.0.0.1:{}{}", port, called_path);
}

std::map<std::string, std::string> pattern_files(const Point& point, std::uint16_t port) {
    return {
        {pattern_file_name,
         fmt::format("name: {}\nfrom: {{{}}}\nerrors: ERRORS\nsize_limit: 100MB\nsteps:{}\n",
                     point.pattern, source_of_pattern(point, port), steps_of_pattern(point, port))},
        {"invoice.xsl", invoice_stylesheet}};
}

}  // namespace quoin::sizing
