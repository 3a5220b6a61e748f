// Figures, sums, tables and reports. Only the 2kB row is a vendor's: other figures are made up.
#include <algorithm>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "sizing/estimate.hpp"
#include "sizing/sum.hpp"

namespace quoin::sizing {
namespace {

using testing::HasSubstr;
using Cases = std::vector<std::pair<std::string, std::string>>;

template <typename T>
std::string cause_of(const Result<T>& result) {
    return result ? "no error" : result.error().message;
}

std::string rows_in(const std::string& text) {
    const auto report = read_report(text, "t");
    if (!report) {
        return report.error().message;
    }
    std::string rows;
    for (const Measurement& row : report->measurements) {
        rows += fmt::format("{}[{} {} {:g} {:g} {:g}]", row.pattern, row.size,
                            row.is_persistent ? 'P' : 'N', row.rate, row.busy_percent, row.cpu_ms);
    }
    return rows;
}

Result<Estimate> estimate_of(const std::string& sum, Peak peak = {1000}, double max_load = 70) {
    return estimate({.target = {.max_load_percent = max_load},
                     .flows = {{.sum = Mention{sum, "sum"}, .peak = peak}}},
                    {});
}

TEST(Peak, IsReadAsPeopleWriteIt) {
    for (const char* text :
         {"200", "200/s", " 200 / S ", "720000/h", "720,000/h", "720 000/hr", "720k/h", "0.72M/h",
          "12000/min", "17,280,000/day", "17.280.000/d", "200 per second", "200 msgs/sec", "200tps",
          "720000 messages an hour", "60000/5min", "200,0/s", "2e2/s", "720\u00A0000/h"}) {
        EXPECT_DOUBLE_EQ(parse_peak(text).value_or(Peak{}).per_second(), 200) << text;
    }
    for (const auto& [text, cause] : Cases{{"1,500/s", "could be 1.5 or 1500"},
                                           {"720.000/h", "could be 720 or 720000"},
                                           {"0/s", "more than 0"}}) {
        EXPECT_THAT(cause_of(parse_peak(text)), HasSubstr(cause));
    }
    for (const char* text :
         {"", "-5/s", "200/ms", "200/0s", "nan", "1e99", "5m", "1,00,0", "2/s/s"}) {
        EXPECT_THAT(cause_of(parse_peak(text)), HasSubstr("is not a rate")) << text;
    }
}

TEST(Sum, AddsAndTakesOut) {
    for (const auto& [text, total] :
         std::vector<std::pair<std::string, double>>{{"2.633+0.488+0.896", 4.017},
                                                     {" 0.896 - 0.3 + 1.1 ", 1.696},
                                                     {"-1+3", 2},
                                                     {"5-(2-1)", 4},
                                                     {"2*(1+0,5)", 3},
                                                     {"5.732 ms", 5.732},
                                                     {"2 x 3 + 2x (1+1) + (1+1) x 2", 14},
                                                     {"1e-3", 0.001},
                                                     {"1000.7\u22121000", 0.7}}) {
        EXPECT_EQ(estimate_of(text).value().flows[0].cpu_ms, total) << text;
    }
    for (const auto& [text, cause] : Cases{{"0.1+0.2-0.3", "comes to 0 CPU ms"},
                                           {"1-2", "comes to -1 CPU ms"},
                                           {"1+", "missing at the end"},
                                           {"1++2", "missing before '+2'"},
                                           {"(1", "has no )"},
                                           {"1 2", "'1 2' is not a number"},
                                           {"5,732", "could be 5.732 or 5732"},
                                           {"inf", "no report or table"}}) {
        EXPECT_THAT(cause_of(estimate_of(text)), HasSubstr(cause));
    }
}

TEST(Sum, TellsAHyphenFromAMinus) {
    const auto is_pattern = [](std::string_view name) { return name == "log-file"; };
    EXPECT_EQ(parse_sum("2 - x + 2 x max + z x 3", is_pattern).value(),
              (std::vector<Summand>{{1, "", 2}, {-1, "x"}, {2, "max"}, {3, "z"}}));
    EXPECT_EQ(parse_sum("log-file-x+2*z", is_pattern).value(),
              (std::vector<Summand>{{1, "log-file"}, {-1, "x"}, {2, "z"}}));
}

TEST(Cores, AreThoseOfExactArithmeticAtAndBesideTheLimit) {
    EXPECT_TRUE(rc::check([] {
        const auto any = [](long most) {
            return *rc::gen::resize(100, rc::gen::inRange(1L, most));
        };
        const long cores = any(300);
        const long limit = any(101);
        const long shared = any(100'000);
        const long excess = any(4) - 2;
        // In microseconds, at 3,600,000 messages an hour.
        const long cost = cores * limit * 10 + excess;
        const auto sum = fmt::format("{}e-3 - {}e-3", cost + shared, shared);
        RC_ASSERT(estimate_of(sum, {3'600'000, 3600}, limit).value().cores ==
                  cores + (excess > 0 ? 1 : 0));
    }));
}

TEST(Interpolation, FollowsTheRows) {
    const std::vector<Measurement> rows{{.size = 1000, .rate = 400, .cpu_ms = 2},
                                        {.size = 3000, .rate = 100, .cpu_ms = 6}};
    EXPECT_DOUBLE_EQ(cost_at(1500, rows).cpu_ms, 3);
    EXPECT_DOUBLE_EQ(cost_at(2000, rows).rate, 160);
    EXPECT_DOUBLE_EQ(cost_at(10, rows).cpu_ms, 2);
    EXPECT_DOUBLE_EQ(cost_at(5000, rows).cpu_ms, 10);
    EXPECT_DOUBLE_EQ(cost_at(4000, std::span{rows}.first(1)).cpu_ms, 8);
    EXPECT_TRUE(rc::check([&](std::uint16_t size, std::uint8_t more) {
        RC_ASSERT(cost_at(size, rows).cpu_ms <= cost_at(size + more, rows).cpu_ms);
        RC_ASSERT(cost_at(size, rows).is_outside_range == (size < 1000 || size > 3000));
    }));
    const std::vector<Measurement> falling{{.size = 1, .cpu_ms = 3}, {.size = 2, .cpu_ms = 2}};
    EXPECT_DOUBLE_EQ(cost_at(100, falling).cpu_ms, 2);
}

TEST(Table, ReadsTheSameHoweverItWasSaved) {
    for (const char* text : {
             "2kB 3430.6 98.3 5.732 707.8 19.7 5.559",
             "2 kB  3,430.6 98.3 % 5.732 707.8 19.7 % 5.559\r\n",
             "2048\t3430,6\t98,3\t5,732\t707,8\t19,7\t5,559",
             "2kB 3\u202F430,6 98,3 5,732 707,8 19,7 5,559",
             "2kB\u00A03430.6\u00A098.3\u00A05.732\u00A0707.8\u00A019.7\u00A05.559",
             "2kB\n3430.6\n98.3\n5.732\n707.8\n19.7\n5.559\n",
             "\uFEFFsep=;\n2kB;3.430,6;98,3%;5,732;707,8;19,7%;5,559;;\n;;;\n",
             R"(2kB,"3430,6","98,3","5,732","707,8","19,7","5,559")",
             "Size;Rate;% busy;CPU ms;Rate;% busy;CPU ms\n;/s;%;;/s;%;\n"
             "2kB;3430.6;98.3;5.732;707.8;19.7;5.559",
             "Size msgs/s CPU% ms/msg msgs/s CPU% ms/msg\n2kB 3430.6 98.3 5.732 707.8 19.7 5.559",
             "Full Persistent\t\t\tNon Persistent\n2kB\t707.8\t19.7\t5.559\t3430.6\t98.3\t5.732",
             "Msg Size\tNon Persistent\tFull Persistent\n"
             "Message Rate\t% CPU Busy\tCPU ms/msg\tMessage Rate\t% CPU Busy\tCPU ms/msg\n"
             "2kB\t3430.6\t98.3\t5.732\t707.8\t19.7\t5.559",
             "Non Persistent Full Persistent\nMsg Size Message\nRate\n% CPU\nBusy\nCPU\nms/msg\n"
             "Message\nRate\n% CPU\nBusy\nCPU\nms/msg\n2kB 3430.6 98.3 5.732 707.8 19.7 5.559",
             ",Full Persistent,,,Non-Persistent,,,\n"
             "Size (kB),\"CPU\nms/msg\",Rate,% busy,\"CPU\nms/msg\",Rate,% busy,Note\n"
             "2,5.559,707.8,19.7,5.732,3430.6,98.3,\"run 3, again\"\nAverage,1,2,3,4,5,6,",
             "| Size | NP rate | FP rate | NP % busy | FP % busy | NP CPU ms | FP CPU ms |\n"
             "|---|---|---|---|---|---|---|\n| 2kB | 3430.6 | 707.8 | 98.3 | 19.7 | 5.732 | 5.559 "
             "|",
         }) {
        EXPECT_EQ(rows_in(text), "[2048 N 3430.6 98.3 5.732][2048 P 707.8 19.7 5.559]") << text;
    }
}

TEST(Table, MayHaveTitlesAndGaps) {
    for (const auto& [text, rows] :
         Cases{{"3430.6 98.3 5.732 707.8 19.7 5.559",
                "[0 N 3430.6 98.3 5.732][0 P 707.8 19.7 5.559]"},
               {"2kB;3430;98;5,732;n/a;-;", "[2048 N 3430 98 5.732]"},
               {"2kB,430,98,5.732,,,", "[2048 N 430 98 5.732]"},
               {"A;;\n2kB;9;8;7;;;\n\nB\n2kB;;;;6;5;4", "A[2048 N 9 8 7]B[2048 P 6 5 4]"},
               {"A,2kB,9,8,7,,,\n,4kB,6,5,4,,,", "A[2048 N 9 8 7]A[4096 N 6 5 4]"},
               {"A\nNon Persistent\nSize,CPU ms\n1MB,7\nFull Persistent\nSize,CPU ms\n1MB,8",
                "A[1048576 N 0 0 7]A[1048576 P 0 0 8]"},
               {"2MB\t4.5\t90\t1,250\t\t\t", "[2097152 N 4.5 90 1250]"}}) {
        EXPECT_EQ(rows_in(text), rows) << text;
    }
}

TEST(Table, TellsATitleFromHeadingsAndFigures) {
    for (const std::string title :
         {"Aggregation: persistent and non-persistent messages", "2kB messages on IIB 9.0",
          "Table 4: message rate and CPU ms/msg", "XML to JSON", "Aggregation in the US"}) {
        for (const char separator : {' ', ',', '\t'}) {
            std::string row = "2kB 3430.6 98.3 5.732 707.8 19.7 5.559";
            std::ranges::replace(row, ' ', separator);
            EXPECT_EQ(
                rows_in(fmt::format("{}\n{}", title, row)),
                fmt::format("{0}[2048 N 3430.6 98.3 5.732]{0}[2048 P 707.8 19.7 5.559]", title));
        }
    }
    EXPECT_EQ(rows_in("A,Full Persistent,,,Non Persistent,,\n2kB,9,8,7.5,9,8,7.4"),
              "a[2048 N 9 8 7.4]a[2048 P 9 8 7.5]");
}

TEST(Table, DoesNotGuessPersistence) {
    for (const auto& [text, cause] :
         Cases{{"Size,Persistent,Rate,% busy,CPU ms\n2kB,no,9,8,7", "each row's persistence"},
               {"Persistent Size Rate % busy CPU ms\nno 2kB 9 8 7", "each row's persistence"},
               {"Persistent\nSize,Rate,CPU ms,Mode\n2kB,9,7,NP", "each row's persistence"},
               {"Persistent and non-persistent\nSize,CPU ms\n2kB,7", "nothing says whether"},
               {",Transactional,,,Non Transactional,,\n2kB,9,8,7,6,5,4", "may name the two halves"},
               {"Transactional / Non Transactional\n2kB 9 8 7 6 5 4", "may name the two halves"},
               {"XML / JSON\n2kB 9 8 7 6 5 4", "'XML / JSON' may name the two halves"},
               {"    Text      Binary\n2kB 9 8 7 6 5 4", "may name the two halves"},
               {"Size,XML CPU ms,JSON CPU ms\n2kB,7,4", "'xml / json' may name the two halves"},
               {"A Full Persistent Non Persistent\n2kB 9 8 7 6 5 4", "may name the two halves"}}) {
        EXPECT_THAT(rows_in(text), HasSubstr(cause)) << text;
    }
    EXPECT_THAT(rows_in("A without persistence\nSize,CPU ms\n2kB,7"), HasSubstr("[2048 N 0 0 7]"));
}

TEST(Table, HeedsTheUnitsOfItsHeadings) {
    for (const char* headings :
         {"Payload (kB),Rate,% busy,CPU ms/msg", "Data (kB),Rate,% busy,CPU ms/msg",
          "Size,Rate,% busy,CPU ms/msg\nkB,msg/s,%,ms/msg", "kB,msg/s,%,ms/msg"}) {
        EXPECT_THAT(rows_in(fmt::format("Non Persistent\n{}\n2,9,8,7", headings)),
                    testing::EndsWith("[2048 N 9 8 7]"))
            << headings;
    }
    EXPECT_EQ(rows_in("NP\nSize,CPU ms,Heap (MB),Latency (us)\n256,7,1,2"), "[256 N 0 0 7]");
    for (const char* headings :
         {"Size,Rate,% busy,CPU cost (microseconds)", "Size,Rate,% busy,CPU \u00B5s/msg",
          "Size,Rate,% busy,CPU cost (s)", "Size,Rate,% busy,CPU seconds",
          "Size,Rate (msgs/min),% busy,CPU ms", "Size,Throughput (MB/s),% busy,CPU ms",
          "Size (GB),Rate,% busy,CPU ms", "Size,Rate,% busy,CPU ms/1000 msgs",
          "Size,Rate,% busy,Cost\nkB,msg/s,%,us"}) {
        for (const char separator : {',', ' '}) {
            std::string text = fmt::format("Non Persistent\n{}\n2,9,8,7", headings);
            std::ranges::replace(text, ',', separator);
            EXPECT_THAT(rows_in(text), HasSubstr("the table has the unit")) << text;
        }
    }
}

TEST(Table, NamesTheLineAndCauseOfADoubt) {
    for (const auto& [text, cause] : Cases{
             {"2kB;3,430;98;5,732;707;19;5,559", "t:1: '3,430' is ambiguous: it could be 3.43 or"},
             {"2kB;3430.6;98,3;5,732;707;19;5", "mixes decimal points and decimal commas"},
             {"2kB;3430.6;98.3;5,732;707.8;19.7;5,559", "t:1: '5,732' is ambiguous"},
             {"A\n2kB,3430,6,98,3,5,732,707,8,19,7,5,559", "t:2: the row has 12 figures where 6"},
             {"2kB,3430,6,98,3,5,732,707,8,19,7,5,559", "decimal comma"},
             {"2kB,3430,6,98,3,5,732", "the decimal commas of three"},
             {R"(2kB,"1","83","1.000","1","83","1.000")", "could be 1 or 1000"},
             {"2kB 3430.6 98.3 5.732", "columns are missing"},
             {"2kB 9 8 7 6 5 4\n2048 9 8 7 6 5 4",
              "t:2: the size 2 kB comes twice, here and on line 1"},
             {"2kB 9 8 7 6 5 4\n4kB 9 8 x 6 5 4", "t:2: 'x' is not a number"},
             {"2kB 9 8 -7 6 5 4", "'-7' is not a number"},
             {"2kB;9;8;;6;5;4", "CPU ms/msg is missing under Non Persistent"},
             {"2kB 98.3 3430.6 5.732 19.7 707.8 5.559", "3430.6 cannot be % CPU busy"},
             {"2048 90.5 98.3 70.5 19.7 5.5", "either its size or one of its figures is missing"},
             {"2kB 9 8 7 6 5 4\n9 8 7 9 8 7", "t:2: the row has no size"},
             {"Size,Rate,% busy,CPU ms/msg\n2kB,9,8,7", "nothing says whether"},
             {"", "t has no row of figures"},
             {"PK\3\4", "save its table as CSV"}}) {
        EXPECT_THAT(rows_in(text), HasSubstr(cause)) << text;
    }
}

TEST(Table, GivesTheRightCostInAnyNotationOrRefuses) {
    EXPECT_TRUE(rc::check([](bool has_commas, bool is_grouped, bool is_quoted) {
        const std::string separator = *rc::gen::element<std::string>("\t", ";", " ", ",");
        const char* quote = is_quoted || separator == "," ? "\"" : "";
        const auto written = [&](int thousandths) {
            std::string text = fmt::format("{}", thousandths / 1000.0);
            std::ranges::replace(text, '.', has_commas ? ',' : '.');
            if (is_grouped && thousandths >= 1'000'000) {
                text.insert(1, 1, has_commas ? '.' : ',');
            }
            return separator + quote + text + quote;
        };
        const auto any = [](int most) { return *rc::gen::resize(100, rc::gen::inRange(1, most)); };
        const int cost = any(9999) * *rc::gen::element(1, 1000);
        const std::string half = written(any(20) * 1000) + written(any(999) * 100) + written(cost);
        const auto report = read_report("2kB" + half + half, "t");
        if (report) {
            RC_ASSERT(report->measurements[1].cpu_ms == cost / 1000.0);
        } else {
            RC_ASSERT(report.error().message.find("ambiguous") != std::string::npos);
        }
    }));
}

/// As released. Every later Quoin must read it.
constexpr std::string_view report_of_format_1 = R"({
  "format": 1,
  "version": "1.2.3",
  "date": "2026-12-31",
  "machine": {
    "processor": "Some processor",
    "cores": 2,
    "system": "Linux",
    "release": "Debian 12"
  },
  "measurements": [
    {
      "pattern": "routing",
      "xml": false,
      "size": 2048,
      "persistent": true,
      "rate": 1500.5,
      "busy_percent": 42.5,
      "cpu_ms": 0.75,
      "flow_cpu_ms": 0.5,
      "queue_manager_cpu_ms": 0.25,
      "paced_rate": 750,
      "saturated_cpu_ms": 0.5625,
      "instances": 2
    }
  ]
}
)";

TEST(Report, KeepsItsFormat) {
    const Report report{.is_measured = true,
                        .machine = {"Some processor", 2, "Linux", "Debian 12"},
                        .version = "1.2.3",
                        .date = "2026-12-31",
                        .measurements = {{"routing", Content::not_xml, 2048, true, 1500.5, 42.5,
                                          0.75, 0.5, 0.25, 750, 0.5625, 2}}};
    EXPECT_EQ(write_report(report), report_of_format_1);
    const Report read = read_report(report_of_format_1, "r").value();
    EXPECT_TRUE(read.is_measured);
    EXPECT_EQ(write_report(read), report_of_format_1);
    EXPECT_THAT(tabulate(read), HasSubstr("Some processor, 2 cores, Linux, Debian 12\n"));
    EXPECT_THAT(
        tabulate(read),
        testing::ContainsRegex("routing +not XML +2 kB +yes +1500.5 +42.5 +0.750 +0.500 +0.250"));
}

TEST(Report, SaysWhatIsWrongWithIt) {
    for (const auto& [text, cause] :
         Cases{{R"({"format": 2})", "needs a later Quoin"},
               {R"({"rate": 200})", "not a report"},
               {R"({"format": 1, "measurements": [)", "line 1"},
               {R"({"format": 1, "measurements": [{"pattern": "a", "size": -1}]})",
                "\"size\" of measurement 1"}}) {
        EXPECT_THAT(rows_in(text), HasSubstr(cause));
    }
}

}  // namespace
}  // namespace quoin::sizing
