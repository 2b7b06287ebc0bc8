//! Labels stay text in every format.

use crate::fixture::{Report, awkward};

#[test]
fn labels_stay_text() {
    let report = Report::of(&awkward());
    for name in ["wide.md", "claims.md", "wide.tex", "curve.svg", "index.html"] {
        assert!(!report.text(name).contains("<b>"), "{name}");
    }
    let markdown = report.text("wide.md");
    assert!(markdown.contains(r"my\_alg&amp;v2 (50%)") && markdown.contains(r"a\|b \*c\* \[d\](e) \`f\`"));
    let latex = report.text("wide.tex");
    assert!(latex.contains(r"my\_alg\&v2 (50\%)") && !latex.contains(r"\input"));
    assert!(latex.contains(r"r$_{\mathrm{L}}$$^{2}$"));
    assert!(report.labels("curve.svg").contains(&"my_alg&amp;v2 (50%)".into()));
    assert!(report.text("index.html").contains("&lt;b&gt;"));
    assert!(["<code>rpca</code>", "a lone ` "].iter().all(|text| report.text("index.html").contains(text)));
    assert!(report.csv("wide.csv")["label"].contains(&"'=1+1".into()));
    assert_eq!(report.csv("claims.csv")["source"], ["'=1+1 & <b>"]);
    assert!(!report.terminal.contains('\u{1b}') && !report.text("curve.svg").contains('\u{1b}'));
}
