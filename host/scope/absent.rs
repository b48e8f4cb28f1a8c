//! The reports that should be there and are not.

use super::{Context, Scope};
use crate::config::Engine;
use crate::evidence::Input;
use crate::finding::Reason;
use crate::paths;
use crate::plugin::Plugin;

/// `needs_input` says that something in scope could have been mutated.
pub fn reports(context: &Context, scope: &Scope, needs_input: bool) -> Vec<Reason> {
    let (project, evidence) = (context.project, context.evidence);
    let is_explained =
        evidence.doubts.iter().any(|it| matches!(it, Reason::BadInput { .. } | Reason::PluginFailed { .. }));
    let mut absent = Vec::new();
    for (index, engine, plugin) in project.configured_engines() {
        if !context.owes(engine, plugin) || evidence.run.has_engine(&engine.name) {
            continue;
        }
        // A report in the common format may hold its mutants.
        let is_in_root = |path: &str| paths::holds(&engine.root, path);
        let is_relayed = evidence.files.iter().any(|file| {
            file.engine == engine.name
                && file.path.as_deref().is_none_or(is_in_root)
                && file.origins.iter().any(|(input, _)| evidence.inputs[*input].engine != engine.name)
        });
        let missing: Vec<_> = evidence.absent.iter().filter(|(owner, _)| *owner == index).collect();
        let is_its = |it: &Input| it.engine == engine.name && it.root.as_ref().is_none_or(|root| *root == engine.root);
        if missing.is_empty() && !is_explained && !is_relayed && !evidence.inputs.iter().any(is_its) {
            let root = paths::shown(&engine.root).into();
            absent.push(Reason::EngineWithoutInput { engine: engine.name.clone(), root });
        }
        absent.extend(missing.into_iter().map(|(_, reason)| reason.clone()));
    }
    // Without its engine's report, a rule would hold over nothing.
    for rule in &project.config.rule {
        let Some(plugin) = project.wanted_plugins().find(|it| rule.engine.as_deref() == Some(it.name())) else {
            continue;
        };
        let is_ruled =
            |path: &&&str| plugin.kinds.is_source(path) && rule.paths.as_ref().is_none_or(|it| it.matches(path));
        let has_report = evidence.run.has_engine(plugin.name())
            || evidence.inputs.iter().any(|input| input.engine == plugin.name())
            || evidence.files.iter().any(|file| file.engine == plugin.name());
        let is_said =
            is_explained || !absent.is_empty() || (evidence.inputs.is_empty() && evidence.run.first().is_none());
        if let Some(path) = context.production.iter().find(is_ruled).filter(|_| !has_report && !is_said) {
            let root = paths::shown(project.package_of(path)).into();
            absent.push(Reason::EngineWithoutInput { engine: plugin.name().into(), root });
        }
    }
    if !needs_input || !evidence.inputs.is_empty() || !absent.is_empty() || is_explained {
        return absent;
    }
    if let Some(run) = evidence.run.first() {
        let has_none = run.engines.iter().all(|share| share.files.is_empty()) && scope.doubts.is_empty();
        absent.extend(has_none.then(|| Reason::NoRunner { paths: run.without_engine.clone(), engine: None }));
    } else {
        let engines = project.wanted_plugins().map(|plugin| plugin.name().into()).collect();
        let places = project.wanted_plugins().filter_map(|plugin| plugin.about.places.first().cloned());
        absent.push(Reason::NoInput { engines, places: places.collect() });
    }
    absent
}

impl Context<'_> {
    /// Whether an `[[engine]]` has files in scope. One without a language may have any source.
    pub fn owes(&self, engine: &Engine, plugin: &Plugin) -> bool {
        let is_its = |path: &&str| {
            plugin.kinds.is_source(path) || (plugin.kinds.is_open_ended() && self.project.is_source(path))
        };
        self.production
            .iter()
            .chain(&self.unclaimed)
            .copied()
            .filter(is_its)
            .any(|path| paths::holds(&engine.root, path))
    }
}
