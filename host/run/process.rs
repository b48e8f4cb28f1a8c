//! Starts commands, without a shell, and waits for them unless the run is ended first.

use super::commands::EngineCommands;
use super::{Scratch, copy::WorkingCopy, environment, reaper};
use crate::diagnostics::{RunError, RunProgress};
use crate::files;
use signal_hook::consts;
use std::ffi::OsString;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{env, fs};
use wait_timeout::ChildExt;

const POLL: Duration = Duration::from_millis(100);
/// People wonder sooner than this, and CI systems end a job that has been silent for ten minutes.
const HEARTBEAT: Duration = Duration::from_secs(30);
const TAIL_LINES: usize = 40;
const TAIL_BYTES: u64 = 64 << 10;

pub struct Processes<'a> {
    scratch: &'a Scratch,
    deadline: Option<Instant>,
    is_interrupted: Arc<AtomicBool>,
    tell: &'a dyn Fn(RunProgress),
}

/// One of a recipe's commands.
pub struct Step<'a> {
    pub copy: &'a WorkingCopy<'a>,
    pub recipe: &'a EngineCommands<'a>,
    pub command: &'a [String],
}

impl<'a> Processes<'a> {
    /// From here on, a signal ends the run and not the process.
    pub fn new(
        scratch: &'a Scratch,
        timeout: Option<Duration>,
        tell: &'a dyn Fn(RunProgress),
    ) -> io::Result<Self> {
        let is_interrupted = Arc::new(AtomicBool::new(false));
        for signal in consts::TERM_SIGNALS.iter().copied().chain(hangup()) {
            signal_hook::flag::register(signal, Arc::clone(&is_interrupted))?;
        }
        Ok(Self {
            scratch,
            deadline: timeout.map(|timeout| Instant::now() + timeout),
            is_interrupted,
            tell,
        })
    }

    pub fn may_go_on(&self) -> Result<(), RunError> {
        match self.deadline {
            _ if self.is_interrupted.load(Ordering::Relaxed) => Err(RunError::Interrupted),
            Some(deadline) if Instant::now() >= deadline => Err(RunError::TimedOut),
            _ => Ok(()),
        }
    }

    /// The exit code and the last lines of output. Nothing that it started is left running.
    pub fn run(&self, step: &Step) -> (Result<i32, RunError>, String) {
        let log = self.scratch.log();
        _ = fs::remove_file(&log);
        (
            self.may_go_on().and_then(|()| self.start_and_wait(step, &log)),
            tail(&log).unwrap_or_default(),
        )
    }

    /// All that the last command printed.
    pub fn output(&self) -> io::Result<String> {
        files::read_text(&self.scratch.log())
    }

    fn start_and_wait(&self, step: &Step, log: &Path) -> Result<i32, RunError> {
        let (job, name) = (step.recipe.name.clone(), step.command[0].clone());
        let Some(program) = step.program() else {
            return Err(RunError::NotInstalled { job, program: name, install_hint: String::new() });
        };
        let mut command = Command::new(program);
        command
            .args(&step.command[1..])
            .current_dir(step.folder())
            .env("PWD", step.folder())
            .env("PATH", step.search_path());
        command.envs(self.scratch.variables());
        environment::confine(&mut command, step.copy, &job.root);
        for (name, value) in &step.recipe.plan.variables {
            if value.is_empty() {
                command.env_remove(name)
            } else {
                command.env(name, value)
            };
        }
        // A file and not a pipe, which a process in the background would hold open.
        let file = fs::File::options().create(true).append(true).open(log)?;
        command.stdin(Stdio::null()).stdout(file.try_clone()?).stderr(file);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn().map_err(|it| RunError::CannotStart {
            job,
            program: name,
            cause: it.to_string(),
        })?;

        let (start, mut beats) = (Instant::now(), 1);
        let mut wait = || loop {
            let status = child.wait_timeout(POLL)?;
            self.may_go_on()?;
            if let Some(status) = status {
                return Ok(code(status));
            } else if start.elapsed() >= HEARTBEAT * beats {
                let last_line =
                    tail(log).unwrap_or_default().lines().last().unwrap_or_default().trim().into();
                (self.tell)(RunProgress::Waiting { seconds: start.elapsed().as_secs(), last_line });
                beats += 1;
            }
        };
        let exit = wait();
        reaper::end_all(&self.scratch.mark(), Some(child.id()));
        _ = child.kill().and_then(|()| child.wait());
        exit
    }
}

impl Step<'_> {
    pub fn program(&self) -> Option<PathBuf> {
        which::which_in(&self.command[0], Some(self.search_path()), self.folder()).ok()
    }

    fn folder(&self) -> PathBuf {
        self.copy.root.join(&self.recipe.name.root).components().collect()
    }

    fn search_path(&self) -> OsString {
        let usual = env::var_os("PATH").unwrap_or_default();
        let own = self.recipe.plan.program_folders.iter().map(|folder| self.copy.root.join(folder));
        env::join_paths(own.chain(env::split_paths(&usual))).unwrap_or(usual)
    }
}

/// As a terminal would show them: without colours, and with only the last state of a line that was drawn over.
fn tail(log: &Path) -> io::Result<String> {
    let (mut file, mut bytes) = (fs::File::open(log)?, Vec::new());
    file.seek(io::SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
    file.take(TAIL_BYTES).read_to_end(&mut bytes)?;
    let text = anstream::adapter::strip_str(&String::from_utf8_lossy(&bytes)).to_string();
    let lines: Vec<_> =
        text.trim_end().lines().filter_map(|line| line.trim_end().rsplit('\r').next()).collect();
    Ok(lines[lines.len().saturating_sub(TAIL_LINES)..].join("\n").replace('\t', "    "))
}

/// As a shell gives it, for a process that a signal ended.
fn code(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(-1)
}

/// The signal of a closed terminal, unless `nohup` has asked for it to be ignored.
fn hangup() -> Option<i32> {
    #[cfg(unix)]
    // SAFETY: ignoring a signal runs no code of ours.
    if unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) } != libc::SIG_IGN {
        return Some(libc::SIGHUP);
    }
    None
}
