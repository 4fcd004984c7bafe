use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use sprk::diagnostic::Diagnostic;
use sprk::engine::{Master, Settings};
use sprk::session::{Command, Frontend, Mode, Outcome, Session, Stdio, on_large_stack};
use sprk::source::Sources;

#[derive(Parser)]
enum Arguments {
    Run {
        #[arg(short = 'e')]
        code: Option<String>,
        #[arg(long)]
        echo: bool,
        #[arg(long, default_value = "local[*]")]
        master: Master,
        #[arg(required_unless_present = "code")]
        words: Vec<String>,
    },
}

struct Plain;

impl Frontend for Plain {
    fn report(&mut self, diagnostic: &Diagnostic, sources: &Sources) {
        eprint!("{}", diagnostic.render(sources, false));
    }

    fn command(&mut self, session: &mut Session, command: &Command) -> Outcome {
        self.report(&Diagnostic::error(command.span, "there is no such command"), session.sources());
        Outcome::Failed
    }
}

fn main() -> std::io::Result<ExitCode> {
    let Arguments::Run { code, echo, master, mut words } = Arguments::parse();
    let name = if code.is_some() { "<code>".to_owned() } else { words.remove(0) };
    let text = code.map_or_else(|| std::fs::read_to_string(&name), Ok)?;
    let mode = Mode { echo, rebinds: false, main_args: Some(words) };
    let settings = Settings { master, ..Settings::default() };
    Ok(on_large_stack(|| Session::new(Arc::new(Stdio), settings).run(&name, &text, &mode, &mut Plain)).status().into())
}
