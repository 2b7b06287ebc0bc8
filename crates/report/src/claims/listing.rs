//! The verdicts as Markdown, as CSV and for the terminal.

use super::quantity::Quantity;
use super::{Judgement, Verdict};
use crate::dataset::Dataset;
use crate::table::TERMINAL_WIDTH;
use crate::text::{joined, markdown, sentence, wrap};
use rpca_records::views::Claim;
use rpca_records::{Cell, spreadsheet_text};
use serde::Serialize;

/// One claim with its verdicts.
#[derive(Serialize)]
pub struct Listed {
    text: String,
    quantity: String,
    source: String,
    explanation: String,
    judgements: Vec<Judgement>,
}

#[derive(Serialize)]
pub struct Listing {
    pub claims: Vec<Listed>,
    /// Such as "3 reproduced, 1 not reproduced, 0 not run".
    tally: String,
}

pub fn source(claim: &Claim) -> String {
    let marks = [(claim.second_hand, " (second-hand)"), (claim.ours, " (not a published claim)")];
    marks.into_iter().filter(|mark| mark.0).fold(claim.source.clone(), |text, mark| text + mark.1)
}

/// Published claims are counted apart from our own.
fn tally(claims: &[Claim], judgements: &[Judgement]) -> String {
    let counts = |ours: bool| {
        let theirs = judgements.iter().filter(|judgement| claims[judgement.claim].ours == ours);
        let count = |verdict: Verdict| {
            let count = theirs.clone().filter(|judgement| judgement.verdict == verdict).count();
            format!("{count} {}", verdict.name())
        };
        theirs.clone().next()?;
        Some([Verdict::Reproduced, Verdict::NotReproduced, Verdict::NotRun].map(count).join(", "))
    };
    let own = counts(true).map(|counts| format!("Our own, not published: {counts}"));
    Vec::from_iter(counts(false).into_iter().chain(own)).join(". ")
}

impl Listing {
    pub fn new(data: &Dataset, judgements: &[Judgement]) -> Self {
        let listed = |(index, claim): (usize, &Claim)| {
            let quantity = Quantity::new(data, claim).describe();
            Listed {
                text: if claim.text.is_empty() { quantity.clone() } else { claim.text.clone() },
                quantity,
                source: source(claim),
                explanation: claim.explanation.clone(),
                judgements: judgements.iter().filter(|judgement| judgement.claim == index).cloned().collect(),
            }
        };
        Self {
            claims: data.manifest.experiment.claims.iter().enumerate().map(listed).collect(),
            tally: tally(&data.manifest.experiment.claims, judgements),
        }
    }

    pub fn markdown(&self) -> String {
        let mut text = format!("# Claims\n\n{}.\n", self.tally);
        for claim in &self.claims {
            let [heading, quantity, source] =
                [&claim.text, &claim.quantity, &claim.source].map(|part| markdown(part));
            text += &format!("\n## {heading}\n\nSource: {} Quantity: {quantity}.\n\n", sentence(&source));
            text += "| Verdict | Case | Claimed | Ours | Remark |\n|---|---|---|---|---|\n";
            for judgement in &claim.judgements {
                let cells = [&judgement.case, &judgement.published, &judgement.ours, &judgement.remark];
                text += &format!(
                    "| {} | {} |\n",
                    judgement.verdict.name(),
                    cells.map(|cell| markdown(cell)).join(" | ")
                );
            }
            if !claim.explanation.is_empty() {
                text += &format!("\nNote: {}\n", markdown(&claim.explanation));
            }
        }
        text
    }

    pub fn csv(&self) -> anyhow::Result<Vec<u8>> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let header = [
            "verdict",
            "claim",
            "quantity",
            "case",
            "claimed",
            "ours",
            "remark",
            "source",
            "explanation",
            "value",
        ];
        writer.write_record(header)?;
        for claim in &self.claims {
            for Judgement { verdict, case, published, ours, remark, value, .. } in &claim.judgements {
                let texts: [&str; 9] = [
                    verdict.name(),
                    &claim.text,
                    &claim.quantity,
                    case,
                    published,
                    ours,
                    remark,
                    &claim.source,
                    &claim.explanation,
                ];
                let value = value.map(|value| Cell::Number(value).to_string()).unwrap_or_default();
                writer.write_record(
                    texts.iter().map(|text| spreadsheet_text(text).into_owned()).chain([value]),
                )?;
            }
        }
        Ok(writer.into_inner()?)
    }

    pub fn terminal(&self) -> String {
        let mut text = format!("Claims: {}.\n", self.tally);
        let mut paragraph = |lead: &str, indent: usize, body: &str| {
            for (index, line) in wrap(body, TERMINAL_WIDTH - indent).iter().enumerate() {
                text += &format!("{:indent$}{line}\n", if index == 0 { lead } else { "" });
            }
        };
        for claim in &self.claims {
            paragraph("-", 2, &format!("{} [{}]", claim.text, claim.source));
            // A run that decides nothing needs one line, not one a figure.
            let idle = |other: &Judgement| {
                other.verdict == Verdict::NotRun && other.remark == claim.judgements[0].remark
            };
            if claim.judgements.len() > 1 && claim.judgements.iter().all(idle) {
                paragraph(
                    "  not run",
                    18,
                    &format!("{} figures: {}", claim.judgements.len(), claim.judgements[0].remark),
                );
                continue;
            }
            for Judgement { verdict, case, published, ours, remark, .. } in &claim.judgements {
                let numbers = joined(&[case, &format!("claimed {published}; ours {ours}")], ": ");
                let body = if remark.is_empty() { numbers } else { format!("{numbers} ({remark})") };
                paragraph(&format!("  {}", verdict.name()), 18, &body);
            }
            if claim.judgements.iter().any(|judgement| judgement.verdict != Verdict::NotRun) {
                paragraph("", 2, &claim.explanation);
            }
        }
        text
    }
}
