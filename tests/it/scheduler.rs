//! The timing of threads changes nothing that a script can see.

use crate::binary::run_script;

fn assert_prints_on_any_threads(script: &str, wanted: &str) {
    for master in ["local[1]", "local[2]", "local[8]"] {
        let run = run_script(script, &["--quiet", "--master", master]);
        assert_eq!((run.out.as_str(), run.err.as_str()), (wanted, ""), "on {master}");
    }
}

#[test]
fn tasks_print_and_merge_in_the_order_of_their_partitions_even_if_the_last_ends_first() {
    let script = "
        val seen = sc.collectionAccumulator[Int]
        sc.parallelize(1 to 4, 4).foreach { n => print(n); Thread.sleep(80 - 20 * n); seen.add(n); print('.') }
        println(seen.value)";
    assert_prints_on_any_threads(script, "1.2.3.4.[1, 2, 3, 4]\n");
}

#[test]
fn a_failed_job_keeps_nothing_of_the_tasks_after_the_failure_and_ends_them() {
    let script = r#"
        val seen = sc.longAccumulator
        val rows = sc.parallelize(1 to 4, 4).map { n => seen.add(n); n }.cache()
        val failed = scala.util.Try(rows.foreach { n =>
          print(n)
          if (n == 2) { Thread.sleep(50); sys.error("two") }
          while (n == 4) {}
        })
        println(s" ${failed.isFailure} ${seen.value} ${rows.count()} ${seen.value}")"#;
    assert_prints_on_any_threads(script, "12 true 1 4 8\n");
}

#[test]
fn impure_combining_functions_run_between_the_records() {
    let script = "
        val log = sc.collectionAccumulator[Char]
        val pairs = sc.parallelize(1 to 20000, 1).map { n => if (n <= 3) log.add('m'); (0, n) }
        println(pairs.reduceByKey { (a, b) => if (b <= 3) log.add('r'); a + b }.first())
        println(pairs.reduceByKey(_ + _).first())
        println(log.value)";
    assert_prints_on_any_threads(script, "(0,200010000)\n(0,200010000)\n[m, m, r, m, r, m, m, m]\n");
}
