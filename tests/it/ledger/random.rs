//! Random lineages, actions, caches and faults, against the model. `SPRK_SEEDS=5000` tries more of them.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::model::{ACCUMULATORS, Id, Kind, Model};
use super::{Ledger, sprk, with_fixes};

const SEEDS: u64 = 90;
const MAX_RECORDS: usize = 200;
const MAX_PARTITIONS: usize = 12;

/// Writes a script, and runs the same steps on the model.
struct Writer {
    seed: u64,
    model: Model,
    /// The most records that each RDD can have.
    sizes: Vec<usize>,
    lines: Vec<String>,
    /// The model leaves out what failed attempts and sampling do to Spark's own value.
    knows_value: bool,
}

impl Writer {
    fn script(seed: u64) -> Writer {
        let mut lines = vec!["sc.setCheckpointDir(\"out\")".to_owned()];
        lines.extend((0..ACCUMULATORS).map(|n| format!("val a{n} = sc.longAccumulator(\"a{n}\")")));
        let mut writer = Writer { seed, model: Model::default(), sizes: Vec::new(), lines, knows_value: true };
        writer.numbers();
        let has_faults = !seed.is_multiple_of(3);
        for _ in 0..8 + writer.below(16) {
            match writer.below(14) {
                0..5 => writer.transformation(),
                5..9 => writer.action(),
                9 => writer.housekeeping(),
                _ if has_faults => writer.fault(),
                _ => {}
            }
        }
        writer
    }

    /// SplitMix64.
    fn below(&mut self, bound: usize) -> usize {
        self.seed = self.seed.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.seed ^ self.seed >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        (mixed ^ mixed >> 31) as usize % bound
    }

    /// Newer RDDs are likelier, which makes lineages deep.
    fn rdd(&mut self) -> Id {
        self.below(self.sizes.len()).max(self.below(self.sizes.len()))
    }

    fn numbers(&mut self) {
        let (records, slices) = (2 + self.below(14), 1 + self.below(4));
        self.define(Kind::Numbers { records, slices }, records, format!("sc.parallelize(1 to {records}, {slices})"));
    }

    fn define(&mut self, kind: Kind, size: usize, code: String) {
        let id = self.model.add(kind);
        self.sizes.push(size);
        self.lines.push(format!("val r{id} = {code}"));
        if self.below(4) == 0 {
            self.model.persist(id, true);
            self.lines.push(format!("r{id}.cache()"));
        }
        if self.below(10) == 0 {
            self.model.mark(id);
            self.lines.push(format!("r{id}.checkpoint()"));
        }
    }

    fn transformation(&mut self) {
        let (p, q, to, count) = (self.rdd(), self.rdd(), self.below(ACCUMULATORS), 1 + self.below(3));
        let (size, other) = (self.sizes[p], self.sizes[q]);
        let (width, other_width) = (self.model.partitions(p), self.model.partitions(q));
        let adding = |method: &str, result: &str| format!("r{p}.{method} {{ x => a{to}.add(x); {result} }}");
        let (kind, size, code) = match self.below(10) {
            0 => return self.numbers(),
            1 => (Kind::KeepOdd(p, to), size, adding("filter", "x % 2 == 1")),
            2 if size * 2 <= MAX_RECORDS => (Kind::Repeat(p, to), size * 2, adding("flatMap", "Seq(x, x)")),
            3 => (Kind::Increment(p, to), size, format!("r{p}.mapPartitions(_.map {{ x => a{to}.add(x); x + 1 }})")),
            4 if width + other_width <= MAX_PARTITIONS => {
                (Kind::Union(p, q), size + other, format!("r{p}.union(r{q})"))
            }
            5 if size * other <= MAX_RECORDS && width * other_width <= MAX_PARTITIONS => {
                (Kind::Cartesian(p, q), size * other, format!("r{p}.cartesian(r{q}).map(pair => pair._1 + pair._2)"))
            }
            6 | 7 => {
                let partitioner = format!("new org.apache.spark.HashPartitioner({count})");
                (Kind::Shuffle(p, count), size, format!("r{p}.keyBy(x => x).partitionBy({partitioner}).values"))
            }
            _ => (Kind::Increment(p, to), size, adding("map", "x + 1")),
        };
        self.define(kind, size, code);
    }

    fn action(&mut self) {
        let (id, to, wanted) = (self.rdd(), self.below(ACCUMULATORS), 1 + self.below(8));
        let action = match self.below(8) {
            0 | 1 => {
                self.model.take(id, wanted);
                format!("take({wanted})")
            }
            2 => {
                self.model.add_one_for_each(id, to);
                format!("foreach(_ => a{to}.add(1))")
            }
            3 => {
                self.knows_value = false;
                self.model.count(id);
                self.model.count(id);
                "sortBy(x => -x, true, 2).count()".to_owned()
            }
            _ => {
                self.model.count(id);
                "count()".to_owned()
            }
        };
        self.lines.push(format!("r{id}.{action}"));
    }

    fn housekeeping(&mut self) {
        let (id, accumulator) = (self.rdd(), self.below(ACCUMULATORS));
        let line = match self.below(3) {
            0 => {
                self.model.reset(accumulator);
                format!("a{accumulator}.reset()")
            }
            choice => {
                self.model.persist(id, choice == 1);
                format!("r{id}.{}", if choice == 1 { "cache()" } else { "unpersist(true)" })
            }
        };
        self.lines.push(line);
    }

    fn fault(&mut self) {
        // Faults do the most where there is a cache.
        let id =
            (0..4).map(|_| self.rdd()).collect::<Vec<_>>().into_iter().max_by_key(|id| self.model.is_persisted(*id));
        let id = id.unwrap_or_default();
        let (partition, executor) = (self.below(self.model.partitions(id)), self.below(2));
        let choice = self.below(6);
        self.knows_value &= choice < 3;
        let line = match choice {
            0 => {
                self.model.evict(id, partition);
                format!(":evict r{id} {partition}")
            }
            1 => {
                self.model.lose(executor);
                format!(":lose {executor}")
            }
            2 => format!(":order random {partition}"),
            3 => {
                // A task that fails further down has already filled the cache.
                let child = self.model.add(Kind::Union(id, id));
                self.sizes.push(2 * self.sizes[id]);
                self.model.count(child);
                let after = self.below(3);
                self.lines.extend([
                    format!("val r{child} = r{id}.union(r{id})"),
                    format!(":fail r{child} {partition} after {after}"),
                ]);
                format!("r{child}.count()")
            }
            4 => format!(":fail r{id} {partition} after {}", self.below(3)),
            _ => format!(":slow r{id} {partition}"),
        };
        self.lines.push(line);
        if self.below(2) == 0 {
            self.model.count(id);
            self.lines.push(format!("r{id}.count()"));
        }
    }
}

/// Gives the causes that were found.
fn try_seed(seed: u64) -> BTreeSet<String> {
    let Writer { model, lines, knows_value, .. } = Writer::script(seed);
    let source = lines.join("\n");
    let ledger = Ledger::of(&source, "local[2]");
    let context = format!("seed {seed}\n{source}\n{ledger:#?}");
    for (n, account) in ledger.accumulators.iter().enumerate() {
        assert_eq!(account.once, Some(model.once(n).to_string()), "a{n} once, {context}");
        assert!(
            !knows_value || account.value == Some(model.value[n].to_string()),
            "a{n} is {}, {context}",
            model.value[n]
        );
    }

    let findings = || ledger.accumulators.iter().flat_map(|account| &account.findings);
    if !lines.iter().any(|line| line.starts_with(':')) {
        for finding in findings().filter(|finding| finding.fix.is_some()) {
            let after = Ledger::of(&with_fixes(&source, &finding.fix), "local[2]");
            let mut remaining = after.accumulators.iter().flat_map(|account| &account.findings);
            let remains = remaining.any(|other| (&other.cause, other.line) == (&finding.cause, finding.line));
            assert!(!remains, "{finding:?} outlives its fix, {context}");
        }
        // A reset may have wiped out a double count that did happen, and `check` takes it that partitions have records.
        if !source.contains("reset") && !model.met_no_records {
            let report = sprk(&["check"], &source, "").0.err;
            for (n, account) in ledger.accumulators.iter().enumerate() {
                let is_foreseen =
                    report.lines().any(|line| line.contains("counted twice") && line.contains(&format!("a{n} ")));
                assert!(!is_foreseen || account.value != account.once, "a false alarm for a{n}\n{report}\n{context}");
            }
        }
    }
    findings().map(|finding| finding.cause.clone()).collect()
}

#[test]
fn once_agrees_with_the_model_and_each_fix_removes_its_finding() {
    let seeds = std::env::var("SPRK_SEEDS").map_or(SEEDS, |count| count.parse().unwrap());
    let causes: BTreeSet<String> = (0..seeds).into_par_iter().flat_map_iter(try_seed).collect();
    assert_eq!(causes.len(), 9, "the scripts should meet every cause but order-dependent: {causes:?}");
}
