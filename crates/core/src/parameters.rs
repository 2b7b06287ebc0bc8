//! Reads a struct of parameters, and describes it, from its derived schema and doc comments.
//!
//! A float must be positive unless its field says otherwise with `#[schemars(range(min = …))]`.

use crate::{Error, Result};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub type Params = serde_json::Map<String, Value>;

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    /// Null where the value follows the data.
    pub default: Value,
    pub description: String,
    schema: Value,
}

pub fn describe<T: JsonSchema>() -> Vec<Parameter> {
    let schema = schemars::schema_for!(T);
    let properties = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
    let parameter = |(name, schema): (&String, &Value)| Parameter {
        name: name.clone(),
        default: schema["default"].clone(),
        description: schema["description"].as_str().unwrap_or_default().replace('\n', " "),
        schema: schema.clone(),
    };
    properties.map(parameter).collect()
}

/// Checks each of `params` against `known`, which is `describe::<T>()`.
pub fn parse<T: DeserializeOwned>(params: &Params, known: &[Parameter]) -> Result<T> {
    for (name, value) in params {
        require_known(name, known.iter().map(|parameter| parameter.name.as_str()))?;
        let parameter = known.iter().find(|parameter| parameter.name == *name);
        if let Some(rule) =
            parameter.zip(value.as_f64()).and_then(|(parameter, number)| parameter.broken_rule(number))
        {
            return Err(Error::parameter(name, format!("`{name}` must be {rule}, not {value}")));
        }
    }
    T::deserialize(params).map_err(|error| {
        // serde does not say which field it failed on, so try each alone.
        let fails_alone = |(name, value): &(&String, &Value)| {
            T::deserialize(&Params::from_iter([((*name).clone(), (*value).clone())])).is_err()
        };
        let name = params.iter().find(fails_alone).map_or("", |(name, _)| name);
        let problem = error.to_string().replace("usize", "a whole number").replace("f64", "a number");
        Error::parameter(name, format!("`{name}`: {problem}"))
    })
}

pub fn require_known<'a>(name: &str, known: impl Iterator<Item = &'a str> + Clone) -> Result<()> {
    if known.clone().any(|known| known == name) {
        return Ok(());
    }
    Err(Error::parameter(name, format!("unknown parameter `{name}`; {}", did_you_mean(name, known))))
}

/// `params`, with the default of every known parameter that it does not set.
pub fn resolve(params: &Params, known: &[Parameter]) -> Params {
    known
        .iter()
        .map(|parameter| (parameter.name.clone(), parameter.default.clone()))
        .chain(params.clone())
        .collect()
}

impl Parameter {
    /// Whether it takes any text, such as a file's name, and not one of a few words.
    pub fn is_free_text(&self) -> bool {
        let kind = &self.schema["type"];
        (kind == "string" || kind[0] == "string") && self.schema["enum"].is_null()
    }

    fn broken_rule(&self, number: f64) -> Option<String> {
        match (self.schema["minimum"].as_f64(), self.schema["maximum"].as_f64()) {
            (None, _) if number <= 0.0 => Some("positive".into()),
            (Some(min), _) if number < min => Some(format!("at least {min}")),
            (_, Some(max)) if number > max => Some(format!("at most {max}")),
            _ => None,
        }
    }
}

/// The valid name that `typed` most resembles.
pub fn nearest<'a>(typed: &str, valid: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let likeness = |name: &str| strsim::jaro_winkler(&typed, &name.to_lowercase());
    valid.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

/// The end of a message about a name that is not among `valid`.
pub fn did_you_mean<'a>(typed: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    nearest(typed, valid).map_or("there are none".into(), |name| format!("did you mean `{name}`?"))
}
