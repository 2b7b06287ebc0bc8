set positional-arguments

rpca := "cargo run --release --quiet --"

# List the recipes
default:
    @just --list

# Run a bundled experiment, or `all`: just reproduce table1 --quick
reproduce *arguments:
    {{rpca}} reproduce "$@"

# Copy a finished run from runs/NAME to results/NAME
publish name:
    {{rpca}} publish "runs/$1" --out "results/$1"

# Build the static site from results/ into site/
site *arguments:
    {{rpca}} site "$@"

# Run the performance suite and add it to runs/nightly: just nightly --against OLD_RPCA
nightly *arguments:
    {{rpca}} nightly "$@"

# Install the peers in .venv, and time our methods beside them. Needs CDnet's highway under RPCA_DATA
bench *arguments:
    python3 -m venv .venv
    .venv/bin/pip install --quiet -r experiments/peers/requirements.txt
    mkdir -p runs/highway-200
    for frame in $(seq 1001 1200); do ln -sf "$(realpath -e "${RPCA_DATA:-datasets}"/cdnet*/baseline/highway/input/in00$frame.jpg)" runs/highway-200; done
    RPCA_PYTHON=.venv/bin/python {{rpca}} run experiments/peers.toml "$@"
    .venv/bin/python experiments/peers/time_overhead.py target/release/rpca

# Time every method and command beside its floor, into docs/floors.md
floors:
    cargo build --release
    python3 -m venv .venv
    .venv/bin/pip install --quiet numpy
    .venv/bin/python experiments/floors/floors.py target/release/rpca > target/floors.md
    mv target/floors.md docs/floors.md

# Write the reference pages from the code
docs:
    {{rpca}} list methods --markdown > docs/methods.md
    {{rpca}} list kinds --markdown > docs/data.md

# Run the tests that need only Rust
test:
    cargo test --workspace
