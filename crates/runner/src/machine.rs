//! This computer, and how the program uses it.

use rpca_records::Machine;
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

/// Far beyond any machine's cores; more would only exhaust the system's threads.
pub(crate) const MAX_THREADS: usize = 4096;

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

pub(crate) fn describe() -> Machine {
    let wanted = RefreshKind::nothing()
        .with_cpu(CpuRefreshKind::nothing())
        .with_memory(MemoryRefreshKind::nothing().with_ram());
    let system = System::new_with_specifics(wanted);
    Machine {
        cpu: system.cpus().first().map_or("", |cpu| cpu.brand()).trim().into(),
        cores: cores(),
        memory_bytes: system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory),
        system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
    }
}

/// Makes this thread one of `threads` that the kernels use. Call it once, before any kernel.
pub fn use_threads(threads: usize) -> anyhow::Result<()> {
    anyhow::ensure!(
        (1..=MAX_THREADS).contains(&threads),
        "the number of threads must be from 1 to {MAX_THREADS}, not {threads}"
    );
    // By default glibc hands a freed matrix back to the system, and the next one faults in page by page.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these only tune the allocator.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 256 << 20);
    }
    rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global()?;
    rpca_linalg::prepare_threads();
    Ok(())
}

pub fn human_bytes(bytes: f64) -> String {
    indicatif::DecimalBytes(bytes as u64).to_string()
}
