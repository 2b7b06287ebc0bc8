//! Describes a run for its manifest.

use crate::Plan;
use rpca_core::{Entry, Fidelity};
use rpca_records::{DataNote, Experiment, FORMAT_VERSION, Machine, Manifest, MethodFacts, Size};

/// Where a run came from. None of it may hold an absolute path.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub name: String,
    pub size: Size,
    pub command: String,
    pub program_version: String,
    pub commit: String,
}

pub(crate) fn describe(plan: &Plan, origin: &Origin, machine: Machine) -> Manifest {
    let mut methods: Vec<MethodFacts> = Vec::new();
    for variant in &plan.variants {
        if methods.iter().all(|facts| facts.name != variant.registered.facts.name) {
            methods.push(method_facts(variant.registered));
        }
    }
    let mut data: Vec<DataNote> = plan
        .data
        .first_of_each_block
        .iter()
        .map(|data| DataNote {
            name: data.name.into(),
            synthetic: data.cell.synthetic,
            description: data.cell.description.clone(),
        })
        .collect();
    data.dedup();
    let Origin { name, size, command, program_version, commit } = origin.clone();
    Manifest {
        format_version: FORMAT_VERSION,
        name,
        size,
        command,
        complete: false,
        shard: None,
        program_version,
        commit,
        date: humantime::format_rfc3339_seconds(std::time::SystemTime::now()).to_string(),
        machine,
        methods,
        data,
        experiment: recorded(plan),
    }
}

/// The experiment with its trainings spelt out, and with no absolute path of a plug-in.
fn recorded(plan: &Plan) -> Experiment {
    let mut experiment = plan.experiment.clone();
    for (method, listed) in experiment.methods.iter_mut().zip(&plan.experiment.methods) {
        let variant = plan.variants.iter().find(|variant| std::ptr::eq(variant.listed, listed));
        method.train = variant.and_then(|variant| Some(variant.training.as_ref()?.request.clone()));
        let scripts = [&mut method.python, &mut method.octave, &mut method.matlab].into_iter().flatten();
        for path in scripts.chain(method.command.iter_mut().flatten()).filter(|path| path.starts_with('/')) {
            *path = path.rsplit('/').next().unwrap_or_default().into();
        }
    }
    experiment
}

pub fn method_facts(entry: &Entry) -> MethodFacts {
    let facts = entry.facts;
    let (fidelity, differs) = match facts.fidelity {
        Fidelity::Faithful => ("faithful", ""),
        Fidelity::Reconstruction(differs) => ("reconstruction", differs),
    };
    MethodFacts {
        name: facts.name.into(),
        title: facts.title.into(),
        citation: facts.citation.into(),
        year: facts.year,
        family: facts.family.name().into(),
        mode: if entry.online { "online" } else { "batch" }.into(),
        guarantee: facts.guarantee.into(),
        outlier_tolerance: facts.outlier_tolerance.into(),
        time: facts.time.into(),
        memory: facts.memory.into(),
        fidelity: fidelity.into(),
        differs: differs.into(),
        hints: facts.hints.iter().map(|hint| hint.name().into()).collect(),
        fingerprint: format!("{:016x}", entry.fingerprint ^ crate::FINGERPRINT),
    }
}
