//! Trials on users' own files, and on how well `rpca recommend` chooses for them.

mod recommendation;
mod score;

use super::{Cache, DataCell, Places, Workload};
use crate::{Job, Meter, Outcome};
use rpca_core::{Ending, Error, FrameShape, Hints, Parameter, Result, Solver, parameters};
use rpca_explore::holdout::Holdout;
use rpca_explore::{Scaling, Standardise, estimate_rank};
use rpca_files::{Values, content_hash};
use rpca_linalg::Matrix;
use rpca_records::Settings;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub(super) const WORKLOADS: &[&dyn Workload] = &[&File, &recommendation::Recommendation];

static SETTINGS: LazyLock<Vec<Parameter>> = LazyLock::new(parameters::describe::<FileSettings>);

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct FileSettings {
    /// Anything that `rpca decompose` reads, from the experiment file's folder or else the data folder.
    path: Option<String>,
    /// A file of the true L, laid out like the data.
    low_rank: Option<String>,
    /// A file of the true S, laid out like the data.
    sparse: Option<String>,
    /// The variable of `low_rank`, in a .mat or .npz file.
    low_rank_variable: Option<String>,
    /// The variable of `sparse`, in a .mat or .npz file.
    sparse_variable: Option<String>,
    /// The rank that methods are told. Unset: that of the true L, or else an estimate.
    #[schemars(range(min = 1))]
    rank: Option<usize>,
    /// The share of entries to hide under planted outliers, which `holdout_error` is measured on.
    #[schemars(range(min = 0, max = 0.5))]
    planted_fraction: f64,
    #[serde(flatten)]
    reading: rpca_files::Options,
    #[serde(flatten)]
    standardise: Standardise,
}

/// Where the data, the true L and the true S were found.
type Paths = [Option<PathBuf>; 3];

struct Loaded {
    /// As the method sees them.
    values: Values,
    frame: Option<FrameShape>,
    scaling: Scaling,
    low_rank: Option<Matrix>,
    sparse: Option<Matrix>,
    /// Of the true L. A centred answer's basis leaves out the centre, so then there is none to compare.
    basis: Option<Matrix>,
    /// What the reader made of the file.
    description: String,
}

impl FileSettings {
    fn locate(&self, places: &Places) -> Result<Paths> {
        let locate = |key: &str, path: &Option<String>| match path.as_deref().map(Path::new) {
            Some(path) if path.is_absolute() => Err(Error::parameter(
                key,
                format!(
                    "results are shared, so `{key}` may not be absolute; start it at the experiment file or at --data"
                ),
            )),
            Some(path) => {
                let (near, far) = (places.experiment.join(path), places.data.join(path));
                Ok(Some(if !near.exists() && far.exists() { far } else { near }))
            }
            None => Ok(None),
        };
        Ok([
            locate("path", &self.path)?,
            locate("low_rank", &self.low_rank)?,
            locate("sparse", &self.sparse)?,
        ])
    }

    fn load(&self, [path, low_rank, sparse]: &Paths) -> Result<Loaded> {
        let path = path
            .as_ref()
            .ok_or_else(|| Error::parameter("kind", "data of the kind `file` needs a `path`"))?;
        let data =
            rpca_files::read(path, &self.reading).map_err(|e| Error::parameter("path", e.to_string()))?;
        let truth = |key: &str, path: &Path, variable: &Option<String>| {
            let options =
                rpca_files::Options { variable: variable.clone(), entries: false, ..self.reading.clone() };
            let truth = rpca_files::read(path, &options).map_err(|e| Error::parameter(key, e.to_string()))?;
            match truth.values {
                Values::Dense(matrix) if matrix.shape() == data.values.shape() && matrix.is_finite() => {
                    Ok(matrix)
                }
                _ => {
                    let (has, wanted) = (truth.layout.describe(), data.layout.describe());
                    Err(Error::parameter(
                        key,
                        format!("`{key}` has {has}; it needs {wanted}, with no entry missing"),
                    ))
                }
            }
        };
        let scaling = self.standardise.fit(&data.values);
        let low_rank =
            low_rank.as_ref().map(|path| truth("low_rank", path, &self.low_rank_variable)).transpose()?;
        let uncentred = low_rank.as_ref().filter(|_| !self.standardise.centre);
        Ok(Loaded {
            basis: uncentred.map(|truth| score::true_basis(truth, self.rank)).transpose()?,
            low_rank,
            sparse: sparse.as_ref().map(|path| truth("sparse", path, &self.sparse_variable)).transpose()?,
            description: format!("{}. {}", data.layout.describe(), data.notes.join(" ")).trim().into(),
            frame: data.layout.frame(),
            values: if scaling.is_none() { data.values } else { scaling.apply(&data.values) },
            scaling,
        })
    }
}

struct File;

impl Workload for File {
    fn kind(&self) -> &'static str {
        "file"
    }

    fn description(&self) -> &'static str {
        "Your own matrix or footage, with the true L and S if you have them."
    }

    fn settings(&self) -> &[Parameter] {
        &SETTINGS
    }

    fn fingerprint(&self) -> u64 {
        rpca_files::FINGERPRINT ^ rpca_explore::FINGERPRINT
    }

    fn extra_measures(&self) -> &'static [&'static str] {
        &["holdout_error", "sparse_fraction", "pcp_objective"]
    }

    fn cells(&self, given: &Settings, places: &Places) -> Result<Vec<DataCell>> {
        let settings: FileSettings = parameters::parse(given, &SETTINGS)?;
        let paths = settings.locate(places)?;
        let loaded = settings.load(&paths)?;
        let bytes = loaded.values.problem(Hints::default(), None)?.bytes() as f64;
        let estimate = || match &loaded.basis {
            Some(basis) => Ok(basis.cols().max(1)),
            None => estimate_rank(&loaded.values.dense()),
        };
        let rank = settings.rank.map_or_else(estimate, Ok)?;
        let description = format!("{}: {}", settings.path.as_deref().unwrap_or_default(), loaded.description);
        let hashes = paths.iter().flatten().map(|path| content_hash(path));
        Ok(vec![DataCell {
            settings: parameters::resolve(given, &SETTINGS),
            input: serde_json::to_value(&paths).map_err(|e| Error::Failed(e.to_string()))?,
            content: hashes
                .collect::<Result<Vec<_>>>()?
                .iter()
                .fold(0, |all: u64, one| all.rotate_left(21) ^ one),
            hints: Hints::with_rank(rank),
            total_rank: Some(rank),
            batch_bytes: bytes,
            online_bytes: bytes,
            notice: settings
                .rank
                .is_none()
                .then(|| format!("{description} The rank is taken as {rank}; `rank` sets it.")),
            description,
            ..DataCell::default()
        }])
    }

    fn run(&self, job: &Job, solver: &Solver, cache: &mut Cache) -> Result<Outcome> {
        let settings: FileSettings = parameters::parse(&job.settings, &SETTINGS)?;
        let paths = Paths::deserialize(&job.input).map_err(|e| Error::Failed(e.to_string()))?;
        let (loaded, holdout) = cache.get(format!("file {:?} {}", job.settings, job.seed), || {
            let (mut loaded, mut holdout) = (settings.load(&paths)?, None);
            if settings.planted_fraction > 0.0 {
                let mut data = loaded.values.dense().into_owned();
                holdout = Some(Holdout::plant(&mut data, settings.planted_fraction, job.seed));
                loaded.values = Values::Dense(data);
            }
            Ok((loaded, holdout))
        })?;

        let problem = loaded.values.problem(job.hints, loaded.frame)?;
        let (meter, mut context) = (Meter::default(), job.context());
        let decomposition = meter.on(|| solver.decompose(&problem, &mut context))?;
        let cost = meter.cost(problem.bytes(), problem.shape().1);
        let mut outcome = Outcome::of_run(decomposition.ending, solver, &context, cost);
        if decomposition.ending != Ending::Diverged {
            score::score(job, loaded, holdout.as_ref(), decomposition.into_answer(&problem)?, &mut outcome)?;
        }
        Ok(outcome)
    }
}
