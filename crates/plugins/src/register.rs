//! Asks a plug-in what it is, and enters it in a registry.

use crate::host::Host;
use crate::methods::{Connection, Plugin};
use crate::{FINGERPRINT, Script};
use rpca_core::{
    Context, Decompose, Decomposition, Error, Facts, Family, Hint, Method, Params, Problem, Registry,
};
use rpca_core::{Result, decline, parameters};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// How long a plug-in may take to load. MATLAB needs most of a minute.
pub const STARTUP_LIMIT: Duration = Duration::from_secs(90);

/// Starts the script, which runs its code. It stays up for as long as the registry lives.
pub fn register(registry: &mut Registry, name: &str, script: &Script, threads: usize) -> Result<()> {
    if registry.get(name).is_ok() {
        return decline(format!("there is already a method called `{name}`; give this one another name"));
    }
    let mut host = Host::start(script, threads)?;
    let about = host.ask(serde_json::json!({ "op": "describe" }), STARTUP_LIMIT);
    let about =
        about.map_err(|e| Error::Failed(format!("cannot load {}: {e}", script.language.file().display())))?;
    let (family, wrap): (_, fn(Plugin) -> Method) = match about.kind.as_deref().unwrap_or("decompose") {
        "decompose" => (Family::Batch, |plugin| Method::Decompose(Box::new(plugin))),
        "track" => (Family::Tracking, |plugin| Method::Track(Box::new(plugin))),
        "segment" => (Family::Subtraction, |plugin| Method::Segment(Box::new(plugin))),
        other => return decline(format!("the kind `{other}` is not `decompose`, `track` or `segment`")),
    };
    let fingerprint = FINGERPRINT ^ script.fingerprint(&about.files);
    let facts = Facts { family, missing: about.missing, ..facts(name, &about.hints) };
    let connection = Arc::new(Mutex::new(Connection { script: script.clone(), threads, host }));
    let build = move |params: &Params| {
        if let Some(known) = &about.params {
            params
                .keys()
                .try_for_each(|name| parameters::require_known(name, known.iter().map(String::as_str)))?;
        }
        Ok(wrap(Plugin {
            connection: connection.clone(),
            params: params.clone(),
            warm_up: about.warm_up,
            needs_rank: about.needs_rank,
        }))
    };
    registry.from_crate(fingerprint).external(Box::leak(facts.into()), family != Family::Batch, build);
    Ok(())
}

/// Enters a method that can be planned for but never runs, so that its rows can be handled without its code.
pub fn register_stand_in(registry: &mut Registry, name: &str, hints: &[String]) {
    struct Absent;
    impl Decompose for Absent {
        fn decompose(&self, _: &Problem, _: &mut Context) -> Result<Decomposition> {
            decline("the method's code was not loaded")
        }
    }
    let facts = Box::leak(facts(name, hints).into());
    registry.from_crate(0).external(facts, true, |_| Ok(Method::Decompose(Box::new(Absent))));
}

/// Facts are static. A program loads few plug-ins, so theirs are leaked.
fn facts(name: &str, hints: &[String]) -> Facts {
    let hints: Vec<Hint> =
        Hint::ALL.into_iter().filter(|hint| hints.iter().any(|name| name == hint.name())).collect();
    Facts { hints: hints.leak(), guarantee: "", ..Facts::named(name.to_string().leak()) }
}
