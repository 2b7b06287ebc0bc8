//! Options that several subcommands share.

use anyhow::Result;
use rpca_core::Params;
use rpca_records::Shard;
use serde_json::Value;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct DataFolder {
    /// The folder of data sets
    #[arg(long = "data", env = "RPCA_DATA", default_value = "datasets", value_name = "DIR", id = "data")]
    pub path: PathBuf,
}

#[derive(clap::Args)]
pub struct Threads {
    /// How many threads the method may use [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

impl Threads {
    pub fn count(&self) -> usize {
        self.threads.unwrap_or_else(rpca_runner::cores)
    }

    pub fn apply(&self) -> Result<()> {
        rpca_runner::use_threads(self.count())
    }
}

#[derive(clap::Args)]
pub struct MethodParams {
    /// A parameter of the method; `rpca list methods NAME` shows them
    #[arg(long = "param", value_name = "KEY=VALUE", value_parser = key_value)]
    params: Vec<(String, Value)>,
}

impl MethodParams {
    pub fn to_map(&self) -> Params {
        self.params.iter().cloned().collect()
    }
}

/// A value is a number if it reads as one, else JSON if it reads as that, else text.
pub fn key_value(text: &str) -> Result<(String, Value), String> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    let value = match value.trim().parse::<f64>() {
        Ok(number) if !number.is_finite() => return Err(format!("`{key}` must be a finite number")),
        Ok(number) => number.into(),
        Err(_) => serde_json::from_str(value).unwrap_or_else(|_| value.trim().into()),
    };
    Ok((key.trim().into(), rpca_records::canonical(&value)))
}

pub fn shard(text: &str) -> Result<Shard, String> {
    let numbers = text.split_once('/').and_then(|(i, n)| Some((i.parse().ok()?, n.parse().ok()?)));
    match numbers {
        Some((number, count)) if (1..=count).contains(&number) => Ok(Shard { number, count }),
        _ => Err("write it as I/N, with I from 1 to N".into()),
    }
}

/// Quoted if a shell would do anything to it, because readers copy commands.
pub fn shell_word(text: &str) -> String {
    shlex::try_quote(text).expect("no argument or path holds a NUL").into()
}
