//! Inputs damaged at random. Any may be rejected, but none may cause a panic or a hang.
//!
//! Each input comes from a seed of its own. `FUZZ_SECONDS=600` goes on for that long, and `FUZZ_SEED=N` starts at that seed.

mod logs;
mod runs;
mod scripts;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use sprk::runtime::STACK_SIZE;
use sprk::runtime::random::{Bits, JavaRandom};

/// An input takes milliseconds.
const HANG: Duration = Duration::from_secs(60);

pub struct Dice(JavaRandom);

impl Dice {
    fn new(seed: u64) -> Dice {
        // The first numbers from neighbouring seeds are alike.
        Dice(JavaRandom::new(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) as i64))
    }

    fn below(&mut self, bound: usize) -> usize {
        self.0.next_below(bound.max(1) as i32) as usize
    }

    fn pick<'a, T>(&mut self, all: &'a [T]) -> &'a T {
        &all[self.below(all.len())]
    }

    /// Drops, repeats, moves or replaces a run of up to `longest` pieces. `spare` has the replacements.
    fn splice<T: Clone>(&mut self, pieces: &mut Vec<T>, spare: &[T], longest: usize) {
        let mut run = |length: usize| {
            let start = self.below(length);
            start..length.min(start + 1 + self.below(longest))
        };
        let (own, other, place) = (run(pieces.len()), run(spare.len()), run(pieces.len()).start);
        match self.below(5) {
            0 => drop(pieces.drain(own)),
            1 => drop(pieces.splice(place..place, pieces[own].to_vec())),
            2 => pieces[place.min(own.start)..own.end].rotate_right(own.len()),
            3 => drop(pieces.splice(place..place, spare[other].to_vec())),
            _ => drop(pieces.splice(own, spare[other].to_vec())),
        }
    }
}

/// Tries `count` inputs. Each is in a file while it is tried, so that even an abort leaves it behind. `accepts` is made anew
/// after a panic.
fn fuzz<Accepts: FnMut(&Path) -> bool>(
    name: &'static str,
    count: u64,
    make: impl Fn(&mut Dice) -> Vec<u8> + Send + 'static,
    accepts: impl Fn() -> Accepts + Send + 'static,
) {
    let setting = |name| env::var(name).ok().map(|number| number.parse::<u64>().unwrap());
    let (first, seconds, started) = (setting("FUZZ_SEED").unwrap_or(0), setting("FUZZ_SECONDS"), Instant::now());
    let goes_on = move |seed: &u64| seconds.map_or(seed - first < count, |it| started.elapsed().as_secs() < it);
    let file = move |label: &str| PathBuf::from(format!("{}/fuzz-{name}-{label}", env!("CARGO_TARGET_TMPDIR")));
    let (sender, results) = mpsc::channel();
    let work = move || {
        let mut subject = accepts();
        for seed in (first..).take_while(goes_on) {
            fs::write(file("latest"), make(&mut Dice::new(seed))).unwrap();
            let result = catch_unwind(AssertUnwindSafe(|| subject(&file("latest")))).map_err(|_| {
                subject = accepts();
                fs::rename(file("latest"), file(&seed.to_string())).unwrap();
                seed
            });
            sender.send(result).unwrap();
        }
    };
    let worker = thread::Builder::new().stack_size(STACK_SIZE).spawn(work).unwrap();
    let mut tally = BTreeMap::<_, u64>::new();
    loop {
        match results.recv_timeout(HANG) {
            Ok(result) => *tally.entry(result).or_default() += 1,
            Err(RecvTimeoutError::Timeout) => panic!("it hangs on {}", file("latest").display()),
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    worker.join().unwrap();
    let [accepted, rejected] = [true, false].map(|verdict| tally.remove(&Ok(verdict)).unwrap_or(0));
    println!("{name}: {accepted} accepted, {rejected} rejected, {} panics in {:.0?}", tally.len(), started.elapsed());
    let seeds: Vec<_> = tally.into_keys().filter_map(Result::err).collect();
    assert!(seeds.is_empty(), "it panics on {}, for the seeds {seeds:?}", file("SEED").display());
}
