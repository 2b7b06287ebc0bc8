//! A training that has been checked, and can run.

use super::Request;
use rpca_core::{Error, Params, Result, decline, parameters};
use rpca_data::{Instance, Kind};
use rpca_learned::train::{Example, Problems, Progress, Recipe, train};
use rpca_learned::{Network, Weights};
use rpca_records::Grid;
use rpca_runner::human_bytes;

const USUAL_KIND: &str = "low-rank-sparse";
const MOST_COMBINATIONS: f64 = 1e4;
/// For what backpropagation keeps, on each thread.
const MOST_BYTES: f64 = (4_u64 << 30) as f64;

pub struct Course {
    kind: &'static Kind,
    settings: Params,
    /// Every combination of the settings.
    mixture: Vec<Params>,
    recipe: Recipe,
}

/// How far a training has got.
pub struct Standing<'a> {
    /// From 0 to 1.
    pub done: f64,
    /// The losses of the last epoch, in words. Empty during the first.
    pub losses: &'a str,
}

impl Course {
    /// `request` has been resolved.
    pub fn new(request: &Request) -> Result<Self> {
        let kind = generator(request.kind.as_deref().unwrap_or(USUAL_KIND))?;
        let recipe = parameters::parse(&request.recipe, &parameters::describe::<Recipe>())?;
        let mixture = mixture(kind, &request.settings, &recipe)?;
        Ok(Self { kind, settings: request.settings.clone(), mixture, recipe })
    }

    pub fn run(&self, network: Network, show: &mut dyn FnMut(Standing)) -> Result<Weights> {
        let Self { kind, settings, mixture, recipe } = self;
        let draw = |index: usize, seed: u64| {
            let Instance { layout, data, low_rank, sparse, .. } =
                kind.generator(&mixture[index % mixture.len()])?.instance(seed)?;
            Ok(Example { data, low_rank, sparse, rank: layout.total_rank })
        };
        let (mut done, mut losses) = (0, String::new());
        let mut follow = |progress| {
            match progress {
                Progress::Batch(problems) => done += problems,
                Progress::Epoch { number, loss, validation_loss } => {
                    let epochs = recipe.epochs;
                    losses =
                        format!("epoch {number}/{epochs}: loss {loss:.5}, validation {validation_loss:.5}");
                }
            }
            show(Standing { done: done as f64 / (recipe.epochs * recipe.problems) as f64, losses: &losses });
        };
        train(network, recipe, &Problems { kind: kind.name, settings, draw: &draw }, &mut follow)
    }
}

fn generator(name: &str) -> Result<&'static Kind> {
    let kinds = || rpca_data::KINDS.iter().chain([&rpca_demos::VIDEO_LIKE]);
    kinds().find(|kind| kind.name == name).ok_or_else(|| {
        let names: Vec<_> = kinds().map(|kind| kind.name).collect();
        Error::parameter("kind", format!("no generator is called `{name}`; there are {}", names.join(", ")))
    })
}

/// Every combination of the settings, each checked.
fn mixture(kind: &Kind, settings: &Params, recipe: &Recipe) -> Result<Vec<Params>> {
    let grid = Grid::new(settings)?;
    let most = MOST_COMBINATIONS.min(recipe.problems.min(recipe.validation) as f64);
    if grid.size() > most {
        return decline(format!(
            "the settings have {} combinations, and the limit is {most}: the least of `problems`, `validation` \
             and {MOST_COMBINATIONS}",
            grid.size()
        ));
    }
    for point in grid.points() {
        let layout = kind.generator(&point)?.layout()?;
        let (rows, cols, layers) = (layout.rows, layout.cols, recipe.layers);
        let bytes = (size_of::<f64>() * (3 * layers + 6)) as f64 * rows as f64 * cols as f64;
        if bytes > MOST_BYTES {
            return decline(format!(
                "{layers} layers on {rows} × {cols} need {}, and the limit is {}; train on smaller matrices",
                human_bytes(bytes),
                human_bytes(MOST_BYTES)
            ));
        }
    }
    Ok(grid.points().collect())
}
