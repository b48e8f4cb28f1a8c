//! Ends the processes of a run. Engines put their workers in groups and sessions of their own, and a worker outlives
//! its parent, so neither alone shows whose a process is. Most have a variable that they inherit.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::time::{Duration, Instant};
use sysinfo::{
    Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, Signal, System, UpdateKind,
};

/// For each to clean up after itself, and then for the kernel.
const GRACE: Duration = Duration::from_secs(2);

struct Family {
    mark: OsString,
    members: HashSet<Pid>,
    groups: HashSet<u32>,
}

/// Those that have the variable `mark` or are in the group that `leader` started, with their children and groups.
pub fn end_all(mark: &str, leader: Option<u32>) {
    let Ok(mut system) = System::new() else { return };
    let mut family = Family {
        mark: format!("{mark}=1").into(),
        members: HashSet::new(),
        groups: HashSet::from_iter(leader),
    };
    let wanted =
        ProcessRefreshKind::nothing().without_tasks().with_environ(UpdateKind::OnlyIfNotSet);
    for signal in [Signal::Term, Signal::Kill] {
        let (start, mut told) = (Instant::now(), HashSet::new());
        while start.elapsed() < GRACE {
            system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
            let alive = family.alive(system.processes());
            if alive.is_empty() {
                return;
            }
            for process in alive.into_iter().filter(|process| told.insert(process.pid())) {
                process.kill_with(signal).unwrap_or_else(|| process.kill());
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

impl Family {
    fn alive<'a>(&mut self, all: &'a HashMap<Pid, Process>) -> Vec<&'a Process> {
        let own_group = group_of(Pid::from_u32(std::process::id()));
        self.members.retain(|id| all.contains_key(id));
        loop {
            let found: Vec<_> =
                all.values().filter(|it| self.takes_in(it)).map(Process::pid).collect();
            if found.is_empty() {
                let members = self.members.iter().map(|id| &all[id]);
                return members
                    .filter(|process| process.status() != ProcessStatus::Zombie)
                    .collect();
            }
            self.groups.extend(
                found.iter().filter_map(|id| group_of(*id)).filter(|it| Some(*it) != own_group),
            );
            self.members.extend(found);
        }
    }

    fn takes_in(&self, process: &Process) -> bool {
        let is_related = process.environ().contains(&self.mark)
            || process.parent().is_some_and(|parent| self.members.contains(&parent))
            || group_of(process.pid()).is_some_and(|group| self.groups.contains(&group));
        is_related && !self.members.contains(&process.pid())
    }
}

/// None for one that is gone, or whose group lies outside this container.
#[cfg(unix)]
fn group_of(process: Pid) -> Option<u32> {
    // SAFETY: it only reads.
    u32::try_from(unsafe { libc::getpgid(process.as_u32() as libc::pid_t) })
        .ok()
        .filter(|group| *group > 1)
}

#[cfg(not(unix))]
fn group_of(_: Pid) -> Option<u32> {
    None
}
