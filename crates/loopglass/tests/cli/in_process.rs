//! Running pages in this process, which is far quicker than starting one for each schedule.

use std::{
    io,
    sync::{Arc, Mutex},
    thread,
};

use browser::{Site, Source};
use protocol::{Actions, Answer, Ask, Clock, Embedder, Job, Report, trace::Level};
use trace::{Builder, Graph, Runner};

struct Page {
    site: Mutex<Site>,
    reports: Mutex<Vec<Report>>,
}

impl Embedder for Page {
    fn report(&self, report: Report) {
        self.reports.lock().unwrap().push(report);
    }

    fn ask(&self, ask: Ask) -> Answer {
        let Ask::Open { request, .. } = ask else { unreachable!("a file comes whole") };
        self.site.lock().unwrap().fetch(request).into()
    }
}

/// Use it inside [`with_a_page_stack`].
pub struct InProcess(Arc<Page>);

impl InProcess {
    /// With the job of its undisturbed run, fully traced.
    pub fn open(source: Source, actions: Actions) -> (Self, Job) {
        let site = Site::open(source, None).unwrap();
        let job = Job { actions, trace: Some(Level::Tasks), ..Job::new(site.target.clone(), Clock::Virtual) };
        (Self(Arc::new(Page { site: Mutex::new(site), reports: Mutex::default() })), job)
    }

    pub fn reports(&self, job: &Job) -> Vec<Report> {
        web::Tab::new(job.clone(), self.0.clone(), None).run();
        std::mem::take(&mut self.0.reports.lock().unwrap())
    }

    pub fn graph(&self, job: &Job) -> Graph {
        graph_of(self.reports(job))
    }
}

impl Runner for InProcess {
    fn run(&mut self, jobs: &[Job]) -> io::Result<Option<Vec<Graph>>> {
        Ok(Some(jobs.iter().map(|job| self.graph(job)).collect()))
    }
}

pub fn graph_of(reports: Vec<Report>) -> Graph {
    let mut builder = Builder::default();
    reports.into_iter().for_each(|report| builder.add(report));
    builder.finish()
}

pub fn with_a_page_stack<T: Send + 'static>(run: impl FnOnce() -> T + Send + 'static) -> T {
    thread::Builder::new().stack_size(web::STACK_SIZE).spawn(run).unwrap().join().unwrap()
}
