//! Methods in other languages. Those that need Python or Octave run only if RPCA_TEST_TOOLS is set.

use crate::{refuses, rpca, succeeds};
use rpca_records::{Results, Row, Status};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

const TINY: &str = "[data]\nkind = 'low-rank-sparse'\nrows = 30\ncols = 20\nrank = 2\n";

fn has_tools() -> bool {
    std::env::var_os("RPCA_TEST_TOOLS").is_some()
}

/// Writes the files into a subfolder, and runs its `test.toml` from outside it.
fn run(folder: &Path, files: &[(&str, &str)]) -> Vec<Row> {
    std::fs::create_dir_all(folder.join("my files")).unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.join("my files").join(name), text).unwrap());
    succeeds(rpca(["run", "my files/test.toml", "--out", "out", "--threads", "1"]).current_dir(folder));
    Results::read(&folder.join("out")).unwrap().rows
}

#[test]
fn the_tutorial_works_as_written() {
    if !has_tools() {
        return;
    }
    let page =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/your-method.md")).unwrap();
    let (folder, mut commands) = (tempfile::tempdir().unwrap(), 0);
    for block in page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap().1) {
        if let Some(comment) =
            block.lines().find_map(|line| line.strip_prefix("# ").or(line.strip_prefix("% ")))
        {
            let path = folder.path().join(comment.split(':').next().unwrap());
            std::fs::write(&path, block).unwrap();
            std::fs::set_permissions(path, PermissionsExt::from_mode(0o755)).unwrap();
        }
        for line in block.lines().filter_map(|line| line.strip_prefix("rpca ")) {
            let quick = line.starts_with("reproduce").then_some("--quick");
            let printed = succeeds(rpca(line.split(' ').chain(quick)).current_dir(&folder));
            assert!(!printed.contains("crashed"), "{line}\n{printed}");
            commands += 1;
        }
    }
    assert_eq!(commands, 9);
}

#[test]
fn a_python_function_that_misbehaves_gets_a_row_with_its_own_message() {
    if !has_tools() {
        return;
    }
    let script = "import os, sys, time\nimport numpy as np\n\ndef decompose(M, rank, how, **others):\n\
        \x20   print('@rpca is not a reply', end='')\n\
        \x20   assert not others and rank == 2 and os.environ['OMP_NUM_THREADS'] == '1'\n\
        \x20   if how == 'raise': raise ValueError('my own words')\n\
        \x20   if how == 'exit': os._exit(3)\n\
        \x20   if how == 'hang': time.sleep(600)\n\
        \x20   if how == 'big': np.ones(10_000_000)\n\
        \x20   return {'shape': M.T, 'nan': M * np.nan}.get(how, M), 0 * M\n";
    let hows = "['raise', 'exit', 'hang', 'shape', 'nan', 'big', 'fine']";
    let experiment = format!(
        "timeout_s = 4\n{TINY}[[method]]\nname = 'mine'\npython = 'mine.py:decompose'\nparams.how = {hows}"
    );
    let rows = run(tempfile::tempdir().unwrap().path(), &[("mine.py", script), ("test.toml", &experiment)]);
    let expected = [
        (Status::Crashed, "ValueError: my own words (mine.py, line 7)"),
        (Status::Crashed, "exit status: 3"),
        (Status::Timeout, "4 s"),
        (Status::Crashed, "L has the shape (20, 30), not (30, 20)"),
        (Status::Diverged, "NaN"),
        (Status::Ok, ""),
        (Status::Ok, ""),
    ];
    for (row, (status, words)) in rows.iter().zip(expected) {
        assert!(row.status == status && row.message.contains(words), "{row:?}");
    }
    let [big, fine] = [5, 6].map(|index| rows[index].number("peak_bytes").unwrap());
    assert!((7.5e7..9e7).contains(&big) && fine < 5e6 && rows[6].memory == "resident", "{big} and {fine}");
}

#[test]
fn editing_what_a_script_calls_reruns_it() {
    if !has_tools() {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let experiment = format!(
        "{TINY}outlier_fraction = 0\n[[method]]\nname = 'a'\npython = 'a.py'\n[[method]]\nname = 'b'\noctave = 'b.m'"
    );
    let python = "def decompose(M):\n    from share import SHARE\n    return SHARE * M, 0 * M\n";
    let octave =
        "function [L, S] = b(M, params)\n disp('chatter')\n L = share() * M; S = sparse(0 * M);\nend\n";
    for share in [0.25, 0.75] {
        let (py, m) = (format!("SHARE = {share}"), format!("function x = share()\n x = {share};\nend\n"));
        let files = [
            ("a.py", python),
            ("b.m", octave),
            ("share.py", &py),
            ("share.m", &m),
            ("test.toml", &experiment),
        ];
        for row in run(folder.path(), &files) {
            assert!(
                row.hints.is_empty() && (row.number("l_error").unwrap() - (1.0 - share)).abs() < 1e-12,
                "{row:?}"
            );
        }
    }
}

#[test]
fn a_script_that_cannot_load_or_a_misspelt_parameter_is_refused() {
    if !has_tools() {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let refusal = |script: &str| {
        std::fs::write(folder.path().join("a.py"), script).unwrap();
        std::fs::write(
            folder.path().join("a.toml"),
            format!("{TINY}[[method]]\nname = 'a'\npython = 'a.py'\nparams.stpes = 1"),
        )
        .unwrap();
        refuses(rpca(["run", "a.toml"]).current_dir(&folder))
    };
    assert!(refusal("import no_such_module").contains("No module named 'no_such_module' (a.py, line 1)"));
    assert!(
        refusal("def decompose(M, steps=1): pass")
            .contains("line 9: unknown parameter `stpes`; did you mean `steps`?")
    );
}

#[test]
fn a_python_function_that_needs_the_rank_gets_an_estimate() {
    if !has_tools() {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("m.csv"), "1,2,7\n2,4,14\n3,6,21\n").unwrap();
    for (signature, is_estimated) in [("rank", true), ("rank=None", false)] {
        let script = format!("def decompose(M, {signature}): return M, 0 * M");
        std::fs::write(folder.path().join("a.py"), script).unwrap();
        let printed = succeeds(rpca(["decompose", "m.csv", "--method", "a.py"]).current_dir(&folder));
        assert_eq!(printed.contains("Estimated rank: 1"), is_estimated, "{printed}");
    }
}

#[test]
fn a_python_answer_that_shrinks_leaves_nothing_of_the_last_one() {
    if !has_tools() {
        return;
    }
    let script = "import numpy as np\ndef decompose(M): return M / 2, 0 * M\n\
        class Tracker:\n def update(self, m):\n  self.basis = np.eye(len(m), 1 + int(m[0] > 0))\n  return m / 2, 0 * m\n";
    let experiment = format!(
        "{}outlier_fraction = 0\n[[method]]\nname = 'a'\npython = 'a.py'\n[[method]]\nname = 'b'\npython = 'a.py:Tracker'",
        TINY.replace("30", "[30, 7]")
    );
    let rows = run(tempfile::tempdir().unwrap().path(), &[("a.py", script), ("test.toml", &experiment)]);
    let is_half = |row: &Row| row.number("l_error").is_some_and(|error| (error - 0.5).abs() < 1e-12);
    assert!(rows.len() == 4 && rows.iter().all(is_half), "{rows:?}");
}

#[test]
fn an_added_method_is_the_only_one_that_runs() {
    let folder = tempfile::tempdir().unwrap();
    succeeds(
        rpca(["reproduce", "conditioning", "--trials", "1", "--add", "pca", "--out"]).arg(folder.path()),
    );
    let rows = Results::read(folder.path()).unwrap().rows;
    assert!(rows.iter().any(|row| row.method == "pcp"));
    assert!(rows.iter().all(|row| row.machine.is_empty() == (row.method == "pca")));
}
