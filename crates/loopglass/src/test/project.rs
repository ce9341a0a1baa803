//! A config, with the files that it finds and the jobs that run them.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use browser::{Config, InputError, SavedTest, Site, Source};
use protocol::{Diagnostic, DiagnosticKind, Target, testing::TestFile};
use serde_json::Value;
use test_runner::{Effect, FileResult, Settings, Unsupported};

use super::snapshots;
use crate::Error;

pub struct Project {
    /// It has one if there are several.
    pub name: Option<String>,
    pub config: Config,
    pub settings: Settings,
    pub files: Vec<PathBuf>,
    /// The folders in which a new test file may appear.
    pub searched: Vec<PathBuf>,
    filters: Vec<String>,
    has_vitest: bool,
}

fn unusable(problem: String) -> Error {
    InputError::Unusable(problem).into()
}

/// From the current folder, if it is inside that.
fn from_here(path: &Path) -> &Path {
    env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path)
}

pub fn shown(path: &Path) -> String {
    from_here(path).to_string_lossy().into()
}

/// The major version.
fn installed_vitest(root: &Path) -> Option<u32> {
    let read = |folder: &Path| fs::read(folder.join("node_modules/vitest/package.json")).ok();
    let package: Value = serde_json::from_slice(&root.ancestors().find_map(read)?).ok()?;
    package["version"].as_str()?.split('.').next()?.parse().ok()
}

impl Project {
    fn new(config: Config, name: Option<String>) -> Result<Self, Error> {
        let (test, version) = (config.test.as_object().cloned(), installed_vitest(&config.root));
        let settings = Settings::read(test.unwrap_or_default(), &config.root, version.unwrap_or(u32::MAX))?;
        Ok(Self {
            name: name.map(|name| settings.name.clone().unwrap_or(name)),
            config,
            settings,
            files: Vec::new(),
            searched: Vec::new(),
            filters: Vec::new(),
            has_vitest: version.is_some(),
        })
    }

    /// The config's own project, or else those that it lists.
    pub fn all(root: Option<&Path>, config: Option<&Path>) -> Result<Vec<Self>, Error> {
        let root = root.unwrap_or(Path::new("."));
        let root =
            fs::canonicalize(root).map_err(|cause| InputError::Unreadable { path: root.into(), cause })?;
        let mut top = Self::new(Config::read(&root, config.map(|file| root.join(file)).as_deref())?, None)?;
        let workspace = test_runner::find(&root, &["vitest.{workspace,projects}.*".into()], &[])?.files;
        top.settings.unsupported.extend(workspace.first().map(|file| {
            let detail = "its projects are not run as such; list them in test.projects";
            Unsupported::new(shown(file), Effect::LeavesOutChecks, detail)
        }));
        if top.settings.projects.is_empty() {
            return Ok(vec![top]);
        }
        let mut projects = top.listed()?;
        if projects.is_empty() {
            return Err(unusable("test.projects matches no folder and no config file".into()));
        }
        for project in &mut projects {
            project.config.files.extend(top.config.files.clone());
            project.settings.unsupported.extend(top.settings.unsupported.clone());
        }
        Ok(projects)
    }

    fn listed(&self) -> Result<Vec<Self>, Error> {
        let (mut patterns, mut projects) = (Vec::new(), Vec::new());
        for (index, entry) in self.settings.projects.iter().enumerate() {
            match entry.as_str() {
                Some(pattern) => patterns.push(pattern.to_owned()),
                None => {
                    projects.push(Self::new(self.config.inline_project(index)?, Some(index.to_string()))?)
                }
            }
        }
        let found = test_runner::find(&self.config.root, &patterns, &["**/node_modules/**".into()])?;
        let configs = found.files.iter().filter(|file| file.to_string_lossy().contains(".config."));
        let configs = configs.filter_map(|file| Some((file.parent()?, Some(file.as_path()))));
        for (folder, file) in found.folders.iter().map(|folder| (folder.as_path(), None)).chain(configs) {
            let path = file.unwrap_or(folder);
            let name = path.strip_prefix(&self.config.root).unwrap_or(path).to_string_lossy().into();
            projects.push(Self::new(Config::read(folder, file)?, Some(name))?);
        }
        Ok(projects)
    }

    /// With the file's whole path.
    pub fn of_saved_test(
        saved: &SavedTest,
        file: &Path,
        root: Option<&Path>,
    ) -> Result<(Self, PathBuf), Error> {
        let file =
            fs::canonicalize(file).map_err(|cause| InputError::Unreadable { path: file.into(), cause })?;
        let projects = Self::all(root, saved.config.as_deref())?;
        let project = projects.into_iter().find(|project| project.name == saved.project);
        let problem = "the config here does not have the schedule's project; give the folder with --root";
        Ok((project.ok_or_else(|| unusable(problem.into()))?, file))
    }

    pub fn find_files(&mut self, filters: &[String]) -> Result<(), Error> {
        let (Settings { folder, include, exclude, .. }, here) = (&self.settings, env::current_dir()?);
        let found = test_runner::find(folder, include, exclude)?;
        let is_selected = |file: &PathBuf| test_runner::is_selected(file, folder, &here, filters);
        self.files = found.files.into_iter().filter(is_selected).collect();
        (self.searched, self.filters) = (found.searched.into_iter().collect(), filters.into());
        Ok(())
    }

    pub fn unsupported(&self) -> impl Iterator<Item = Unsupported> {
        let plugins = self.config.plugins.iter();
        let wants_node = |file: &PathBuf| {
            let text = fs::read_to_string(file).unwrap_or_default();
            test_runner::environment_of(&text).unwrap_or(&self.settings.environment) == "node"
        };
        let node = self.files.iter().any(wants_node).then(|| {
            let detail = "files that would run in Node's environment have a window and a document here";
            Unsupported::new("test.environment", Effect::MayChangeResults, detail)
        });
        plugins
            .map(|name| Unsupported::new(name, Effect::MayChangeResults, "this plugin is not run"))
            .chain(self.settings.unsupported.clone())
            .chain(node)
    }

    pub fn result_for(&self, file: &Path) -> FileResult {
        FileResult::new(shown(file), self.name.clone())
    }

    /// A schedule is made from, and replayed on, a site whose target is its `file`.
    pub fn site(&self, file: Option<&Path>) -> Result<Site, Error> {
        if !self.has_vitest {
            let root = self.config.root.display();
            return Err(unusable(format!(
                "Vitest is not installed for {root}; tests take their matchers from it"
            )));
        }
        let source = file.map_or(Source::Code(String::new()), |file| Source::Path(file.into()));
        let mut site = Site::open(source, Some(from_here(&self.config.root)))?;
        site.use_for_tests(&self.config);
        // Test files are different runs, so none may be answered with what another was.
        site.network.borrow_mut().stays_live = true;
        Ok(site)
    }

    /// What the page is told, whatever the file.
    pub fn template(&self, site: &Site) -> Result<TestFile, Error> {
        let Settings { setup_files, snapshot_serializers, page_url, .. } = &self.settings;
        let resolve_all = |specifiers: &[String], option: &str| {
            let resolve = |specifier: &String| {
                let local = self.config.root.join(specifier);
                (local.to_str().and_then(|path| site.resolve(path)).or_else(|| site.resolve(specifier)))
                    .filter(|url| site.path_of(url).is_some_and(|path| path.is_file()))
                    .ok_or_else(|| unusable(format!("cannot find {specifier}, which test.{option} names")))
            };
            specifiers.iter().map(resolve).collect::<Result<Vec<_>, _>>()
        };
        let page_url = page_url.as_ref().map(|url| {
            url.parse()
                .map_err(|error| unusable(format!("test.environmentOptions has a bad URL, {url}: {error}")))
        });
        Ok(TestFile {
            root: self.config.root.to_string_lossy().into(),
            page_url: page_url.transpose()?,
            environment: self.settings.environment.clone(),
            setup_files: resolve_all(setup_files, "setupFiles")?,
            snapshot_serializers: resolve_all(snapshot_serializers, "snapshotSerializers")?,
            options: self.settings.page_options.clone(),
            env: self.settings.env.clone(),
            name_pattern: self.settings.name_pattern.clone(),
            ..TestFile::default()
        })
    }
}

/// The template, for one file.
pub fn test_file(template: TestFile, site: &Site, file: &Path) -> Result<(Target, Box<TestFile>), Error> {
    let problem = "a page reads no file that is hidden or outside the project";
    let url = site.url_of(file).ok_or_else(|| unusable(format!("cannot run {}: {problem}", shown(file))))?;
    let snapshot_file = url.join(&snapshots::reference(trace::file_name(url.as_str()))).ok();
    let snapshots =
        snapshot_file.as_ref().and_then(|url| site.path_of(url)).map(|path| snapshots::read(site, &path));
    let text = fs::read_to_string(file).unwrap_or_default();
    let environment = test_runner::environment_of(&text).unwrap_or(&template.environment).into();
    let test =
        TestFile { environment, snapshot_file, snapshots: snapshots.transpose()?.flatten(), ..template };
    Ok((Target::Script(url), test.into()))
}

/// For the commands that replay a schedule on a target.
pub fn open_saved_test(
    saved: &SavedTest,
    file: &Path,
    root: Option<&Path>,
) -> Result<(Site, Box<TestFile>), Error> {
    let (project, file) = Project::of_saved_test(saved, file, root)?;
    let site = project.site(Some(&file))?;
    let (_, mut test) = test_file(project.template(&site)?, &site, &file)?;
    test.only = Some(saved.name.clone());
    Ok((site, test))
}

pub fn no_files(projects: &[Project]) -> Diagnostic {
    let mut diagnostic = Diagnostic::new(DiagnosticKind::FailedLoad, "no test file was found");
    for Project { settings: Settings { folder, include, exclude, .. }, filters, .. } in projects {
        let lists = [("include", include), ("exclude", exclude), ("filters", filters)];
        let lines = lists.into_iter().filter(|(_, list)| !list.is_empty());
        let lines: String = lines.map(|(name, list)| format!("\n{name}: {}", list.join("  "))).collect();
        diagnostic.notes.push(format!("looked in {}{lines}", folder.display()));
    }
    diagnostic
}
