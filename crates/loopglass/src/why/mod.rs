//! `loopglass why`

mod json;
mod processes;
mod text;

use std::{io, num::NonZeroUsize};

use browser::{Browser, InputError, Listener, Site};
use clap::Args;
use protocol::{Clock, Diagnostic, Job, Painting, Report, trace::Level};
use trace::{Builder, Finding, Graph, Judgement, Words};

use crate::{
    Error, Status,
    options::JobOptions,
    output::{diagnostics, terminal, trace_file::TraceFile},
    reruns::{Reruns, cores},
};

#[derive(Args)]
pub struct Why {
    #[command(flatten)]
    job: JobOptions,

    #[command(flatten)]
    trace: TraceFile,

    /// Give the whole chain of causes of the Nth console line
    #[arg(long, value_name = "N")]
    line: Option<NonZeroUsize>,

    /// The most other runs that try to flip the lines [default: as many as a few seconds allow]
    #[arg(long, value_name = "N")]
    reruns: Option<usize>,

    /// List each message between the processes and threads
    #[arg(long, conflicts_with = "line")]
    messages: bool,

    /// Leave nothing out, however many lines or causes there are
    #[arg(long)]
    all: bool,

    /// Print the report as one JSON document
    #[arg(long)]
    json: bool,
}

/// All that there is to say of a run.
struct Explanation<'a> {
    job: &'a Job,
    site: &'a Site,
    graph: &'a Graph,
    words: Words<'a>,
    judgement: Judgement,
    findings: Vec<Finding>,
    diagnostics: Vec<Diagnostic>,
    status: Status,
}

struct FirstRun(Builder);

impl Listener for FirstRun {
    fn report(&mut self, _: usize, report: Report) -> io::Result<()> {
        self.0.add(report);
        Ok(())
    }
}

impl Why {
    pub fn execute(self) -> Result<Status, Error> {
        let network = self.job.network.clone();
        let (job, site) = self.job.prepare()?;
        let job = Job { trace: Some(Level::Tasks), ..job };
        let (mut browser, mut first_run) = (Browser::new(&site, cores())?, FirstRun(Builder::default()));
        let painting = Painting { findings: true, ..Painting::default() };
        self.trace.run(&mut browser, Job { painting, ..job.clone() }, &mut first_run)?;
        let (graph, mut reruns) = (first_run.0.finish(), Reruns(browser));
        let line = self.line.map(|number| number.get() - 1);
        if line.is_some_and(|line| line >= graph.lines.len()) {
            return Err(InputError::Unusable(format!(
                "--line is past the end: the run printed {}",
                trace::counted(graph.lines.len() as u64, "line")
            ))
            .into());
        }
        let judgement = trace::judge(
            &graph,
            &Job { clock: Clock::Virtual, ..job.clone() },
            self.reruns.unwrap_or(usize::MAX),
            &mut reruns,
        )?;
        network.finish(&site, &job)?;
        let words = Words::new(&graph, job.target.url().as_str());
        let diagnostics: Vec<_> = graph
            .diagnostics
            .iter()
            .map(|diagnostic| diagnostics::localize(diagnostic.clone(), &site))
            .collect();
        let worst = diagnostics
            .iter()
            .map(|diagnostic| diagnostics::status(diagnostic.kind))
            .max()
            .unwrap_or_default();
        let status = if reruns.0.is_interrupted() { Status::Interrupted } else { worst };
        let findings = trace::findings(&words);
        let explanation = Explanation {
            job: &job,
            site: &site,
            graph: &graph,
            words,
            judgement,
            findings,
            diagnostics,
            status,
        };
        match (self.json, line) {
            (true, _) => terminal::write_json(
                &mut io::BufWriter::new(io::stdout().lock()),
                &explanation.document(line, self.messages),
            )?,
            (false, Some(line)) => explanation.print_causes(line, self.all)?,
            (false, None) => explanation.print(self.messages, self.all)?,
        }
        Ok(status)
    }
}
