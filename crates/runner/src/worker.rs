//! A worker: a child process that serves trials and trainings, in JSON lines, over the socket on its standard input.

use crate::job::{Message, Request};
use crate::workload::{self, Cache};
use crate::{Job, Outcome, allocator, use_threads};
use anyhow::Result;
use rpca_core::{Entry, Registry};
use serde::Serialize;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::net::UnixStream;

/// The runner starts a worker as `PROGRAM worker THREADS`.
pub const WORKER_ARGUMENT: &str = "worker";

pub fn serve(mut registry: Registry, threads: usize) -> Result<()> {
    // The copy is closed on exec, so nothing that a method starts can read jobs or hold the socket open.
    let runner = UnixStream::from(std::io::stdin().as_fd().try_clone_to_owned()?);
    runner.local_addr().map_err(|_| anyhow::anyhow!("workers are started by `rpca run`, not by hand"))?;
    // SAFETY: both descriptors are open.
    unsafe { libc::dup2(File::open("/dev/null")?.as_raw_fd(), libc::STDIN_FILENO) };
    let watched = runner.try_clone()?;
    std::thread::spawn(move || die_with(&watched));
    // The usual report of a panic names source paths, which do not belong in a published row.
    std::panic::set_hook(Box::new(|panic| {
        eprintln!("panicked: {}", panic.payload_as_str().unwrap_or_default())
    }));
    use_threads(threads)?;

    let mut cache = Cache::default();
    for line in BufReader::new(runner.try_clone()?).lines() {
        let request: Request = serde_json::from_str(&line?)?;
        allocator::set_limit(usize::try_from(request.memory_limit()).unwrap_or(usize::MAX));
        match request {
            Request::Trial(job) => {
                let mut loaded = Ok(());
                if let Some(script) = &job.script {
                    if registry.get(&job.method).is_err() {
                        loaded = rpca_plugins::register(&mut registry, &job.method, script, threads);
                    }
                    // Loading a plug-in does not run down the trial's clock.
                    tell(&runner, "loaded");
                }
                let outcome = loaded.and_then(|()| run(&registry, &job, &mut cache));
                send(&runner, &Message::Answer(outcome.unwrap_or_else(Outcome::from)))?;
            }
            Request::Training { method, request, .. } => {
                let trainer = registry.get(&method).and_then(Entry::trainer);
                let trained =
                    trainer.and_then(|trainer| trainer.train(&request, &mut |state| tell(&runner, state)));
                send(&runner, &Message::Answer(trained.map_err(Outcome::from)))?;
            }
        }
    }
    die_with(&runner);
    Ok(())
}

fn send(mut runner: &UnixStream, message: &Message<impl Serialize>) -> Result<()> {
    Ok(runner.write_all((serde_json::to_string(message)? + "\n").as_bytes())?)
}

fn tell(runner: &UnixStream, state: &str) {
    // It fails only if the runner is gone, which ends this worker anyway.
    let _ = send(runner, &Message::<()>::Progress(state.into()));
}

fn run(registry: &Registry, job: &Job, cache: &mut Cache) -> rpca_core::Result<Outcome> {
    let mut solver = registry.solver(&job.method, &job.located_params)?;
    // The row records the parameters as they were written, without a path of this machine.
    solver.params.extend(job.params.clone());
    workload::find(&job.kind)?.run(job, &solver, cache)
}

/// Waits until the runner is gone, even by `kill -9`, then ends this worker and all that it started.
fn die_with(runner: &UnixStream) {
    let mut hang_up = libc::pollfd { fd: runner.as_raw_fd(), events: libc::POLLHUP, revents: 0 };
    // SAFETY: `hang_up` outlives the call, and the runner made this process the leader of its own group.
    unsafe {
        while libc::poll(&raw mut hang_up, 1, -1) < 1 {}
        libc::killpg(libc::getpid(), libc::SIGKILL);
    }
}
