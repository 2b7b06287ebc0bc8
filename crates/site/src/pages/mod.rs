//! The site's pages. Every link is relative, so it works from a disk or under any path.

use crate::Method;
use crate::experiment::Experiment;
use crate::tally;
use anyhow::{Context, Result};
use minijinja::{Environment, Value, context};
use rpca_report::{Files, PAGE, hash, templates};

pub struct Pages(Environment<'static>);

impl Pages {
    pub fn new() -> Result<Self> {
        let mut environment = templates();
        environment.add_filter("slug", slug);
        for (name, source) in [
            ("frame.html", include_str!("frame.html")),
            ("parts.html", include_str!("parts.html")),
            ("bar.html", include_str!("bar.html")),
            ("front.html", include_str!("front.html")),
            ("method.html", include_str!("method.html")),
        ] {
            environment.add_template(name, source)?;
        }
        Ok(Self(environment))
    }

    pub fn front(&self, experiments: &[Experiment], methods: &[Method]) -> Result<Files> {
        let counted = tally::verdicts(experiments);
        let page = self.render("front.html", context! { root => "", experiments, methods, counted })?;
        Ok([(PAGE.into(), page.into()), ("site.css".into(), include_bytes!("site.css").into())].into())
    }

    pub fn method(&self, method: &Method, experiments: &[Experiment]) -> Result<(String, Vec<u8>)> {
        let ran = |experiment: &&Experiment| {
            experiment.manifest.methods.iter().any(|facts| facts.name == method.facts.name)
        };
        let experiments: Vec<_> = experiments.iter().filter(ran).collect();
        let page = self.render("method.html", context! { root => "../", method, experiments })?;
        Ok((format!("methods/{}.html", slug(&method.facts.name)), page.into()))
    }

    /// The experiment's report in its place, with the site's links above it.
    pub fn experiment(&self, experiment: &Experiment, mut report: Files) -> Result<Files> {
        let page = String::from_utf8(report.remove(PAGE).context("the report has no page")?)?;
        let bar = self.render("bar.html", context! { root => "../../" })?;
        report.insert(PAGE.into(), page.replacen("<body>", &format!("<body>\n{bar}"), 1).into());
        let folder = slug(&experiment.name);
        Ok(report.into_iter().map(|(name, bytes)| (format!("experiments/{folder}/{name}"), bytes)).collect())
    }

    fn render(&self, template: &str, context: Value) -> Result<String> {
        Ok(self.0.get_template(template)?.render(context)? + "\n")
    }
}

/// A name that is safe in a path and a link. One that had to change gains a hash, so that no two meet.
fn slug(name: &str) -> String {
    let is_safe = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    let safe: String = name.to_lowercase().replace(|c| !is_safe(c), "-").chars().take(60).collect();
    if safe == name && !name.is_empty() { safe } else { format!("{safe}-{}", hash(name.as_bytes())) }
}
