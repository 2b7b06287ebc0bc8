//! The training of the learned methods, for `rpca train` and for experiments alike.

mod course;
mod curve;

pub use course::{Course, Standing};

use rpca_core::{Error, Params, Registry, Result, Train, Trained, decline, parameters};
use rpca_learned::{Network, Weights};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::path::Path;

/// The options of `rpca train`, and the keys of a method's `train` table.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Request {
    /// A shipped set or a weights file, whose recorded training the other keys change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub like: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    pub settings: Params,
    pub recipe: Params,
}

impl Request {
    const KEYS: [&str; 4] = ["like", "kind", "settings", "recipe"];

    fn parse(table: &Params) -> Result<Self> {
        table.keys().try_for_each(|key| parameters::require_known(key, Self::KEYS.into_iter()))?;
        Self::deserialize(table).or_else(|error| decline(format!("in `train`: {error}")))
    }

    /// With `like`, which is found from `folder`, spelt out; and the network that it was for.
    pub fn resolved(self, folder: &Path) -> Result<(Self, Option<Network>)> {
        let Some(name) = &self.like else { return Ok((self, None)) };
        let path = folder.join(name);
        let earlier = Weights::open(path.to_str().filter(|_| path.is_file()).unwrap_or(name))?;
        let Some(training) = earlier.training else {
            return decline(format!("{name} does not record a training"));
        };
        let kind = self.kind.unwrap_or(training.kind.clone());
        let mut settings = if kind == training.kind { training.settings } else { Params::new() };
        let mut recipe = table(&training.recipe);
        settings.extend(self.settings);
        recipe.extend(self.recipe);
        Ok((Self { like: None, kind: Some(kind), settings, recipe }, Some(earlier.method)))
    }
}

fn table(fields: &impl Serialize) -> Params {
    match json!(fields) {
        Value::Object(table) => table,
        _ => unreachable!("a struct is a table"),
    }
}

/// What is kept of weights that have just been trained.
pub fn files(weights: &Weights) -> Result<Trained> {
    let training = weights.training.as_ref().expect("the trainer records its training");
    let loss_curve = curve::loss_curve(training).map_err(|error| Error::Failed(error.to_string()))?;
    Ok(Trained { weights: weights.to_text()?, loss_curve })
}

/// Lets experiments train the learned methods.
pub fn register(registry: &mut Registry) {
    Network::ALL.into_iter().for_each(|network| registry.set_trainer(network.name(), Trainer(network)));
}

struct Trainer(Network);

impl Train for Trainer {
    fn fingerprint(&self) -> u64 {
        // It covers every generator.
        rpca_demos::FINGERPRINT
    }

    fn resolve(&self, request: &Params, folder: &Path) -> Result<Params> {
        let (request, _) = Request::parse(request)?.resolved(folder)?;
        Course::new(&request).map(|_| table(&request))
    }

    fn train(&self, request: &Params, progress: &mut dyn FnMut(&str)) -> Result<Trained> {
        let mut show =
            |Standing { done, losses }: Standing| progress(&format!("{:.0}% {losses}", 100.0 * done));
        files(&Course::new(&Request::parse(request)?)?.run(self.0, &mut show)?)
    }
}
