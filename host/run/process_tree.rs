//! Finds and stops the processes that a run started.
//!
//! Engines put their workers in process groups and sessions of their own, and a worker can outlive
//! its parent. So neither the group nor the parent alone shows that a process belongs to the run.
//! Most processes also inherit the run's marker variable, and all three signs are used together.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::iter;
use std::time::{Duration, Instant};
use sysinfo::{
    Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, Signal, System, UpdateKind,
};

/// How long the processes have to clean up after SIGTERM, and then the kernel to end them after
/// SIGKILL.
const GRACE_PERIOD: Duration = Duration::from_secs(2);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// The processes that are known to belong to a run.
struct ProcessTree {
    /// The marker variable as it appears in a process's environment, with its value.
    marker: OsString,
    members: HashSet<Pid>,
    groups: HashSet<u32>,
}

/// Stops the processes that have the marker variable or are in `group`, together with their
/// children and their own groups.
pub fn stop_all(marker_variable: &str, group: Option<u32>) {
    let Ok(mut system) = System::new() else { return };
    let mut tree = ProcessTree {
        marker: format!("{marker_variable}=1").into(),
        members: HashSet::new(),
        groups: HashSet::from_iter(group),
    };
    let details =
        ProcessRefreshKind::nothing().without_tasks().with_environ(UpdateKind::OnlyIfNotSet);
    for signal in [Signal::Term, Signal::Kill] {
        let start = Instant::now();
        let mut signalled = HashSet::new();
        while start.elapsed() < GRACE_PERIOD {
            system.refresh_processes_specifics(ProcessesToUpdate::All, true, details);
            tree.update(system.processes());
            let running = tree.running(system.processes());
            if running.is_empty() {
                return;
            }
            for process in running {
                if signalled.insert(process.pid()) {
                    send(signal, process);
                }
            }
            std::thread::sleep(POLL_INTERVAL);
        }
    }
}

/// Kills the process outright on a platform that does not have this signal.
fn send(signal: Signal, process: &Process) {
    if process.kill_with(signal).is_none() {
        process.kill();
    }
}

impl ProcessTree {
    /// Forgets the members that have ended, and adds related processes until there are no more.
    fn update(&mut self, all: &HashMap<Pid, Process>) {
        let own_group = group_of(Pid::from_u32(std::process::id()));
        self.members.retain(|id| all.contains_key(id));
        loop {
            let found: Vec<_> =
                all.values().filter(|process| self.is_new_member(process)).collect();
            if found.is_empty() {
                return;
            }
            for process in found {
                self.members.insert(process.pid());
                // mutjury's own group contains mutjury, and often whatever started it.
                if let Some(group) = group_of(process.pid())
                    && Some(group) != own_group
                {
                    self.groups.insert(group);
                }
            }
        }
    }

    fn is_new_member(&self, process: &Process) -> bool {
        let is_related = process.environ().contains(&self.marker)
            || process.parent().is_some_and(|parent| self.members.contains(&parent))
            || group_of(process.pid()).is_some_and(|group| self.groups.contains(&group));
        is_related && !self.members.contains(&process.pid())
    }

    /// Parents come first. An engine that saw its tests end before its own signal would take that
    /// for a result, and could be stopped halfway through saving it.
    fn running<'a>(&self, all: &'a HashMap<Pid, Process>) -> Vec<&'a Process> {
        let members = self.members.iter().filter_map(|id| all.get(id));
        let mut running: Vec<_> =
            members.filter(|process| process.status() != ProcessStatus::Zombie).collect();
        running.sort_by_cached_key(|process| {
            let ancestors = iter::successors(Some(*process), |child| all.get(&child.parent()?));
            // Ids can be reused while the list is read, so the parents could form a circle.
            ancestors.take(all.len()).count()
        });
        running
    }
}

/// Returns `None` if the process has ended, or if its group is outside this container.
#[cfg(unix)]
fn group_of(process: Pid) -> Option<u32> {
    // SAFETY: `getpgid` takes no pointer and changes nothing.
    let group = unsafe { libc::getpgid(process.as_u32() as libc::pid_t) };
    u32::try_from(group).ok().filter(|group| *group > 1)
}

#[cfg(not(unix))]
fn group_of(_: Pid) -> Option<u32> {
    None
}
