//! `loopglass view`

use std::{
    env, fs,
    io::{self, BufWriter, IsTerminal, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use browser::{Browser, Listener, Site};
use clap::{Args, builder::Resettable};
use protocol::{Clock, Destination, Job, Painting, Report, Request, Steering, trace::Level};
use serde::Serialize;
use signal_hook::{
    consts::{SIGINT, SIGTERM},
    iterator::Signals,
};
use trace::{Graph, Words};
use viewer::{Launch, Picture, Recording, Run, Server, Stamps, Trace, Verdict};

use crate::{
    Error, Status,
    options::JobOptions,
    output::{diagnostics, unwritable},
    reruns::{Reruns, cores},
};

/// The options that name files, of which the editor has its own.
const FOR_TARGETS: [&str; 6] = ["root", "actions", "schedule", "routes", "record", "replay"];

const MOST_PICTURES: u32 = 120;

#[derive(Args)]
#[command(
    mut_arg("target", |target| target.required_unless_present(Resettable::Reset).group("source")),
    mut_arg("eval", |eval| eval.group("source")),
    mut_args(|arg| if FOR_TARGETS.contains(&arg.get_id().as_str()) { arg.requires("source") } else { arg }),
    after_help = crate::examples::VIEW
)]
pub struct View {
    #[command(flatten)]
    job: JobOptions,

    /// Write the page to one file that works offline, and serve nothing
    #[arg(long, value_name = "FILE.html", requires = "source")]
    out: Option<PathBuf>,

    /// The port to serve on [default: any that is free]
    #[arg(long, value_name = "N", conflicts_with = "out")]
    port: Option<u16>,

    /// Print the address without opening it in a browser
    #[arg(long)]
    no_open: bool,

    /// Run once for the server, which reads standard output
    #[arg(long, hide = true)]
    for_server: bool,

    /// The file whose lines go by their number alone [default: the target]
    #[arg(long, hide = true)]
    home: Option<String>,
}

struct Recordings(Vec<Recording>);

impl Listener for Recordings {
    fn report(&mut self, job: usize, report: Report) -> io::Result<()> {
        self.0[job].add(report);
        Ok(())
    }
}

/// The runs that one picture shows.
struct Runs<'a> {
    site: &'a Site,
    home: String,
    jobs: Vec<Job>,
    traces: Vec<Trace>,
    reruns: Reruns<'a>,
}

/// `None` for what is not in the target's folder.
fn body_of(site: &Site, url: &str) -> Option<Vec<u8>> {
    let url = Some(url).filter(|url| url.starts_with("http://localhost/"))?;
    let response = site.fetch(Request::get(url.parse().ok()?, Destination::Empty)).ok()?;
    (response.status == 200).then(|| response.body.into())
}

fn departures(graph: &Graph, words: &Words) -> Vec<String> {
    let tasks = graph.tasks.iter().enumerate();
    tasks
        .flat_map(|(id, task)| task.departures.iter().map(move |&(_, change)| words.change(id, change)))
        .collect()
}

impl<'a> Runs<'a> {
    fn record(job: Job, site: &'a Site, home: Option<&str>) -> io::Result<Self> {
        let target = job.target.url();
        let home = home.and_then(|home| target.join(home).ok()).as_ref().unwrap_or(target).to_string();
        let painting = Painting { frames: MOST_PICTURES, findings: true, ..Painting::default() };
        let job = Job { trace: Some(Level::Calls), painting, ..job };
        let undisturbed =
            job.steering.is_replay.then(|| Job { steering: Steering::default(), ..job.clone() });
        let jobs: Vec<_> = undisturbed.into_iter().chain([job]).collect();
        let mut recordings = Recordings(jobs.iter().map(|_| Recording::default()).collect());
        let mut browser = Browser::new(site, cores())?;
        browser.run(&jobs, &mut recordings)?;
        let traces = recordings.0.into_iter().map(Recording::finish).collect();
        Ok(Self { site, home, jobs, traces, reruns: Reruns(browser) })
    }

    fn narrate(&self, trace: &Trace) -> Run {
        let mut run = viewer::narrate(trace, &Words::new(&trace.graph, &self.home));
        // A file that does not parse has no step in it.
        for url in [self.home.clone()].into_iter().chain(run.files_with_problems()) {
            run.include_source(&url, || {
                body_of(self.site, &url).map(|body| String::from_utf8_lossy(&body).into())
            });
        }
        run.rewrite_diagnostics(|diagnostic| diagnostics::localize(diagnostic, self.site));
        run
    }

    fn picture(&self) -> Picture {
        let steered = self.traces.iter().skip(1).map(|trace| &trace.graph);
        let changes = steered.flat_map(|graph| departures(graph, &Words::new(graph, &self.home)));
        let is_early = self.jobs.iter().any(|job| job.steering.user_is_early);
        Picture::new(
            self.site.localize(&self.home),
            self.home.clone(),
            self.traces.iter().map(|trace| self.narrate(trace)).collect(),
            is_early
                .then(|| "the user starts before the page has loaded".into())
                .into_iter()
                .chain(changes)
                .collect(),
        )
    }

    fn verdicts(&mut self) -> io::Result<Vec<Vec<Option<Verdict>>>> {
        let judge = |(job, Trace { graph, .. }): (&Job, &Trace)| {
            if graph.is_truncated {
                return Ok(Vec::new());
            }
            let job = Job {
                clock: Clock::Virtual,
                trace: Some(Level::Tasks),
                painting: Painting::default(),
                ..job.clone()
            };
            Ok(viewer::verdicts(
                &trace::judge(graph, &job, usize::MAX, &mut self.reruns)?,
                &Words::new(graph, &self.home),
            ))
        };
        self.jobs.iter().zip(&self.traces).map(judge).collect()
    }
}

fn write_line(value: &impl Serialize) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    serde_json::to_writer(&mut out, value)?;
    writeln!(out).and_then(|()| out.flush())
}

impl View {
    pub fn execute(mut self) -> Result<Status, Error> {
        match self.out.take() {
            Some(path) => self.export(&path),
            None if self.for_server => self.run_for_server(),
            None => self.serve(),
        }
    }

    fn export(self, path: &Path) -> Result<Status, Error> {
        let network = self.job.network.clone();
        let (job, site) = self.job.prepare()?;
        let mut runs = Runs::record(job.clone(), &site, None)?;
        fs::write(path, viewer::export(&runs.picture(), &runs.verdicts()?)?).map_err(unwritable(path))?;
        network.finish(&site, &job)?;
        Ok(if runs.reruns.0.is_interrupted() { Status::Interrupted } else { Status::Fine })
    }

    fn run_for_server(self) -> Result<Status, Error> {
        let (start, files, network) = (SystemTime::now(), self.job.files(), self.job.network.clone());
        let (job, site) = self.job.prepare()?;
        let mut runs = Runs::record(job.clone(), &site, self.home.as_deref())?;
        write_line(&Stamps::since(start, [files, site.files_requested()].concat()))?;
        write_line(&runs.picture())?;
        let verdicts = runs.verdicts()?;
        network.finish(&site, &job)?;
        write_line(&verdicts)?;
        Ok(Status::Fine)
    }

    fn serve(self) -> Result<Status, Error> {
        let mut arguments: Vec<_> = env::args_os().skip(1).collect();
        arguments.insert(1, "--for-server".into());
        let mut launch = Launch { program: env::current_exe()?, arguments, standard_input: Vec::new() };
        let has_target = self.job.has_target();
        if has_target {
            // Bad input is refused here, as by any command. Standard input can be read only once.
            let (job, site) = self.job.prepare()?;
            let target = job.target.url().as_str();
            launch.standard_input =
                body_of(&site, target).filter(|_| target.ends_with("[stdin]")).unwrap_or_default();
        }
        let mut signals = Signals::new([SIGINT, SIGTERM])?;
        let server = Server::start(self.port.unwrap_or(0), launch, has_target)?;
        writeln!(io::stdout(), "{}", server.url())?;
        if io::stdout().is_terminal() {
            writeln!(io::stderr(), "Press Ctrl-C to stop.")?;
        }
        if !self.no_open && open::that_detached(server.url()).is_err() {
            writeln!(io::stderr(), "No browser could be started; open that address in one.")?;
        }
        signals.forever().next();
        Ok(Status::Fine)
    }
}
