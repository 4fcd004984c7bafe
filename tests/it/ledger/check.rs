//! `sprk check`. In `tests/check`, each line with a mistake ends in `// mistake: ` and a part of the message.

use super::{FIXABLE, Ledger, expectations, sprk};
use crate::support::cases;

/// The line and the message of each mistake, and the exit status.
fn mistakes(source: &str) -> (Vec<(usize, String)>, i32) {
    let (run, _) = sprk(&["check"], source, "");
    let report = run.err;
    assert_ne!(run.status, 2, "{report}");
    let lines: Vec<&str> = report.lines().collect();
    let found = lines.windows(2).filter_map(|pair| {
        let line = pair[1].split_once("case.sprk:")?.1.split(':').next()?.parse().ok()?;
        Some((line, pair[0].strip_prefix("warning: ")?.to_owned()))
    });
    (found.collect(), run.status)
}

#[test]
fn it_finds_the_marked_mistakes_and_no_others() {
    for case in cases("../check") {
        let marks =
            case.source.lines().zip(1..).filter_map(|(text, line)| Some((line, text.split_once("// mistake: ")?.1)));
        let (expected, (found, status)) = (marks.collect::<Vec<_>>(), mistakes(&case.source));
        let agree =
            found.len() == expected.len() && found.iter().zip(&expected).all(|(a, b)| a.0 == b.0 && a.1.contains(b.1));
        assert!(agree, "{}\nexpected {expected:#?}\nfound {found:#?}", case.path.display());
        assert_eq!(status, if expected.is_empty() { 0 } else { 3 });
    }
}

#[test]
fn it_is_silent_on_the_ledger_cases_that_have_no_cause() {
    let is_clean = |summary: &str| summary.split(' ').count() == 2;
    for case in cases("../ledger").iter().filter(|case| expectations(case).iter().all(|(_, summary)| is_clean(summary)))
    {
        assert_eq!(mistakes(&case.source), (Vec::new(), 0), "{}", case.path.display());
    }
}

#[test]
fn its_fixes_cure_the_double_counts_that_a_cache_can() {
    for case in cases("../ledger")
        .iter()
        .filter(|case| !case.source.contains("// no fix") && !case.source.contains("// unforeseen"))
    {
        let is_curable = |summary: &str| summary.split(' ').nth(2).is_some_and(|cause| FIXABLE.contains(&cause));
        for (name, _) in expectations(case).into_iter().filter(|(_, summary)| is_curable(summary)) {
            let (_, fixed) = sprk(&["check", "--fix"], &case.source, "case.sprk");
            assert!(Ledger::of(&fixed, case.master()).account(name).findings.is_empty(), "{fixed}");
        }
    }
}

#[test]
fn it_reaches_the_end_of_a_long_script_or_says_where_it_stopped() {
    let start = "val seen = sc.longAccumulator\nvar rows = sc.parallelize(1 to 9)\n";
    let end = "val last = rows.map { x => seen.add(1); x }\nlast.count()\nlast.count()";
    let (found, _) = mistakes(&format!("{start}{}{end}", "rows.map(x => x).count()\n".repeat(2000)));
    assert_eq!(found, [(2003, "seen would be counted twice (second-action)".to_owned())]);

    let doubling: String = (0..30).map(|n| format!("def f{}(): Unit = {{ f{n}(); f{n}() }}\n", n + 1)).collect();
    let (run, _) = sprk(&["check"], &format!("{start}def f0() = rows = rows.map(x => x)\n{doubling}f30()\n{end}"), "");
    assert!(run.status == 0 && run.err.starts_with("note: the program is too large to follow"), "{}", run.err);
}
