//! `sprk verify`, against a stand-in for Spark that prints what it is told to.

use std::fs;

use serde_json::json;

use crate::submit::Mock;

const PARROT: &str = r#"read -r request; cat replies; read -r request; echo '@reply {"Exiting":null}'"#;

const PAIRS: &str = r#"val pairs = sc.parallelize(Seq("a" -> 1, "b" -> 2), 1); val sums = pairs.reduceByKey(_ + _)"#;

fn verify(script: &str, spark_prints: &str) -> (i32, String) {
    let mock = Mock::new(PARROT);
    let replies = format!("@reply {}\n@reply {}\n", json!({"Out": spark_prints}), json!({"Ended": "Done"}));
    fs::write(mock.path("replies"), replies).unwrap();
    fs::write(mock.path("script.sprk"), format!("{PAIRS}\n{script}")).unwrap();
    let run = mock.run(&["verify", "--master", "local[2]", "script.sprk"]);
    assert!(!mock.path("saved").exists() && run.status != 2, "{}", run.err);
    (run.status, run.out)
}

#[track_caller]
fn passes(script: &str, spark_prints: &[&str]) {
    for text in spark_prints {
        let (status, report) = verify(script, text);
        assert_eq!(status, 0, "{report}");
    }
}

#[track_caller]
fn differs(script: &str, spark_prints: &str) {
    assert_eq!(verify(script, spark_prints).0, 3);
}

#[test]
fn the_lines_files_and_statuses_that_differ_are_shown() {
    let same = "The same on sprk and on Spark: 1 line printed, 0 files saved, status 0.\n";
    assert_eq!(verify("println(1)", "1\n"), (0, same.into()));
    assert_eq!(verify("println(2)", "1\n").1, "The output differs:\n  sprk     1 | 2\n  spark    1 | 1\n");
    assert_eq!(verify("(1 to 3).foreach(println)", "1\n3\n").1, "The output differs:\n  sprk     2 | 2\n");
    let (status, report) = verify("List[Int]().head", "");
    assert!(status == 3 && report.contains("sprk  status 1") && report.contains("spark status 0"), "{report}");
    assert!(verify("pairs.saveAsTextFile(\"saved\")", "").1.contains("saved/part-00000 differs"));
}

#[test]
fn call_sites_and_ids_never_count() {
    passes("println(sums); println(sc.broadcast(1))", &["ShuffledRDD[1] at reduceByKey at a.sc:7\nBroadcast(4)\n"]);
    differs("println(sums)", "ShuffledRDD[2] at reduceByKey at a.sc:7\n");
}

#[test]
fn lines_may_move_only_where_an_open_order_reaches_them() {
    let both = ["(a,1)\n(b,2)\n", "(b,2)\n(a,1)\n"];
    let open = [
        "sums.collect().foreach(println)",
        "pairs.foreach(println)",
        "for ((k, v) <- sums.collect()) println(s\"($k,$v)\")",
        "println(sums.collect().mkString(\"\\n\"))",
        "def show(it: Any) = Console.println(it); sums.collect().foreach(show)",
        "val show = (it: Any) => printf(\"%s\\n\", it); for (pair <- sums.collect()) show(pair)",
        "var all = List[Any](); sums.collect().foreach(all ::= _); all.foreach(println)",
        "val it = sums.toLocalIterator; while (it.hasNext) println(it.next())",
        "sums.sortBy(_._2).collect().foreach(println)",
        "object Job { def main(args: Array[String]): Unit = { val all = sums.collect(); all.foreach(println) } }",
    ];
    open.into_iter().for_each(|script| passes(script, &both));
    let settled = [
        "pairs.collect().foreach(println)",
        "sums.sortByKey().collect().foreach(println)",
        "sums.collect().sorted.foreach(println)",
        "sums.collect().sortBy { case (word, n) => (n, word) }.foreach(println)",
        "sums.map(x => x).count(); pairs.collect().foreach(x => println(x))",
    ];
    for script in settled {
        passes(script, &both[..1]);
        differs(script, both[1]);
    }
    let framed = "println(0); sums.collect().foreach(println); println(9)";
    passes(framed, &["0\n(b,2)\n(a,1)\n9\n"]);
    differs(framed, "(a,1)\n0\n(b,2)\n9\n");
    differs(framed, "0\n(a,1)\n(a,1)\n9\n");
}

#[test]
fn items_may_move_but_not_trade_their_parts() {
    let listed = "println(\"counts: \" + sums.collect().mkString(\", \"))";
    passes(listed, &["counts: (a,1), (b,2)\n", "counts: (b,2), (a,1)\n"]);
    differs(listed, "counts: (a,2), (b,1)\n");
    passes("println(Map(1 -> Set(1, 2), 2 -> Set()))", &["Map(2 -> Set(), 1 -> Set(2, 1))\n"]);
    passes("sums.keys.collect().foreach(k => print(k + \" \"))", &["a b ", "b a "]);
    differs("println(pairs.keys.collect().toList)", "List(b, a)\n");
    differs("sc.makeRDD(Seq(List(1, 2))).foreach(println)", "List(2, 1)\n");
}

#[test]
fn only_a_sum_may_round_differently() {
    let script = "println(sc.makeRDD(Seq(0.1, 0.2), 2).sum()); println(0.1 + 0.2)";
    assert!(verify(script, "0.3\n0.30000000000000004\n").1.contains("apart from what Spark leaves open in 1 line"));
    differs(script, "0.3001\n0.30000000000000004\n");
    differs(script, "0.3\n0.3\n");
}
