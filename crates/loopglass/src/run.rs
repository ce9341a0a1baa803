//! `loopglass run`

use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};

use browser::{Browser, Listener, Site};
use clap::{Args, ValueEnum};
use protocol::{ConsoleLine, Diagnostic, Level, Report, Snapshot, SnapshotKind};
use serde::Serialize;

use crate::{
    Error, Status,
    options::JobOptions,
    output::{diagnostics, pictures::Pictures, terminal, trace_file::TraceFile},
};

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    job: JobOptions,

    #[command(flatten)]
    trace: TraceFile,

    #[command(flatten)]
    pictures: Pictures,

    /// After the console, print the page and its frames as they ended
    #[arg(long, value_enum, value_name = "WHAT", ignore_case = true)]
    print: Option<Print>,

    /// Print the report as one JSON document
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Print {
    /// The visible text, then the values of form controls
    Text,
    /// The markup
    Html,
}

/// A console line, as JSON reports give it.
#[derive(Serialize)]
pub struct Line {
    text: String,
    level: Level,
    time_ms: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    tab: Option<usize>,
}

impl From<ConsoleLine> for Line {
    fn from(ConsoleLine { level, text, time_ms, tab, .. }: ConsoleLine) -> Self {
        Self { text, level, time_ms, tab }
    }
}

#[derive(Default, Serialize)]
struct Document {
    seed: u64,
    date_ms: i64,
    lines: Vec<Line>,
    diagnostics: Vec<Diagnostic>,
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<Snapshot>,
    page_time_ms: Option<f64>,
    exit_code: u8,
}

struct Printer<'a> {
    site: &'a Site,
    stdout: BufWriter<StdoutLock<'static>>,
    stdout_is_terminal: bool,
    /// With `--json`, everything is kept for the end.
    document: Option<Document>,
    pictures: Pictures,
    status: Status,
}

impl Run {
    pub fn execute(self) -> Result<Status, Error> {
        let network = self.job.network.clone();
        let (mut job, site) = self.job.prepare()?;
        job.snapshot = self.print.map(|print| match print {
            Print::Text => SnapshotKind::Text,
            Print::Html => SnapshotKind::Html,
        });
        job.is_streamed = !self.json;
        job.painting = self.pictures.prepare()?;
        let mut printer = Printer {
            site: &site,
            stdout: BufWriter::with_capacity(1 << 16, io::stdout().lock()),
            stdout_is_terminal: io::stdout().is_terminal(),
            document: self.json.then(|| Document {
                seed: job.seed,
                date_ms: job.date_ms,
                ..Document::default()
            }),
            pictures: self.pictures,
            status: Status::Fine,
        };
        let mut browser = Browser::new(&site, 1)?;
        self.trace.run(&mut browser, job.clone(), &mut printer)?;
        browser.close(&mut printer)?;
        printer.pictures.finish().into_iter().try_for_each(|note| printer.diagnose(note))?;
        network.finish(&site, &job)?;
        if browser.is_interrupted() {
            printer.status = Status::Interrupted;
        }
        if let Some(document) = printer.document.take() {
            let document = Document { exit_code: printer.status as u8, ..document };
            terminal::write_json(&mut printer.stdout, &document)?;
        }
        printer.stdout.flush()?;
        Ok(printer.status)
    }
}

impl Printer<'_> {
    fn diagnose(&mut self, diagnostic: Diagnostic) -> io::Result<()> {
        self.status = self.status.max(diagnostics::status(diagnostic.kind));
        let diagnostic = diagnostics::localize(diagnostic, self.site);
        match &mut self.document {
            Some(document) => {
                document.diagnostics.push(diagnostic);
                Ok(())
            }
            None => self.stdout.flush().and_then(|()| diagnostics::print(&diagnostic)),
        }
    }

    fn print(&mut self, mut line: ConsoleLine) -> io::Result<()> {
        if line.tab.is_some() && self.document.is_none() {
            let label = terminal::tab_label(line.tab);
            line.text = label.clone() + &line.text.replace('\n', &format!("\n{label}"));
        }
        match (&mut self.document, line.level) {
            (Some(document), _) => {
                document.lines.push(line.into());
                Ok(())
            }
            (None, Level::Warn | Level::Error) => {
                self.stdout.flush()?;
                io::stderr().write_all((terminal::defuse(&line.text) + "\n").as_bytes())
            }
            (None, _) if self.stdout_is_terminal => {
                writeln!(self.stdout, "{}", terminal::defuse(&line.text))
            }
            (None, _) => writeln!(self.stdout, "{}", line.text),
        }
    }
}

impl Listener for Printer<'_> {
    fn report(&mut self, _: usize, report: Report) -> io::Result<()> {
        match report {
            Report::Console(line) => self.print(line),
            Report::Diagnostic(diagnostic) => self.diagnose(*diagnostic),
            Report::Snapshot(page) => match &mut self.document {
                Some(document) => {
                    document.page = Some(page);
                    Ok(())
                }
                None if self.stdout_is_terminal => {
                    write!(self.stdout, "{}", terminal::defuse(&page.to_string()))
                }
                None => write!(self.stdout, "{page}"),
            },
            Report::Test(report) => report.diagnostics().try_for_each(|diagnostic| self.diagnose(diagnostic)),
            Report::Trace(_) => Ok(()),
            Report::Picture(picture) => {
                self.pictures.write(&picture)?.map_or(Ok(()), |note| self.diagnose(note))
            }
            Report::Finished { page_time_ms, .. } => {
                self.document.iter_mut().for_each(|document| document.page_time_ms = Some(page_time_ms));
                Ok(())
            }
        }
    }

    fn caught_up(&mut self) -> io::Result<()> {
        self.stdout.flush()
    }
}
