use crate::{numbers, read, refusal, seeded};
use ndarray::Array2;
use proptest::prelude::*;
use rpca_files::{Data, Decimal, Names, Options, Samples, Values, write_csv};

#[track_caller]
fn table(text: &str) -> Data {
    read("t.csv", text, &Options::default()).unwrap_or_else(|e| panic!("{text:?}: {e}"))
}

#[test]
fn the_ways_of_saving_a_table_give_one_matrix() {
    for text in [
        "1.5,-2,3000\n4,5.25,6\n",
        "\u{feff}1.5,-2,3000\r\n4,5.25,6",
        "1.5,-2,3000\r4,5.25,6\r",
        "1,5;-2;3.000\n4;5,25;6\n",
        "1,5\t-2\t3 000\n4\t5,25\t6\n",
        "  1.5   -2\t3.0D+03\n  4  5.25   6  \n\n",
        "1,500000000000000000000000000000000000;-2;3e3\n4;5,25;6\n",
        "1,5 -2 3000\n4 5,25 6\n",
        "1.5, -2, 3000,\n4, 5.25, 6,\n",
        "\"1.5\",\"−2\",\"3,000\"\n$4,5.25,600%\n",
        "Sales, 2024\n\na,b,c\n1.5,(2),3000\n,,\n4,5.25,6\nSource: a survey\n",
        "# a b c\n1.5 -2 3000\n4 5.25 6\n",
        "date,a,b,c\n2024-01-01 10:00,1.5,-2,3000\n2024-01-02 10:00,4,5.25,6\nTotal,5.5,3.25,3006\n",
        ",0,1,2\n0,1.5,-2,3000\n1,4,5.25,6\n",
        "day,a,b,c\n,-,-,-\nMon,1.5,-2,3000\nTue,4,5.25,6\n",
        "0,1,2\n1.5,-2,3000\n4,5.25,6\n",
        "country,2001,2002,2003\nPeru,1.5,-2,3000\nMali,4,5.25,6\n",
        "\"a\" \"b\" \"c\"\n\"1\" 1.5 -2 3000\n\"2\" 4 5.25 6\n",
        "a,b,c\n1.5,-2,3000,\n4,5.25,6,\n",
    ] {
        let data = table(text);
        assert_eq!(data.layout.shape, [2, 3], "{text:?}");
        assert_eq!(numbers(&data), [1.5, -2.0, 3000.0, 4.0, 5.25, 6.0], "{text:?}");
    }
}

#[test]
fn an_empty_cell_is_missing_and_never_zero() {
    let missing: Vec<bool> =
        numbers(&table(",2,NaN\n#N/A,0,6\n7,NA,\n")).iter().map(|x| x.is_nan()).collect();
    assert_eq!(missing, [true, false, true, true, false, false, false, true, true]);
}

#[test]
fn a_faulty_or_ambiguous_table_is_refused_by_line() {
    for (text, expected) in [
        ("1,2,3\r\n\r\n4,5\r\n7,8,9\r\n", "line 3: it has 2 cells where most have 3"),
        ("1,2\n4,5,6\n7,8,9\n", "line 1: it has 2 cells"),
        ("1,2x,3\n4,5,6\n7,8,9\n", "line 1: `2x` in column 2 is not a number"),
        ("1,2\n3,inf\n", "line 2: `inf` in column 2 is infinite"),
        ("1,234;2\n3;4\n", "`1,234` may be 1234 or 1.234; pass --decimal"),
        ("1,5;2\n3.5;4\n", "line 2: `3.5` in column 1 has another decimal mark"),
        ("1,2\n3,4\nSecond table\n5,6\n", "line 3: `Second table` interrupts"),
        ("a,b\n", "no table of numbers"),
    ] {
        let message = refusal("t.csv", text);
        assert!(message.contains(expected) && message.contains("t.csv"), "{message}");
    }
    let options = Options { decimal: Some(Decimal::Comma), ..Options::default() };
    assert_eq!(numbers(&read("t.csv", "1,234;2\n3;4\n", &options).unwrap())[0], 1.234);
}

#[test]
fn one_option_turns_the_table_and_the_names_follow() {
    let options = Options { samples: Some(Samples::Rows), ..Options::default() };
    let data = read("t.csv", "day,a,b,c\nMon,1,5,3\nTue,4,2,6\n", &options).unwrap();
    assert_eq!(data.values.dense().col(1), [4.0, 2.0, 6.0]);
    assert_eq!([data.layout.sample_name(1), data.layout.feature_name(2)], ["Tue", "c"]);
}

#[test]
fn a_name_is_never_written_as_a_formula() {
    let names =
        Names { columns: vec!["=1+1".into(), "-5".into()], labels: vec![("k".into(), vec!["@x".into()])] };
    let mut text = Vec::new();
    write_csv(&mut text, ndarray::array![[-1.0, 0.1]].view(), &names).unwrap();
    assert_eq!(String::from_utf8(text).unwrap(), "k,'=1+1,-5\n'@x,-1.0,0.1\n");
}

#[test]
fn a_list_of_entries_leaves_the_others_missing() {
    let options = Options { entries: true, ..Options::default() };
    for text in ["user,film,stars\n10,b,1\n9,a,0\n10,a,4.5\n", "10::b::1::77\n9::a::0::78\n10::a::4.5::79\n"]
    {
        let data = read("t.dat", text, &options).unwrap();
        let Values::Observed(entries) = &data.values else { panic!("it is dense") };
        assert_eq!(entries.to_dense(-1.0).as_slice(), [0.0, 4.5, -1.0, 1.0]);
        assert_eq!([data.layout.feature_name(0), data.layout.sample_name(1)], ["9", "b"]);
    }
    let twice = read("t.csv", "1,2,3\n2,2,3\n1,2,4\n", &options).unwrap_err().to_string();
    assert!(twice.contains("row `1`, column `2` is listed twice"), "{twice}");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_written_table_reads_back_exactly(
        (rows, cols) in (2..9_usize, 2..9_usize),
        values in prop::collection::vec(prop::num::f64::NORMAL, 64),
        separator in prop::sample::select(vec![",", ";", "\t", " ", "|"]),
        named: bool,
    ) {
        let array = Array2::from_shape_fn((rows, cols), |(i, j)| values[8 * i + j]);
        let list = |count: usize| (0..count).map(|k| format!("n{k}")).collect();
        let names = Names { columns: list(cols), labels: vec![("name".into(), list(rows))] };
        let (names, mut text) = (if named { names } else { Names::default() }, Vec::new());
        write_csv(&mut text, array.view(), &names).unwrap();
        let data = table(&String::from_utf8(text).unwrap().replace(',', separator));
        prop_assert_eq!(numbers(&data), array.as_slice().unwrap());
        prop_assert_eq!(data.layout.names, names);
    }

    #[test]
    fn no_text_causes_a_panic(text in "([0-9]{1,3}|[,;\t \"#%.é-]|a|\r|\n){0,40}", entries: bool, header: Option<bool>) {
        let _ = read("t.csv", text, &Options { entries, header, ..Options::default() });
    }
}
