//! The reports that should be there and are not.

use super::Setting;
use crate::evidence::Input;
use crate::finding::Reason;
use crate::paths;

/// `needs_input` says that something in scope could have been mutated.
pub fn reports(setting: &Setting, needs_input: bool) -> Vec<Reason> {
    let (project, evidence) = (setting.project, setting.evidence);
    let is_explained =
        evidence.doubts.iter().any(|it| matches!(it, Reason::BadInput { .. } | Reason::PluginFailed { .. }));
    let mut absent = Vec::new();
    for (index, engine, plugin) in project.configured_engines() {
        if !setting.production.iter().any(|path| plugin.kinds.is_source(path) && paths::holds(&engine.root, path)) {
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
    if needs_input && evidence.inputs.is_empty() && absent.is_empty() && !is_explained {
        let engines = project.wanted_plugins().map(|plugin| plugin.name().into()).collect();
        let places = project.wanted_plugins().filter_map(|plugin| plugin.about.places.first().cloned());
        absent.push(Reason::NoInput { engines, places: places.collect() });
    }
    absent
}
