//! Programs far larger than people write still run, and those past a limit are refused.

use std::fmt::Write;

use tempfile::tempdir;

use crate::binary::{run_script, sprk};

#[track_caller]
fn assert_prints(script: &str, expected: impl ToString) {
    let run = run_script(script, &[]);
    assert_eq!(run.out.trim(), expected.to_string(), "{}", run.err);
}

#[track_caller]
fn assert_fails(script: &str, status: i32, cause: &str) {
    let run = run_script(script, &[]);
    let errors = &run.err;
    assert_eq!(run.status, status);
    assert!(errors.lines().next().unwrap().contains(cause), "{errors}");
    assert!(errors.len() < 4000, "the message has {} bytes", errors.len());
}

fn numbered(count: usize, separator: &str, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect::<Vec<_>>().join(separator)
}

#[test]
fn nested_lambdas() {
    let (open, sum) = (numbered(40, "", |n| format!("List({n}).map(x{n} => ")), numbered(40, "+", |n| format!("x{n}")));
    assert_prints(&format!("println({open}{sum}{})", ").head".repeat(40)), 780);
}

#[test]
fn a_long_sum() {
    assert_prints(&format!("val a = 1\nprintln(a{})", " + a".repeat(4999)), 5000);
}

#[test]
fn a_long_literal() {
    let pairs = numbered(5000, ", ", |n| format!("(\"k{n}\", {n})"));
    assert_prints(&format!("println(Map({pairs})(\"k1234\"))"), 1234);
}

#[test]
fn a_long_script() {
    let mut script = String::from("val v0 = 0\n");
    (1..20_000).for_each(|n| writeln!(script, "val v{n} = v{} + 1", n - 1).unwrap());
    assert_prints(&(script + "println(v19999)"), 19_999);
}

#[test]
fn a_long_lineage() {
    assert_prints(&format!("println(sc.parallelize(1 to 10, 2){}.sum())", ".map(_ + 1)".repeat(2000)), "20055.0");
}

#[test]
fn dropping_a_long_list() {
    assert_prints("var all = List(0)\nfor (n <- 1 to 3000000) all ::= n\nall = Nil\nprintln(all)", "List()");
}

#[test]
fn endless_recursion() {
    assert_fails("def down(n: Int): Int = 1 + down(n + 1)\ndown(0)", 1, "StackOverflowError");
}

#[test]
fn past_a_limit() {
    assert_fails(&format!("{}1{}", "(".repeat(100_000), ")".repeat(100_000)), 2, "500");
    assert_fails(&format!("1{}", " + 1".repeat(30_000)), 2, "25000");
    assert_fails(&"1\n".repeat(9 << 20), 2, "16 MiB");
}

#[test]
fn a_try_does_not_take_a_late_refusal_for_bad_data() {
    for (code, message) in [
        (r#""%a".format(1.0)"#, "sprk does not support the format `%a`"),
        (r#"sc.parallelize(Seq(1.0)).map("%a".format(_)).count()"#, "sprk does not support the format `%a`"),
        (r#"sc.textFile("hdfs://127.0.0.1/words").count()"#, "local files only"),
        (r#"{ new java.io.PrintWriter("a.bz2").close(); sc.textFile("a.bz2").count() }"#, "gzip only"),
        ("sc.parallelize(1 to 9, 2000000).count()", "partitions in an RDD"),
    ] {
        let run = run_script(&format!("println(scala.util.Try({code}).isFailure)"), &[]);
        assert_eq!((run.status, run.out.as_str()), (1, ""), "{code}");
        assert!(run.err.contains(message), "{}", run.err);
    }
}

#[test]
fn an_override_that_earlier_code_cannot_see_is_pointed_out() {
    let count = "def count(xs: Iterable[Int]) = xs.size\n";
    let class = "class Nine extends Iterable[Int] { def iterator = Iterator(1); override def size = 9 }\n";
    let run = sprk(tempdir().unwrap().path(), &[], format!("{count}{class}{count}count(new Nine)"));
    assert!(run.err.contains("earlier code will not call this `size`"), "{}", run.err);
    assert!(run.out.ends_with("val res0: Int = 9\n"), "{}", run.out);
}

#[test]
fn code_that_never_ran_is_not_taken_for_earlier_code() {
    let unrun = "def count(xs: Iterable[Int]): String = xs.size\n:type (xs: Iterable[Int]) => xs.size\n";
    let class = "class Nine extends Iterable[Int] { def iterator = Iterator(1); override def size = 9 }\n";
    let run = sprk(tempdir().unwrap().path(), &[], format!("{unrun}{class}"));
    assert!(run.out.ends_with("class Nine\n") && !run.err.contains("earlier code"), "{}", run.err);
}

#[test]
fn long_entries_behind_a_pipe() {
    let (text, sum, maps) = ("a line\n".repeat(20_000), " +\n 1".repeat(4999), ".\n map(_ + 1)".repeat(2000));
    let entries = format!("/*{text}*/\nprintln(\"\"\"{text}\"\"\".length)\nval n = 1{sum}\nval m = List(0){maps}");
    let run = sprk(tempdir().unwrap().path(), &[], entries);
    assert_eq!(run.out, "140000\nval n: Int = 5000\nval m: List[Int] = List(2000)\n", "{}", run.err);
}

#[test]
fn the_identity_of_equal_strings_is_refused_and_never_guessed_at() {
    let run = run_script("val a = \"a\"\nprintln((a eq null, a ne \"b\"))\nprintln(new String(a) eq a)", &[]);
    assert_eq!((run.status, &*run.out), (1, "(false,true)\n"));
    assert!(run.err.contains("sprk does not support `eq` on equal strings"), "{}", run.err);
}

#[test]
fn the_identity_of_equal_library_values_is_refused_and_never_guessed_at() {
    let run = run_script("println(java.time.Duration.ZERO eq java.time.Duration.ZERO)", &[]);
    assert!(run.err.contains("sprk does not support `eq` on equal values of `java.time.Duration`"), "{}", run.err);
}

#[test]
fn a_key_that_only_some_loops_would_reach_is_refused_and_never_guessed_at() {
    assert_fails("val m = collection.mutable.Map(1 -> 1); for (k <- m.keys) m(k + 8) = 1", 1, "while going through it");
}

#[test]
fn an_entry_that_may_have_left_its_map_is_refused_and_never_guessed_at() {
    let script = "val map = new java.util.HashMap[Int, Int]\nmap.put(1, 1)\nval entry = map.entrySet.iterator.next()\n\
        map.clear()\nmap.put(1, 50)\nprintln(entry.getValue)";
    let run = run_script(script, &[]);
    assert_eq!((run.status, &*run.out), (1, ""));
    assert!(run.err.contains("sprk does not support an entry whose key may have changed"), "{}", run.err);
}

#[test]
#[cfg(target_os = "linux")]
fn a_stopped_context_gives_up_its_threads() {
    let script = r#"
        sc.stop()
        val kept = for (_ <- 1 to 30) yield {
          val context = new org.apache.spark.SparkContext("local[8]", "one of many")
          context.parallelize(1 to 8).count()
          context.stop()
          context
        }
        def threads = new java.io.File("/proc/self/task").list().length
        // They end in their own time.
        println((1 to 6000).exists { _ => Thread.sleep(10); threads < 30 })"#;
    assert_prints(script, true);
}
