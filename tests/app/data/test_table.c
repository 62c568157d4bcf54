#include "app/data/table.h"
#include "tests/mesh/support.h"

static ff_status parse(const char *content, ff_column column, ff_series *table, ff_error *error)
{
    ff_text text = text_of(content);
    ff_status status = table_parse("t", &text, column, table, error);
    text_destroy(&text);
    return status;
}

TEST(every_way_of_saving_a_table_gives_the_same_rows)
{
    static const struct {
        const char *content;
        ff_column column;
    } saved[] = {
        {"0,1.5\n3600,-2\n7200,1250.25", {0}},
        {"\xef\xbb\xbftime;Q\r\n0;1,5\r\n3600;-2\r\n7200;1250,25\r\n", {"Q", 0}},
        {"sep=;\nt;Q\n0;1,5\n3.600;\xe2\x88\x92"
         "2\n7.200;1.250,25\n",
         {"q", 0}},
        {"0 1,5\n3600 -2\n7200 1250,25\n", {0}},
        {"\"t\",\"a, b\",\"Q\"\n\"0\",\"x, y\",\"1.5\"\n3600,,-2\n7200,z,\"1,250.25\"\n", {"Q", 0}},
        {"2007 flood at the weir\n\nStation,12\nt,h,Q "
         "[m3/s],\nmin,m,m3/s,\n0,9,1.5,\n\n,,,\n60,9,-2,\n120,9,1250.25,\n\nTotal,,1\n",
         {"Q", 0}},
        {"# time (h) level (m) Q\n 0  9\t1.5\n# note\n1 9 -2\n2 9 1.25025D+03\n", {"Q", 0}},
        {"time(s)   water surface(m)\n0\t1.5\n3600\t-2\n7200\t1250.25\n", {"water surface", 0}},
        {",time,Q\n0,0,1.5\n1,3600,-2\n2,7200,1250.25\n", {0}},
        {"t,5,7\n0,0,1.5\n3600,0,-2\n7200,0,1250.25\n", {NULL, 7}},
        {"note,Q,date\nok,1.5,2024-01-01 0:00\nok,-2,2024-01-01 1:00\nlate,1250.25,2024-01-01 2:00\n",
         {"Q", 0}},
        {"Storm of 6 h, site A\n0,1.5\n3600,-2\n7200,1250.25\n", {0}},
        {"Flood, weir, north bank\nt,Q\n0,1.5\n3600,-2\n7200,1250.25\n", {0}},
        {"0|0|1.5\n3600|0|-2\n7200|0|1250.25\n", {NULL, 3}},
        {"2024-02-29T23:00:00Z,1.5\n2024-03-01T01:00+01:00,-2\n2024-03-01 01:00,1250.25\n", {0}},
        {"Datum;Zeit;Q\n31.12.99;23:00;1,5\n01.01.00;00:00;-2\n01.01.00;01:00;1250,25\n", {0}},
        {"when Q\n1/31/2024 11:00 PM 1.5\n2/1/2024 12:00 AM -2\n2/1/2024 1:00 AM 1250.25\n", {"Q", 0}},
        {"31/01/2024 23:00,1.5\n01/02/2024 00:00,-2\n01/02/2024 01:00,1250.25\n", {0}},
        {"31-Jan-2024 23:00\t1.5\n1 February 2024 00:00\t-2\nFeb 1, 2024 1:00\t1250.25\n", {0}},
        {"202401312300 1.5\n202402010000 -2\n202402010100 1250.25\n", {0}},
        {"23:30,1.5\n00:30,-2\n01:30:00.0,1250.25\n", {0}},
        {"time (ms),Q\n1700000000000,1.5\n1700003600000,-2\n1700007200000,1250.25\n", {0}},
        {"time (min:s),Q\n0:00,1.5\n60:00,-2\n120:00,1250.25\n", {0}},
        {"# "
         "USGS\nagency_cd\tsite_no\tdatetime\ttz_cd\t69928_00060\t69928_00060_"
         "cd\n5s\t15s\t20d\t6s\t14n\t10s\n"
         "USGS\t01646500\t2024-02-01 00:00\tEST\t1.5\tP\nUSGS\t01646500\t2024-02-01 01:00\tEST\t-2\tP\n"
         "USGS\t01646500\t2024-02-01 02:00\tEST\t1250.25\tP\n",
         {"69928_00060", 0}},
        {"1700000000,1.5\n1700003600,-2\n1700007200,1250.25\n", {0}},
    };
    for (int i = 0; i < FF_LENGTH(saved); i++) {
        ff_series table = {0};
        ff_error error;
        print_message("table %d\n", i);
        assert_ok(parse(saved[i].content, saved[i].column, &table, &error));
        assert_int_equal(table.count, 3);
        assert_memory_equal(table.times, ((double[]){0, 3600, 7200}), 3 * sizeof(double));
        assert_memory_equal(table.values, ((double[]){1.5, -2, 1250.25}), 3 * sizeof(double));
        table_destroy(&table);
    }
}

TEST(what_is_ambiguous_or_wrong_is_refused_with_its_line)
{
    static const char *const cases[][3] = {
        {"01/02/2024,1\n01/03/2024,2\n", NULL, "t:2: the dates could have the day or the month first"},
        {"0\t1,234\n1\t2\n", NULL, "t:1: '1,234' could be 1234 or 1.234"},
        {"0;1.234\n1;2\n", NULL, "t:1: '1.234' could be"},
        {"0;1,5\n1;2.5\n2;3,5\n", NULL, "t:2: '2.5' has another decimal mark"},
        {"t,Q\n0,1\n1,2,5\n", NULL, "t:3: this row has 3 columns where 2"},
        {"t,Q\n0,1,5\n1,2,5\n", "Q", "t:2: this row has 3 columns where 2"},
        {"t,Q\n0,abc\n1,2\n", NULL, "t:2: 'abc' in column 2 is not a finite number"},
        {"t,Q\n0,1\n1,NaN\n", NULL, "t:3: 'NaN'"},
        {"t,Q\n0,1\n1,\n", NULL, "t:3: column 2 is empty"},
        {"t,Q\n0,1\nl0,2\n", NULL, "t:3: 'l0'"},
        {"t,Q\n0,1\n1,-9999\n", NULL, "t:3: -9999 marks a missing value"},
        {"t a Q\n0 1 2\n1 2\n", "a", "t:3: this row has 2 of 3 columns"},
        {"0,1\n5,2\n5,3\n", NULL, "t:3: the time '5' is not later than that on line 2"},
        {"2023-02-28,1\n2023-02-29,2\n", NULL, "t:2: there is no such date"},
        {"date,Q\n45000,1\n45001,2\n", NULL, "t:2: '45000' under 'date' is no date"},
        {"t,level,flow\n0,1,2\n", NULL, "choose one with `column` (it has: t, level, flow)"},
        {"t,level,flow\n0,1,2\n", "flwo", "did you mean 'flow'?"},
        {"t,Q,Q\n0,1,2\n", "Q", "columns 2 and 3 are both named 'Q'"},
        {"t,Q\ns,m3/s\nO,1\n1,2\n", NULL, "t:3: 'O' in column 1 is no time"},
        {"date,Q\n#VALUE!,1\n2024-02-02,2\n", NULL, "t:2: '#VALUE!' in column 1 is no"},
        {"t,Q\n0,1\n#N/A,2\n2,3\n", NULL, "t:3: '#N/A' in column 1"},
        {"t,h,Q\n,1,5\n1,2,6\n", "Q", "t:2: column 1 is empty"},
        {"a,b,time\nmax,,5,6\n", "b", "t:2:"},
        {"time (\xc2\xb5s),Q\n0,1\n", NULL, "t:1: the unit of 'time (\xc2\xb5s)' is not known"},
        {"tijd [uur],Q\n0,1\n", NULL, "t:1: the unit of 'tijd [uur]' is not known"},
        {"1700000000000,1\n", NULL, "t:1: the time 1700000000000 is too large for seconds"},
        {"24-02-01 23:00,1\n24-02-02 00:00,2\n", NULL, "t:2: '24-02-02 00:00' could have the year first"},
        {"00:00-00:15,1\n00:15-00:30,2\n", NULL, "t:2: the offset from UTC is not that of the first row"},
        {"t,Q\n0,1\n1,-999999\n", NULL, "t:3: -999999 marks a missing value"},
        {"t,Q\n", NULL, "no row has a time"},
        {"time,Q\n45304.5,1\n45305,2\n", NULL, "t:2: the time 45304.5 could be seconds or"},
    };
    for (int i = 0; i < FF_LENGTH(cases); i++) {
        ff_series table = {0};
        ff_error error;
        assert_refused(parse(cases[i][0], (ff_column){cases[i][1], 0}, &table, &error), cases[i][2]);
        table_destroy(&table);
    }
}

TEST(public_records_have_their_known_lengths_and_values)
{
    ff_series table = {0};
    ff_error error;
    assert_ok(
        table_read(data_path("water/hydrograph/fulda_daily.csv").text, (ff_column){"Q", 0}, &table, &error));
    assert_int_equal(table.count, 3653); /* 1979 to 1988 */
    assert_near(table.times[3652], 3652 * 86400.0, 0);
    assert_near(table.values[1], 110, 0);
    table_destroy(&table);
    assert_ok(table_read(data_path("water/monai/incident_wave.txt").text, (ff_column){0}, &table, &error));
    assert_int_equal(table.count, 451);
    assert_near(table.times[245], 12.25, 0);
    assert_near(table.values[245], 0.0161886, 0);
    table_destroy(&table);
    assert_ok(
        table_read(data_path("water/monai/gauges_5_7_9.txt").text, (ff_column){"ch7", 0}, &table, &error));
    assert_int_equal(table.count, 3992);
    assert_near(table.values[340], 3.895, 0);
    table_destroy(&table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_saving_a_table_gives_the_same_rows),
        cmocka_unit_test(what_is_ambiguous_or_wrong_is_refused_with_its_line),
        cmocka_unit_test(public_records_have_their_known_lengths_and_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
