//! Random well-typed programs against a simple model. They mix what is hardest on the code generator: values in registers
//! and on the heap, variables assigned in the middle of expressions and inside closures, and exceptions through both.
//! `SPRK_SEEDS=5000` tries more of them.

use std::rc::Rc;

use sprk::runtime::random::{Bits, JavaRandom};

use crate::binary::run_script;

/// The program's variables. `x` stands for the innermost parameter.
#[derive(Clone, Default)]
struct State {
    n: i32,
    s: String,
    l: Vec<i32>,
    p: (i32, String),
    o: Option<i32>,
    x: i32,
}

const VARIABLES: &str =
    r#"var n = 0; var s = ""; var l = List[Int](); var p = (0, ""); var o: Option[Int] = None; val x = 0"#;

/// Scala, and what it does. `None` is an exception.
struct Code<T> {
    text: String,
    run: Run<T>,
}

type Run<T> = Rc<dyn Fn(&mut State) -> Option<T>>;

/// `code!("{} + {}", a, b => |state| …)`: the model sees each part as a function of the state.
macro_rules! code {
    ($text:literal $(, $part:ident)* => |$state:tt| $model:expr) => {{
        let text = format!($text $(, $part.text)*);
        $(let $part = $part.run;)*
        Code { text, run: Rc::new(move |$state: &mut State| Some($model)) }
    }};
}

fn with<T>(state: &mut State, x: i32, run: &Run<T>) -> Option<T> {
    let outer = std::mem::replace(&mut state.x, x);
    let result = run(state);
    state.x = outer;
    result
}

struct Writer(JavaRandom);

impl Writer {
    /// One of the first `leaves` choices when no depth is left, and of all otherwise.
    fn pick(&mut self, depth: u32, leaves: i32, all: i32) -> (i32, u32) {
        (self.0.next_below(if depth == 0 { leaves } else { all }), depth.saturating_sub(1))
    }

    /// The forms that every type has.
    fn any<T: 'static>(&mut self, d: u32, make: fn(&mut Writer, u32) -> Code<T>) -> Code<T> {
        let (a, b, i, e) = (make(self, d), make(self, d / 2), self.int(d / 2), self.effect(d));
        match self.0.next_below(6) {
            0 => code!("(if ({} % 2 == 0) {} else {})", i, a, b => |v| if i(v)? % 2 == 0 { a(v)? } else { b(v)? }),
            1 => code!("{{ {}; {} }}", e, a => |v| e(v).and_then(|()| a(v))?),
            2 => code!("{{ val kept = {}; {}; kept }}", a, e => |v| (a(v)?, e(v)?).0),
            3 => code!("(try {} catch {{ case _: RuntimeException => {} }})", a, b => |v| a(v).or_else(|| b(v))?),
            4 => code!("(try {} finally {})", a, e => |v| a(v).zip(e(v))?.0),
            _ => code!("{{ val f = (x: Int) => {}; f({}) }}", a, i => |v| i(v).and_then(|x| with(v, x, &a))?),
        }
    }

    fn int(&mut self, depth: u32) -> Code<i32> {
        let (choice, d) = self.pick(depth, 4, 15);
        let number = [0, 1, 2, 7, -1, 1_000_003, i32::MAX, i32::MIN][self.0.next_below(8) as usize];
        match choice {
            0 | 1 => Code { text: format!("({number})"), run: Rc::new(move |_| Some(number)) },
            2 => code!("n" => |v| v.n),
            3 => code!("x" => |v| v.x),
            4..=6 => match (choice, self.int(d), self.int(d)) {
                (4, a, b) => code!("({} + {})", a, b => |v| a(v)?.wrapping_add(b(v)?)),
                (5, a, b) => code!("({} * 31 ^ {})", a, b => |v| a(v)?.wrapping_mul(31) ^ b(v)?),
                (_, a, b) => {
                    code!("({} / ({} + x))", a, b => |v| a(v)?.wrapping_div(Some(b(v)?.wrapping_add(v.x)).filter(|b| *b != 0)?))
                }
            },
            7 => {
                let (s, i) = (self.text(d), self.int(d));
                code!("{}.charAt({} & 15).toInt", s, i => |v| s(v)?.as_bytes().get(i(v)? as usize & 15).copied()?.into())
            }
            8 => {
                let (p, a) = (self.pair(d), self.int(d));
                code!("({} match {{ case (x, t) => {} + t.length }})", p, a => |v| {
                    let (x, text) = p(v)?;
                    with(v, x, &a)?.wrapping_add(text.len() as i32)
                })
            }
            9 => {
                let (o, a) = (self.option(d), self.int(d));
                code!("{}.getOrElse({})", o, a => |v| o(v)?.or_else(|| a(v))?)
            }
            10 | 11 => {
                let (l, a) = (self.list(d), self.int(d));
                code!("{}.foldLeft(1)((t, x) => t - {})", l, a => |v| {
                    l(v)?.into_iter().try_fold(1, |total: i32, x| Some(total.wrapping_sub(with(v, x, &a)?)))?
                })
            }
            _ => self.any(d, Writer::int),
        }
    }

    fn text(&mut self, depth: u32) -> Code<String> {
        match self.pick(depth, 3, 8) {
            (0, _) => code!("s" => |v| v.s.clone()),
            (1, _) => code!("p._2" => |v| v.p.1.clone()),
            (2, _) => code!("(\"on the heap, not inline\" + x)" => |v| format!("on the heap, not inline{}", v.x)),
            (3 | 4, d) => {
                let (a, b, i) = (self.text(d), self.text(d), self.int(d));
                code!("({} + {} + {}).drop(9).take(40)", a, i, b => |v| {
                    format!("{}{}{}", a(v)?, i(v)?, b(v)?).chars().skip(9).take(40).collect()
                })
            }
            (_, d) => self.any(d, Writer::text),
        }
    }

    fn list(&mut self, depth: u32) -> Code<Vec<i32>> {
        match self.pick(depth, 2, 7) {
            (0, _) => code!("l" => |v| v.l.clone()),
            (1, _) => code!("List(x, 2, n)" => |v| vec![v.x, 2, v.n]),
            (2, d) => {
                let (a, l) = (self.int(d), self.list(d));
                code!("({} :: {}.take(3))", a, l => |v| [a(v)?].into_iter().chain(l(v)?.into_iter().take(3)).collect())
            }
            (3 | 4, d) => {
                let (l, a) = (self.list(d), self.int(d));
                code!("{}.map(x => {})", l, a => |v| l(v)?.into_iter().map(|x| with(v, x, &a)).collect::<Option<_>>()?)
            }
            (_, d) => self.any(d, Writer::list),
        }
    }

    fn pair(&mut self, depth: u32) -> Code<(i32, String)> {
        match self.pick(depth, 2, 5) {
            (0, _) => code!("p" => |v| v.p.clone()),
            (1 | 2, d) => {
                let (a, s) = (self.int(d), self.text(d));
                code!("({}, {})", a, s => |v| (a(v)?, s(v)?))
            }
            (_, d) => self.any(d, Writer::pair),
        }
    }

    fn option(&mut self, depth: u32) -> Code<Option<i32>> {
        match self.pick(depth, 2, 6) {
            (0, _) => code!("o" => |v| v.o),
            (1, _) => code!("l.headOption" => |v| v.l.first().copied()),
            (2 | 3, d) => {
                let a = self.int(d);
                code!("Option({}).filter(_ > 0)", a => |v| Some(a(v)?).filter(|n| *n > 0))
            }
            (_, d) => self.any(d, Writer::option),
        }
    }

    fn effect(&mut self, depth: u32) -> Code<()> {
        macro_rules! assign {
            ($text:literal, $field:ident, $value:expr) => {{
                let value = $value;
                code!($text, value => |v| v.$field = value(v)?)
            }};
        }
        match self.pick(depth, 5, 8) {
            (0, d) => assign!("{{ n = {} }}", n, self.int(d)),
            (1, d) => assign!("{{ s = {} }}", s, self.text(d)),
            (2, d) => assign!("{{ l = {} }}", l, self.list(d)),
            (3, d) => assign!("{{ p = {} }}", p, self.pair(d)),
            (4, d) => assign!("{{ o = {} }}", o, self.option(d)),
            (5 | 6, d) => {
                let (l, e) = (self.list(d), self.effect(d));
                code!("(for (x <- {}) {})", l, e => |v| l(v)?.into_iter().try_for_each(|x| with(v, x, &e))?)
            }
            (_, d) => self.any(d, Writer::effect),
        }
    }
}

/// A line of Scala, and the line that it should print.
fn program(seed: i64) -> (String, String) {
    let (mut writer, mut state) = (Writer(JavaRandom::new(seed.wrapping_mul(0x9E37_79B9))), State::default());
    let mut body = String::from(VARIABLES);
    for _ in 0..4 {
        let effect = writer.effect(4);
        body += &format!("; try {} catch {{ case _: RuntimeException => n += 1 }}", effect.text);
        (effect.run)(&mut state).unwrap_or_else(|| state.n = state.n.wrapping_add(1));
    }
    body += r#"; s"$n $s [${l.mkString(", ")}] ${p._1} ${p._2} $o""#;
    // As a statement and as a task, which are compiled differently.
    let text = match seed % 2 {
        0 => format!("println({{ {body} }})"),
        _ => format!("println(sc.range(0, 1, 1, 1).map {{ _ => {body} }}.first())"),
    };
    let State { n, s, l, p: (first, second), o, .. } = state;
    (text, format!("{n} {s} {l:?} {first} {second} {o:?}"))
}

#[test]
fn programs_do_what_the_model_says() {
    let count = std::env::var("SPRK_SEEDS").map_or(100, |count| count.parse().unwrap());
    let (texts, expected): (Vec<_>, Vec<_>) = (0..count).map(program).unzip();
    let run = run_script(&texts.join("\n"), &[]);
    assert!(run.status == 0, "{}", run.err);
    let printed = &run.out;
    assert_eq!(printed.lines().count(), expected.len());
    for ((printed, expected), text) in printed.lines().zip(expected).zip(texts) {
        assert_eq!(printed, expected, "{text}");
    }
}

/// With the number of partitions given, threads change nothing: not even what Spark leaves open.
#[test]
fn any_number_of_threads_prints_the_same() {
    const STEPS: [&str; 9] = [
        ".map { case (k, v) => total.add(v); (k * 7 % 11, v / 3) }",
        ".filter { r => order.add(r._1); r._1 != 3 }",
        ".flatMap(r => List(r, (r._1 + 1, 0.1)))",
        ".reduceByKey(_ + _, 5)",
        ".groupByKey(4).flatMapValues(_.take(3))",
        ".repartition(7)",
        ".sortByKey(false, 3)",
        ".leftOuterJoin(start.distinct(2).filter(_._2 < 3), 6).mapValues(_._1)",
        ".cache()",
    ];
    let mut dice = JavaRandom::new(1);
    let mut script = String::from(
        "val (total, order) = (sc.doubleAccumulator, sc.collectionAccumulator[Int])
        val start = sc.parallelize(1 to 90, 8).map(n => (n % 13, n / 7.0))\n",
    );
    for _ in 0..20 {
        let steps: String = (0..4).map(|_| STEPS[dice.next_below(STEPS.len() as i32) as usize]).collect();
        script += &format!("start{steps}.foreach(println); println((total.value, order.value.hashCode))\n");
    }
    let [one, three, eight] =
        ["local[1]", "local[3]", "local[8]"].map(|master| run_script(&script, &["--master", master]));
    assert!(one.status == 0 && one.out.len() > 1000, "{}", one.err);
    assert!(one == three && one == eight);
}
