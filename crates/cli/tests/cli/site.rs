//! `rpca site`. The test in Chromium runs only if RPCA_TEST_TOOLS is set.

use crate::{refuses, rpca, succeeds};
use rpca_records::{DataNote, Manifest, MethodFacts, Refinement, Results, Row, Status};
use serde_json::json;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::process::Command;
use tempfile::TempDir;

const HOSTILE: &str = "../<img src=x onerror=alert(1)>\"&";

struct Site(TempDir);

/// One row a problem. NaN is a trial that timed out.
fn rows(method: &str, data: &str, measure: &str, values: &[f64]) -> Vec<Row> {
    let row = |(index, &value): (usize, &f64)| Row {
        method: method.into(),
        label: method.into(),
        data: data.into(),
        trial: index + 1,
        seed: index as u64,
        status: if value.is_nan() { Status::Timeout } else { Status::Ok },
        measures: [(measure.into(), value)].into_iter().filter(|_| !value.is_nan()).collect(),
        ..Row::default()
    };
    values.iter().enumerate().map(row).collect()
}

/// The block called `filmed` is real, and any other synthetic.
fn results(rows: &[Vec<Row>]) -> Results {
    let mut manifest = Manifest { format_version: 1, complete: true, ..Manifest::default() };
    for Row { method, data, .. } in rows.iter().map(|rows| &rows[0]) {
        manifest.methods.push(MethodFacts {
            name: method.clone(),
            title: method.clone(),
            ..Default::default()
        });
        manifest.data.push(DataNote {
            name: data.clone(),
            synthetic: data != "filmed",
            description: data.clone(),
        });
    }
    Results { manifest, rows: rows.concat(), traces: Vec::new() }
}

fn pair(data: &str) -> Results {
    results(&[rows("pcp", data, "l_error", &[0.1]), rows("pca", data, "l_error", &[0.2])])
}

impl Site {
    fn of(experiments: &[(&str, Results)]) -> Self {
        let site = Self(tempfile::tempdir().unwrap());
        for (name, results) in experiments {
            fs::create_dir_all(site.path("results").join(name)).unwrap();
            results.write(&site.path("results").join(name)).unwrap();
        }
        succeeds(&mut site.build());
        site
    }

    fn hostile() -> Self {
        let mut results =
            results(&[rows(HOSTILE, HOSTILE, "l_error", &[0.1]), rows("pcp", HOSTILE, "l_error", &[0.2])]);
        let experiment = &mut results.manifest.experiment;
        (experiment.title, experiment.question) = (HOSTILE.into(), HOSTILE.into());
        Self::of(&[("<img a#b?>", results), ("plain", pair("filmed"))])
    }

    fn build(&self) -> Command {
        let mut command = rpca(["site"]);
        command.current_dir(&self.0);
        command
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn pages(&self) -> Vec<PathBuf> {
        let files =
            walkdir::WalkDir::new(self.path("site")).into_iter().map(|file| file.unwrap().into_path());
        files.filter(|path| path.extension().is_some_and(|extension| extension == "html")).collect()
    }

    /// The words of each line of each board under this heading.
    fn boards(&self, heading: &str) -> Vec<String> {
        let (front, heading) = (self.text("site/index.html"), format!("<h3>{heading}</h3>"));
        let section = between(&front, &heading, "</section>").next().unwrap();
        let section = section.split("<h3>").next().unwrap();
        let words =
            |line| between(line, ">", "<").flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
        between(section, "<tr><td", "<td>nothing").map(words).collect()
    }
}

fn between<'a>(text: &'a str, start: &'a str, end: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(start).skip(1).map(move |rest| rest.split(end).next().unwrap())
}

#[test]
fn a_board_ranks_only_like_with_like() {
    let errors = |method, values| rows(method, "made", "l_error", values);
    let mut videos =
        [rows("a", "filmed", "f1", &[0.9, 0.9, 0.1]), rows("b", "filmed", "f1", &[0.5, 0.5, 0.7])];
    for row in videos.iter_mut().flatten() {
        let category = if row.trial < 3 { "two videos" } else { "one video" };
        std::sync::Arc::make_mut(&mut row.settings)
            .extend([("video".into(), json!(row.trial)), ("category".into(), json!(category))]);
    }
    let made = [
        errors("fails", &[1e-12, f64::NAN, f64::NAN]),
        errors("partial", &[1e-12, 1e-12]),
        errors("loose", &[1e-6; 3]),
        errors("tight", &[1e-9; 3]),
        errors("rough", &[1e-4; 3]),
        errors("brittle", &[1e-9, 1e-9, 0.5]),
    ];
    let (mut unfinished, mut searched) = (pair("made"), pair("made"));
    unfinished.manifest.complete = false;
    searched.manifest.experiment.refine = Some(Refinement::default());
    let both = results(&[&made[..], &videos].concat());
    let site = Site::of(&[("both", both), ("unfinished", unfinished), ("searched", searched)]);

    assert_eq!(site.boards("Real data"), ["1 b 0.600 –", "2 a 0.500 –"]);
    let synthetic = [
        "1 loose 3 1.00e-6 –",
        "1 tight 3 1.00e-9 –",
        "3 rough 3 1.00e-4 –",
        "4 brittle 2 1.00e-9 –",
        "5 fails 1 ∞ 2 failed –",
        "– partial 2 1.00e-12 on 2 of 3 –",
    ];
    assert_eq!(site.boards("Synthetic data"), synthetic);
    assert!(site.text("site/methods/rough.html").contains("3 of 5"));
}

#[test]
fn a_swept_hint_makes_a_line_for_each_value() {
    let told = |rank: usize, error| {
        let mut rows = rows("altproj", "made", "l_error", &[error]);
        rows[0].hints.insert("rank".into(), json!(rank));
        rows
    };
    let page = Site::of(&[("hints", results(&[told(2, 0.5), told(3, 0.25)]))]).text("site/index.html");
    assert!(page.find("altproj, told rank = 3").unwrap() < page.find("altproj, told rank = 2").unwrap());
}

#[test]
fn the_tally_counts_every_experiments_verdicts() {
    let mut claimed = pair("made");
    let claim = |order| serde_json::from_value(json!({ "source": "a paper", "order": order })).unwrap();
    claimed.manifest.experiment.claims = [["pcp", "pca"], ["pcp", "pca"], ["pca", "pcp"]].map(claim).into();
    let page = Site::of(&[("one", claimed.clone()), ("two", claimed)]).text("site/index.html");
    for count in ["4</strong> reproduced", "2</strong> not reproduced", "0</strong> not run"] {
        assert!(page.contains(count), "{count}");
    }
}

#[test]
fn every_link_leads_somewhere_and_users_text_stays_text() {
    let (site, mut links) = (Site::hostile(), 0);
    for page in site.pages() {
        let html = fs::read_to_string(&page).unwrap();
        assert!(!html.contains("<img"), "{}", page.display());
        for link in between(&html, "href=\"", "\"").filter(|link| *link != "data:,") {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let text = fs::read_to_string(&target).unwrap_or_else(|_| panic!("{link} in {}", page.display()));
            assert!(
                !file.starts_with('/') && (anchor.is_empty() || text.contains(&format!("id=\"{anchor}\""))),
                "{link}"
            );
            links += 1;
        }
    }
    assert!(links > 100 && site.text("site/index.html").contains("&lt;img src=x"));
    assert!(site.text("site/methods/pcp.html").contains("<code>lambda</code>"));
}

#[test]
fn a_folders_own_page_and_pictures_stay_behind() {
    let site = Site::of(&[("one", pair("filmed"))]);
    fs::create_dir(site.path("results/one/pictures")).unwrap();
    for name in ["index.html", "planted.svg", "pictures/planted.png"] {
        fs::write(site.path("results/one").join(name), "planted").unwrap();
    }
    succeeds(&mut site.build());
    assert!(!site.text("site/experiments/one/index.html").contains("planted"));
    assert!(
        !site.path("site/experiments/one/pictures").exists()
            && !site.path("site/experiments/one/planted.svg").exists()
    );
    assert_eq!(site.text("site/experiments/one/trials.csv"), site.text("results/one/trials.csv"));
}

#[test]
fn it_removes_and_replaces_only_what_it_wrote() {
    let site = Site::of(&[("gone", pair("made")), ("kept", pair("made"))]);
    let mine = ["site/CNAME", "site/experiments/gone/trials.csv"];
    mine.iter().for_each(|name| fs::write(site.path(name), "mine").unwrap());
    fs::remove_dir_all(site.path("results/gone")).unwrap();
    succeeds(&mut site.build());
    assert!(
        mine.iter().all(|name| site.text(name) == "mine")
            && !site.path("site/experiments/gone/index.html").exists()
    );

    fs::write(site.path("site/index.html"), "mine").unwrap();
    assert!(refuses(&mut site.build()).contains("index.html was not written by `rpca site`"));
    assert_eq!(site.text("site/index.html"), "mine");

    fs::create_dir_all(site.path("linked")).unwrap();
    std::os::unix::fs::symlink(site.path("results"), site.path("linked/experiments")).unwrap();
    refuses(site.build().args(["--out", "linked"]));
    assert!(refuses(site.build().arg("results/kept")).contains("has no results folder in it"));
}

#[test]
fn the_pages_fit_a_phone_in_chromium() {
    if std::env::var_os("RPCA_TEST_TOOLS").is_none() {
        return;
    }
    let site = Site::hostile();
    let probe = r#"<iframe src="site/index.html"></iframe><iframe src="site/methods/pcp.html"></iframe>
        <iframe src="site/experiments/plain/index.html"></iframe><style>iframe { width: 360px }</style>
        <script>
        onload = () => {
            const pages = [...document.querySelectorAll("iframe")].map((frame) => frame.contentDocument);
            pages[0].querySelectorAll("summary").forEach((summary) => summary.click());
            const fits = ({ documentElement: root }) => root.scrollWidth <= root.clientWidth;
            const isStyled = (page) => getComputedStyle(page.body).maxWidth !== "none";
            const isSound = (page) => fits(page) && isStyled(page) && page.images.length === 0;
            document.title = [...pages.map(isSound), pages[0].querySelectorAll("details[open]").length].join();
        };
        </script>"#;
    let page = site.path("probe.html");
    fs::write(&page, probe).unwrap();
    let mut chromium = Command::new("chromium");
    let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync --user-data-dir=profile \
        --disable-background-networking --disable-component-update --allow-file-access-from-files --dump-dom";
    // Chromium will not start its sandbox as root, who then owns the file just written.
    chromium
        .args(flags.split_whitespace())
        .args((page.metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
    let dom = succeeds(chromium.arg(&page).current_dir(&site.0));
    assert_eq!(between(&dom, "<title>", "<").next(), Some("true,true,true,2"));
}
