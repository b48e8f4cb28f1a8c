//! Starts commands without a shell, and waits until they end or the run is stopped.

use super::copy::WorkingCopy;
use super::progress::CommandProgress;
use super::run_folder::RunFolder;
use super::{environment, output, process_tree, python};
use crate::diagnostics::{JobName, RunError};
use crate::plugin::{RunPlan, Step};
use signal_hook::consts::TERM_SIGNALS;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{env, fs, io};
use wait_timeout::ChildExt;

const POLL_INTERVAL: Duration = Duration::from_millis(100);
const MAX_OUTPUT_BYTES: u64 = 16 << 20;

/// Runs one command at a time, and keeps the output of the latest.
pub struct ProcessRunner<'a> {
    run_folder: &'a RunFolder,
    deadline: Option<Instant>,
    is_interrupted: Arc<AtomicBool>,
}

/// One of a job's commands, with all that decides where and how it runs.
pub struct Invocation<'a> {
    pub copy: &'a WorkingCopy<'a>,
    pub job: &'a JobName,
    pub plan: &'a RunPlan,
    /// The program and its arguments.
    pub words: &'a [String],
    /// The step that the command is, if it belongs to a procedure.
    pub step: Option<&'a Step>,
}

impl<'a> ProcessRunner<'a> {
    /// After this call, a signal such as Ctrl-C stops the run and no longer ends mutjury itself.
    pub fn new(run_folder: &'a RunFolder, timeout: Option<Duration>) -> io::Result<Self> {
        let is_interrupted = Arc::new(AtomicBool::new(false));
        for signal in TERM_SIGNALS.iter().copied().chain(hangup_signal()) {
            signal_hook::flag::register(signal, Arc::clone(&is_interrupted))?;
        }
        let deadline = timeout.map(|timeout| Instant::now() + timeout);
        Ok(Self { run_folder, deadline, is_interrupted })
    }

    /// Fails if a signal has arrived or the time is up.
    pub fn check_not_stopped(&self) -> Result<(), RunError> {
        if self.is_interrupted.load(Ordering::Relaxed) {
            return Err(RunError::Interrupted);
        }
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Err(RunError::TimedOut);
        }
        Ok(())
    }

    /// Returns the command's exit code. No process that the command started is left running.
    pub fn run(&self, invocation: &Invocation, progress: CommandProgress) -> Result<i32, RunError> {
        _ = fs::remove_file(self.run_folder.output());
        self.check_not_stopped()?;
        let mut child = self.start(invocation)?;
        let exit = self.wait(&mut child, progress);
        process_tree::stop_all(&self.run_folder.marker_variable(), Some(child.id()));
        if child.kill().is_ok() {
            _ = child.wait();
        }
        if let Ok(code) = exit {
            log::debug!("{}: {} exited with {code}", invocation.job, invocation.words[0]);
        }
        exit
    }

    /// What the latest command printed. A very long output lacks its middle.
    pub fn output(&self) -> String {
        output::read(&self.run_folder.output(), MAX_OUTPUT_BYTES).unwrap_or_default()
    }

    fn start(&self, invocation: &Invocation) -> Result<Child, RunError> {
        let job = invocation.job.clone();
        let name = invocation.words[0].clone();
        let Some(program) = invocation.program() else {
            return Err(RunError::NotInstalled {
                job,
                program: name,
                install_hint: String::new(),
                commands: Vec::new(),
            });
        };
        let (arguments, folder) = (&invocation.words[1..], invocation.folder());
        log::debug!("{job}: starting {} {arguments:?} in {}", program.display(), folder.display());

        let mut command = Command::new(program);
        command.args(arguments).current_dir(folder);
        self.set_variables(&mut command, invocation);
        // The output goes to a file, because a process in the background would keep a pipe open.
        let log = fs::File::options().create(true).append(true).open(self.run_folder.output())?;
        let stdout = match invocation.step.and_then(|step| step.output.as_ref()) {
            Some(file) => invocation.copy.create_file(&job.root, file)?,
            None => log.try_clone()?,
        };
        command.stdin(Stdio::null()).stdout(stdout).stderr(log);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        match command.spawn() {
            Ok(child) => Ok(child),
            Err(error) => {
                Err(RunError::CannotStart { job, program: name, cause: error.to_string() })
            }
        }
    }

    fn set_variables(&self, command: &mut Command, invocation: &Invocation) {
        command.env("PWD", invocation.folder());
        command.env("PATH", invocation.search_path());
        command.env(self.run_folder.marker_variable(), "1");
        // An engine that is killed cannot remove its temporary files, so they go into the run's
        // folder.
        for name in ["TMPDIR", "TMP", "TEMP"] {
            command.env(name, self.run_folder.temporary_files());
        }
        environment::confine_to_copy(command, invocation.copy, &invocation.job.root);
        if let Some(folder) = &invocation.plan.python_path {
            python::extend_import_path(command, invocation.folder().join(folder));
        }
        let own_variables = invocation.step.iter().flat_map(|step| &step.variables);
        for (name, value) in invocation.plan.variables.iter().chain(own_variables) {
            if value.is_empty() {
                command.env_remove(name);
            } else {
                command.env(name, value);
            }
        }
    }

    fn wait(&self, child: &mut Child, mut progress: CommandProgress) -> Result<i32, RunError> {
        loop {
            let status = child.wait_timeout(POLL_INTERVAL)?;
            self.check_not_stopped()?;
            if let Some(status) = status {
                return Ok(exit_code(status));
            }
            progress.update(&self.run_folder.output());
        }
    }
}

impl Invocation<'_> {
    /// The file of the program, if it can be found.
    pub fn program(&self) -> Option<PathBuf> {
        which::which_in(&self.words[0], Some(self.search_path()), self.folder()).ok()
    }

    /// The job's root in the copy, without the trailing slash that joining an empty root leaves.
    fn folder(&self) -> PathBuf {
        self.copy.root.join(&self.job.root).components().collect()
    }

    /// `PATH`, with the plan's folders in front.
    fn search_path(&self) -> OsString {
        let inherited = env::var_os("PATH").unwrap_or_default();
        let in_copy = self.plan.program_folders.iter().map(|folder| self.copy.root.join(folder));
        env::join_paths(in_copy.chain(env::split_paths(&inherited))).unwrap_or(inherited)
    }
}

/// For a process that a signal ended, this is the code that a shell would give.
fn exit_code(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(-1)
}

/// The signal that a closed terminal sends, unless `nohup` has asked for it to be ignored.
fn hangup_signal() -> Option<i32> {
    #[cfg(unix)]
    // SAFETY: ignoring a signal installs no handler. The call returns the earlier setting.
    if unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) } != libc::SIG_IGN {
        return Some(libc::SIGHUP);
    }
    None
}
