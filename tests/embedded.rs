//! Tests that run sprk inside the test process. They count live objects and change the working folder, both of which
//! belong to the whole process, so they have a binary to themselves and take turns.

mod support;

use std::env;
use std::sync::Arc;

use parking_lot::Mutex;
use sprk::diagnostic::Diagnostic;
use sprk::engine::Settings;
use sprk::library::TOPICS;
use sprk::runtime::{self, Console, Stream, live_objects};
use sprk::session::{Command, Frontend, Mode, Outcome, Session, on_large_stack, show};
use sprk::source::Sources;

static TURN: Mutex<()> = Mutex::new(());

/// Builds with debug assertions also stop at an object that is freed twice or used afterwards. `CASES=core` runs only
/// that folder.
#[test]
fn no_case_leaks() {
    let _turn = TURN.lock();
    let mut leaks = Vec::new();
    let folder = env::var("CASES").unwrap_or_default();
    for case in support::cases(folder) {
        eprintln!("{}", case.path.display());
        let mode = Mode { echo: case.echoes(), main_args: Some(Vec::new()), ..Mode::default() };
        let before = live_objects();
        in_session(case.master(), Arc::new(Printed::default()), |session| {
            session.run("case.sprk", &case.source, &mode, &mut Silent)
        });
        if live_objects() != before {
            leaks.push(format!("{}: {before:?} live objects became {:?}", case.path.display(), live_objects()));
        }
    }
    assert!(leaks.is_empty(), "{}", leaks.join("\n"));
}

#[test]
fn cycles_are_freed_while_the_program_runs() {
    let _turn = TURN.lock();
    let classes = "
        import scala.collection.mutable
        class Link(val n: Int) extends Serializable { var next: Link = null; var back: Option[Link] = None }
        class Tree(val parent: Tree) { val children = mutable.ArrayBuffer.empty[Tree] }
        class Town { val roads = mutable.Map.empty[String, Town]; var near = Vector.empty[Town] }
        class Owner { object Inner { def owner = Owner.this }; lazy val again = () => this }
        class Grid { val cells = new Array[Grid](2) }
        class Caller(val call: () => Int)
        class Reader { var rest: Iterator[Int] = null }
        class Route(val n: Int) extends Serializable {
            val queue = mutable.PriorityQueue.empty(Ordering.by((i: Int) => i * n))
            val costs = Map[Int, Int]().withDefault(_ * n).updated(0, 0)
            val steps: Iterable[Int] = List(1).view.map(_ * n)
        }
        class Job(val n: Int) extends Serializable {
            @transient val rows = sc.parallelize(Seq(1 -> 1)).mapValues(_ * n).reduceByKey(_ + _ + n).values
        }
        def ring(n: Int) = { val a, b = new Link(n); a.next = b; b.back = Some(a); a }
        val kept = (1 to 100).map(ring)";
    let makers = [
        "ring(i).n",
        "{ val root = new Tree(null); root.children += new Tree(root); i }",
        "{ val a, b = new Town; a.roads(\"b\") = b; for (_ <- 1 to 20) b.near :+= a; i }",
        "{ val owner = new Owner; owner.Inner.owner.again(); i }",
        "{ val grid = new Grid; grid.cells(1) = grid; i }",
        "{ var f: Int => Int = null; f = n => if (n > i) f(n - 1) else n; f(i + 1) }",
        "{ lazy val ones: LazyList[Int] = 1 #:: ones; ones(3) * i }",
        "{ lazy val f: Stream[Int] = 0 #:: 1 #:: f.zip(f.tail).map(p => p._1 + p._2); f(2) * i }",
        "{ lazy val n: LazyList[Int] = 0 #:: n.flatMap(List(_)).scanLeft(i)(_ max _).filter(_ > 0); n(2) }",
        "{ val all = mutable.ArrayBuffer[Any](); all += Some(Some(all)); i }",
        "{ val all = new Array[Any](1); all(0) = (all, all.iterator); i }",
        "{ val all = mutable.Queue[Caller](); all += new Caller(() => all.size); all.head.call() * i }",
        "{ val all = mutable.Map[Int, Any](); all(1) = all.keySet; all(2) = all.values; i }",
        "{ val all = new java.util.ArrayList[Any](); all.add(all.asScala); i }",
        "{ val town = new Town; town.near = Vector.fill(40)(town); town.near = town.near.updated(0, town); i }",
        "{ val all = mutable.Buffer[Any](); val m = (1 to 9).map(_ -> all).toMap; all += m += (m + (1 -> all)); i }",
        "new Route(i).costs(1)",
        "{ val all = mutable.Buffer[Any](1, 2).splitAt(1)._2; all += all; i }",
        "{ val reader = new Reader; reader.rest = Iterator(i).map(_ max reader.rest.##.sign); reader.rest.next() }",
    ];
    let on_driver = makers.map(|make| format!("(1 to 20000).map(i => {make}).sum"));
    let in_tasks = makers.map(|make| format!("sc.parallelize(1 to 20000, 4).map(i => {make}).reduce(_ + _)"));
    let shuffled =
        "(1 to 20000).grouped(1000).map(sc.parallelize(_).map(ring).repartition(3).map(_.n).reduce(_ + _)).sum";
    for code in
        on_driver.iter().chain(&in_tasks).map(String::as_str).chain([shuffled, "(1 to 20000).map(new Job(_).n).sum"])
    {
        in_session("local[2]", Arc::new(Printed::default()), |session| {
            session.run("classes.sprk", classes, &Mode::default(), &mut Silent);
            let before = live_objects().unwrap_or(0);
            assert_eq!(result_of(session, code).as_deref(), Ok("200010000"), "{code}");
            assert!(live_objects().unwrap_or(0) - before < 15_000, "{code}");
            assert_eq!(result_of(session, "kept.map(_.next.back.get.n).sum").as_deref(), Ok("5050"), "{code}");
        });
    }
}

#[test]
fn the_cells_of_a_lazy_list_are_freed_once_they_have_been_read() {
    let _turn = TURN.lock();
    // Printing shows how many objects there are at that moment.
    struct Counter(Mutex<isize>);
    impl Console for Counter {
        fn write(&self, _: Stream, _: &str) -> runtime::Result<()> {
            *self.0.lock() = live_objects().unwrap_or(0);
            Ok(())
        }
    }
    for read in
        ["find(_ > 30000).get", "filter(_ > 30000).head", "drop(30000).head", "take(30001).foldLeft(0)(_ max _)"]
    {
        let (before, counter) = (live_objects().unwrap_or(0), Arc::new(Counter(Mutex::new(isize::MAX))));
        let code = format!("LazyList.from(1).map {{ n => if (n == 30000) println(); n }}.{read}");
        assert_eq!(
            in_session("local[1]", counter.clone(), |session| result_of(session, &code)).as_deref(),
            Ok("30001")
        );
        assert!(*counter.0.lock() - before < 1000, "{code}");
    }
}

#[test]
fn tasks_may_start_to_watch_one_collection_together() {
    let _turn = TURN.lock();
    let code = "
        val maps = sc.broadcast(Array.fill(20000)(new java.util.HashMap[Int, Any](Map[Int, Any](1 -> 1).asJava)))
        sc.parallelize(1 to 4, 4).map(_ => maps.value.count(_.get(1) == 1)).reduce(_ + _)";
    let total = in_session("local[4]", Arc::new(Printed::default()), |session| result_of(session, code));
    assert_eq!(total.as_deref(), Ok("80000"));
}

/// Tasks share a lazy list, and each looks for cycles while the others compute it.
#[test]
fn a_cycle_that_tasks_share_stays_whole() {
    let _turn = TURN.lock();
    let code = "
        lazy val naturals: LazyList[Long] = 0L #:: naturals.map(_ + 1)
        val shared = naturals
        sc.parallelize(1 to 8, 8).map(n => shared.take(n * 3000).sum).collect().sum";
    let expected: i64 = (1..=8).flat_map(|n| 0..n * 3000).sum();
    assert_eq!(
        in_session("local[4]", Arc::new(Printed::default()), |session| result_of(session, code)),
        Ok(expected.to_string())
    );
}

/// `EXAMPLES=String cargo test examples` runs only those of the owners or topics whose name holds that text.
#[test]
fn examples_of_builtins_give_what_they_say() {
    let _turn = TURN.lock();
    let wanted = env::var("EXAMPLES").unwrap_or_default();
    let groups = TOPICS.iter().flat_map(|topic| topic.members.iter().map(move |group| (topic.title, group)));
    let mut faults = Vec::new();
    for (_, group) in groups.filter(|(title, group)| title.contains(&wanted) || group.of.contains(&wanted)) {
        for member in group.list.iter().filter(|member| !member.is_private()) {
            let (code, expected) = member.example;
            let printed = Arc::new(Printed::default());
            let shown = in_session("local[2]", printed.clone(), |session| result_of(session, code));
            let shown = shown.map(|result| printed.0.lock().clone() + &result);
            if shown.as_deref() != Ok(expected) {
                faults.push(format!("{} {}: {code}\n  says {expected:?}\n  gave {shown:?}", group.of, member.name()));
            }
        }
    }
    assert!(faults.is_empty(), "{} wrong\n{}", faults.len(), faults.join("\n"));
}

/// What `println` shows for the last expression, except that arrays are shown as at the prompt.
fn result_of(session: &mut Session, code: &str) -> Result<String, String> {
    let value = session.evaluate(&format!("{{ {code}\n}}"));
    let value = value.map_err(|errors| errors.into_iter().map(|error| error.message).collect::<Vec<_>>().join("; "))?;
    let plain = value.to_text(session.context());
    let shown =
        if plain.as_ref().is_ok_and(|text| text.contains('@')) { show(session.context(), &value) } else { plain };
    shown.map_err(|_| "its result cannot be shown".into())
}

fn in_session<T: Send>(master: &str, console: Arc<dyn Console>, work: impl FnOnce(&mut Session) -> T + Send) -> T {
    let folder = support::scratch();
    env::set_current_dir(&folder).unwrap();
    let settings = Settings { master: master.parse().unwrap(), ..Settings::default() };
    on_large_stack(|| work(&mut Session::new(console, settings)))
}

/// Standard output.
#[derive(Default)]
struct Printed(Mutex<String>);

impl Console for Printed {
    fn write(&self, stream: Stream, text: &str) -> runtime::Result<()> {
        self.0.lock().push_str(if stream == Stream::Out { text } else { "" });
        Ok(())
    }
}

struct Silent;

impl Frontend for Silent {
    fn report(&mut self, _: &Diagnostic, _: &Sources) {}

    fn command(&mut self, _: &mut Session, _: &Command) -> Outcome {
        Outcome::Done
    }
}
